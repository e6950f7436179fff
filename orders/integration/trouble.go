package integration

import (
	"slices"
	"time"

	"semel/orders"
)

// TroubleKind says in which way a destination's latest attempts have failed.
type TroubleKind string

// The kinds of trouble.
const (
	Unreachable TroubleKind = "unreachable" // it does not answer, or a gateway answers in its place
	Failing     TroubleKind = "failing"     // it answers with errors
	TestFailed  TroubleKind = "test_failed" // it is up, but did not accept the test
)

// Trouble is what has gone wrong at a destination since it last worked. The zero value is none.
type Trouble struct {
	Kind  TroubleKind
	Since time.Time
}

// IsOutage reports whether the destination takes nothing at present.
func (t Trouble) IsOutage() bool { return t.Kind == Unreachable || t.Kind == Failing }

// gatewayStatuses are what a proxy answers when it cannot reach the destination behind it.
var gatewayStatuses = []int{502, 503, 504}

// After returns the trouble as an attempt leaves it. An order that is refused is the trouble of that order alone.
func (t Trouble) After(attempt Attempt, of Delivery) Trouble {
	switch {
	case attempt.Outcome == OutcomeInterrupted:
		return t
	case attempt.Outcome.ReceiverIsUp() && of.EventType == orders.DestinationTest && !of.State.Accepted():
		return Trouble{Kind: TestFailed, Since: attempt.StartedAt}
	case attempt.Outcome.ReceiverIsUp():
		return Trouble{}
	}
	outage := Trouble{Kind: Failing, Since: attempt.StartedAt}
	// A mail server's answers have no HTTP status.
	gotNoAnswer := attempt.Status == 0 && attempt.Obstacle.Kind == "" && !of.IsMail()
	if gotNoAnswer || slices.Contains(gatewayStatuses, attempt.Status) {
		outage.Kind = Unreachable
	}
	if t.IsOutage() {
		outage.Since = t.Since
	}
	return outage
}
