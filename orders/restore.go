package orders

import "fmt"

// Series names numbers that run on: those of orders, or one year's of a kind of invoice.
type Series struct {
	Name string
	Year int
}

// OrderSeries never starts anew.
var OrderSeries = Series{Name: "order"}

// SeriesOf returns those that are in use in a year.
func SeriesOf(year int) []Series {
	return []Series{OrderSeries, {string(SaleInvoice), year}, {string(CreditNote), year}}
}

// NextNumber is the number that a series hands out next.
type NextNumber struct {
	Series
	Number int64
}

// CheckMove refuses to move a series back, or so far that it can only be a typing mistake, as there is no way back.
func (n NextNumber) CheckMove(to int64) error {
	farthest := int64(10_000)
	if n.Series == OrderSeries {
		farthest = 1_000_000
	}
	if to < n.Number || to > n.Number+farthest {
		return &Refusal{Code: NumberUsed, Detail: fmt.Sprintf("The next number must be between %d and %d.", n.Number, n.Number+farthest)}
	}
	return nil
}

// Aftermath is what the owner has to see before a restored shop talks to other systems again.
type Aftermath struct {
	Comparisons []LastComparison
	Numbers     []NextNumber
	Pending     int64 // deliveries
	Credits     int   // orders whose credit note has waited
}

// LastComparison is a destination's last finished reconciliation since the restore. Its run is zero if there is none.
type LastComparison struct {
	Destination Destination
	Run         Reconciliation
}

// CheckResumable refuses until each ledger has been asked. One that failed counts: its system may be gone for good.
func (a Aftermath) CheckResumable() error {
	for _, c := range a.Comparisons {
		if c.Destination.HasLedger() && !c.Destination.Paused && c.Run.ID == "" {
			return &Refusal{Code: NotReconciled, Detail: fmt.Sprintf("The shop has not been compared with %q yet.", c.Destination.Name)}
		}
	}
	return nil
}
