package integration

import (
	"errors"
	"time"

	"semel/orders"
)

// ErrNoIDs refuses a ledger without any order's id. It more likely omits the ids than lacks every order.
var ErrNoIDs = errors.New("it lists documents, but none has the id of an order as its order_id")

// LookUpResult is what a look in a destination's ledger showed.
type LookUpResult string

// The results of a look-up.
const (
	LookUpFound      LookUpResult = "found"
	LookUpNotFound   LookUpResult = "not_found"
	LookUpTooEarly   LookUpResult = "too_early"  // not found, but the last attempt may still be at work
	LookUpUnreadable LookUpResult = "unreadable" // the ledger was not read whole
	LookUpNoIDs      LookUpResult = "no_ids"     // it lists documents, but none with an order's id
)

// LookUp is the record of asking a destination whether it holds an order.
type LookUp struct {
	StartedAt time.Time
	Result    LookUpResult
	Answer    string // the document's name, or why the ledger could not be read
}

// LookUpRequest asks a destination's ledger about an order.
type LookUpRequest struct {
	DeliveryID  string
	OrderID     string
	Destination Destination
	Since       time.Time
	StartedAt   time.Time
}

// NewLookUp returns the request that checks the destination's ledger before the order is sent again.
func (d *Delivery) NewLookUp(to Destination, placedAt, now time.Time) LookUpRequest {
	return LookUpRequest{DeliveryID: d.ID, OrderID: d.OrderID, Destination: to, Since: placedAt.Add(-clockSlack), StartedAt: now}
}

// ConcludeLookUp updates the delivery after a look-up, and returns the look-up as it is to be recorded.
func (d *Delivery) ConcludeLookUp(look LookUp, lastAttemptEnded time.Time, schedule Schedule, now time.Time) LookUp {
	d.LookUps++
	// However the last call ended, the receiver may have gone on working after it.
	settled := lastAttemptEnded.Add(schedule.Timeout)
	if look.Result == LookUpNotFound && look.StartedAt.Before(settled) && !d.ReachedAt.IsZero() {
		look.Result = LookUpTooEarly
	}
	switch {
	case look.Result == LookUpFound:
		d.accept(Confirmed, look.Answer, now)
	case d.State != Pending:
		// A person skipped it meanwhile.
	case look.Result == LookUpNotFound:
		d.ReachedAt = time.Time{}
		d.LookFirst = false
		d.DueAt = time.Time{}
	case look.Result == LookUpNoIDs:
		d.park(ParkedKeyForgotten)
	case look.Result == LookUpTooEarly:
		d.DueAt = settled
		d.HeldUntil = settled
	default:
		d.DueAt = now.Add(schedule.Backoff(d.LookUps))
	}
	return look
}

// IsAnsweredBy reports whether a document is the order's, however its id is spelled.
func (r LookUpRequest) IsAnsweredBy(document Document) bool {
	id, _ := orders.ParseID(document.Reference)
	return id == r.OrderID
}
