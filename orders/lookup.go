package orders

import (
	"errors"
	"time"
)

// ErrNoIDs ends a ledger that more likely lacks the ids than the orders.
var ErrNoIDs = errors.New("it lists documents, but none has the id of an order as its order_id")

// Sighting is what a look in a destination's ledger showed.
type Sighting string

// The sightings.
const (
	Seen       Sighting = "found"
	NotSeen    Sighting = "not_found"
	NotSeenYet Sighting = "too_early"  // not found, but the last attempt may still be at work
	NoView     Sighting = "unreadable" // the ledger was not read whole
	NoIDs      Sighting = "no_ids"     // it lists documents, but none with an order's id
)

// LookUp is the record of asking a destination whether it holds an order.
type LookUp struct {
	StartedAt time.Time
	Sighting  Sighting
	Answer    string // the document's name, or why the ledger could not be read
}

// Question asks a destination's ledger about an order.
type Question struct {
	DeliveryID  string
	OrderID     string
	Destination Destination
	Since       time.Time
	StartedAt   time.Time
}

// Ask returns the question to put before an order that was placed at some time is sent again.
func (d *Delivery) Ask(to Destination, placedAt, now time.Time) Question {
	return Question{DeliveryID: d.ID, OrderID: d.OrderID, Destination: to, Since: placedAt.Add(-clockSlack), StartedAt: now}
}

// ConcludeLookUp draws the consequences of a look-up, and returns it as it is to be recorded.
func (d *Delivery) ConcludeLookUp(look LookUp, lastAttemptEnded time.Time, schedule Schedule, now time.Time) LookUp {
	d.LookUps++
	// Whatever became of the last call, the receiver may have gone on working after it.
	settled := lastAttemptEnded.Add(schedule.Timeout)
	if look.Sighting == NotSeen && look.StartedAt.Before(settled) && !d.ReachedAt.IsZero() {
		look.Sighting = NotSeenYet
	}
	switch {
	case look.Sighting == Seen:
		d.accept(Confirmed, look.Answer, now)
	case d.State != Pending:
		// A person skipped it meanwhile.
	case look.Sighting == NotSeen:
		d.ReachedAt, d.LookFirst, d.DueAt = time.Time{}, false, time.Time{}
	case look.Sighting == NoIDs:
		d.park(ParkedKeyForgotten)
	case look.Sighting == NotSeenYet:
		d.DueAt, d.HeldUntil = settled, settled
	default:
		d.DueAt = now.Add(schedule.Backoff(d.LookUps))
	}
	return look
}

// IsAnsweredBy reports whether a document is the order's, however its id is spelled.
func (q Question) IsAnsweredBy(document Document) bool {
	id, _ := ParseID(document.Reference)
	return id == q.OrderID
}
