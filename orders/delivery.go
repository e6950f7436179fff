package orders

import "time"

// DeliveryState says how far an event has come on its way to one destination.
type DeliveryState string

// The states of a delivery. Pending and parked ones are unfinished, and hold
// back their order's later events.
const (
	Pending   DeliveryState = "pending"
	Parked    DeliveryState = "parked"
	Delivered DeliveryState = "delivered"
	Confirmed DeliveryState = "confirmed"
)

// ParkReason says why a delivery waits for a person.
type ParkReason string

// The reasons to park a delivery.
const (
	ParkedRefused      ParkReason = "refused"
	ParkedNoReceipt    ParkReason = "no_receipt"
	ParkedKeyForgotten ParkReason = "key_forgotten"
)

// answersWithoutReceipt is how many it takes, in a row, to conclude that the
// receiver is set up wrongly rather than having a bad moment.
const answersWithoutReceipt = 5

// Delivery is one event's way to one destination.
type Delivery struct {
	ID            string
	EventID       string
	EventType     EventType
	OrderID       string
	DestinationID string
	CreatedAt     time.Time

	State       DeliveryState
	ParkReason  ParkReason
	Waiting     bool // behind an unfinished event of the same order
	Attempts    int64
	LastOutcome Outcome
	Document    string

	DueAt           time.Time // zero is at once
	HeldUntil       time.Time // the part of the pause that good news does not shorten
	ReachedAt       time.Time // the first attempt on which the receiver may have acted
	MissingReceipts int64     // in a row
}

// Due reports whether it is time for an attempt.
func (d *Delivery) Due(now time.Time) bool {
	return d.State == Pending && !d.Waiting && !d.DueAt.After(now)
}

// Begin counts a new attempt and reports true, unless sending again could make
// a second document. Then it parks the delivery.
func (d *Delivery) Begin(to Destination, now time.Time) bool {
	if d.keyForgotten(to, now) {
		d.park(ParkedKeyForgotten)
		return false
	}
	d.Attempts++
	return true
}

// Conclude draws the consequences of a finished attempt.
func (d *Delivery) Conclude(attempt Attempt, schedule Schedule) {
	d.LastOutcome = attempt.Outcome
	if attempt.Outcome.MayHaveActed() && d.ReachedAt.IsZero() {
		d.ReachedAt = attempt.StartedAt
	}
	d.MissingReceipts++
	if attempt.Outcome != OutcomeNoReceipt {
		d.MissingReceipts = 0
	}

	d.DueAt, d.HeldUntil = time.Time{}, time.Time{}
	switch {
	case attempt.Outcome == OutcomeConfirmed:
		d.State, d.Document = Confirmed, attempt.Document
	case attempt.Outcome == OutcomeDelivered:
		d.State = Delivered
	case attempt.Outcome == OutcomeRefused:
		d.park(ParkedRefused)
	case d.MissingReceipts >= answersWithoutReceipt:
		d.park(ParkedNoReceipt)
	default:
		hold := schedule.Hold(attempt.Result)
		d.DueAt = attempt.FinishedAt.Add(max(hold, schedule.Backoff(d.Attempts)))
		if hold > 0 {
			d.HeldUntil = attempt.FinishedAt.Add(hold)
		}
	}
}

// Retry is a person's order to send the event again, now.
func (d *Delivery) Retry(to Destination, now time.Time) {
	if d.ParkReason == ParkedKeyForgotten && d.keyForgotten(to, now) {
		// The person was shown this very doubt, and has settled it.
		d.ReachedAt = time.Time{}
	}
	if d.LastOutcome != OutcomeTimedOut {
		// A person may overrule Retry-After, but cannot know that the receiver has finished.
		d.HeldUntil = time.Time{}
	}
	d.State, d.ParkReason, d.MissingReceipts, d.DueAt = Pending, "", 0, d.HeldUntil
}

// keyForgotten reports whether the receiver may hold the event and yet take its key for new.
func (d *Delivery) keyForgotten(to Destination, now time.Time) bool {
	if to.KeyRetention == nil || d.ReachedAt.IsZero() {
		return false
	}
	// A clock that was set back must not lend a memory to a receiver that has none.
	return max(now.Sub(d.ReachedAt), 0) >= *to.KeyRetention
}

func (d *Delivery) park(reason ParkReason) {
	d.State, d.ParkReason, d.DueAt = Parked, reason, time.Time{}
}
