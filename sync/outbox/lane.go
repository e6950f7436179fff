package outbox

import (
	"time"

	"semel/orders/integration"
	"semel/store/integrationdb"
)

// strikesToGoDown is how many different orders must fail in a row before the destination gets the blame.
const strikesToGoDown = 5

// lane is what the dispatcher knows about one destination. None of it is
// stored: after a restart, every destination starts out as working.
type lane struct {
	revision    int64
	sending     map[string]bool // orders with an attempt under way; never two of one order
	backfilling string          // the one of those that is an earlier order

	failing   map[string]bool // orders whose last attempt failed
	strikes   int             // orders that began to fail since the last sign of life
	failedAt  time.Time
	nextProbe time.Time
}

func newLane() *lane {
	return &lane{sending: map[string]bool{}, failing: map[string]bool{}}
}

func (l *lane) down() bool { return l.strikes >= strikesToGoDown }

// room returns how many more attempts may start now, and if none, when to look
// again. A destination that is down gets one probe at a time.
func (l *lane) room(destination integration.Destination, now time.Time) (attempts int, wait time.Duration) {
	if destination.Revision != l.revision {
		l.revision = destination.Revision
		l.strikes = 0
		clear(l.failing)
	}
	limit := int(destination.Concurrency)
	if l.down() {
		// A clock that was set back behind the failure must not stretch the pause.
		if now.Before(l.nextProbe) && !now.Before(l.failedAt) {
			return 0, l.nextProbe.Sub(now)
		}
		limit = 1
	}
	return max(limit-len(l.sending), 0), pollInterval
}

// admits reports whether a delivery may start beside those under way. Earlier orders go one at a time, so that they arrive oldest first.
func (l *lane) admits(next integrationdb.Queued) bool {
	return !l.sending[next.OrderID] && (!next.Backfilled || l.backfilling == "")
}

func (l *lane) start(next integrationdb.Queued) {
	l.sending[next.OrderID] = true
	if next.Backfilled {
		l.backfilling = next.OrderID
	}
}

// note updates the lane after an attempt. An order counts as one strike however often it fails,
// and any sign of life clears the strikes. So a few bad orders cannot make a working destination look dead.
func (l *lane) note(orderID string, result integration.Result, now time.Time, schedule integration.Schedule) {
	delete(l.sending, orderID)
	if l.backfilling == orderID {
		l.backfilling = ""
	}
	if result.Outcome == "" {
		return // Nothing was sent.
	}
	if result.Outcome.ReceiverIsUp() {
		delete(l.failing, orderID)
		l.strikes = 0
		return
	}
	if !l.failing[orderID] {
		l.failing[orderID] = true
		l.strikes++
	}
	l.failedAt = now
	l.nextProbe = now.Add(max(schedule.RetryMin, schedule.Hold(result)))
}
