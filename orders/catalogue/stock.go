package catalogue

import (
	"fmt"
	"slices"
	"time"

	"semel/orders/check"
)

// StockReason says why a stock changed.
type StockReason string

// The reasons.
const (
	Sold        StockReason = "sale"
	Cancelled   StockReason = "cancellation"
	Edited      StockReason = "edit"
	Backordered StockReason = "backorder" // units that an order had waited for have left
	Imported    StockReason = "import"
	Counted     StockReason = "count"
	Received    StockReason = "received"
	Returned    StockReason = "returned"
	Lost        StockReason = "lost"
	Untracked   StockReason = "untracked"
)

// ManualReasons returns the reasons that a person can choose.
func ManualReasons() []StockReason { return []StockReason{Received, Returned, Lost, Counted} }

// StockMovement is one change of a variant's stock.
type StockMovement struct {
	Change      int64
	Reason      StockReason
	Note        string
	OrderID     string
	OrderNumber int64
	At          time.Time
}

// StockEntry is a change of stock that a person enters. Only a count replaces the stock.
// The other reasons add or subtract, so they do not undo an order placed meanwhile.
type StockEntry struct {
	SKU      string
	Reason   StockReason
	Quantity int64
	Note     string
}

// Check lists the malformed fields.
func (e StockEntry) Check() (invalid check.Invalid) {
	if e.Reason != Untracked && !slices.Contains(ManualReasons(), e.Reason) {
		invalid.Add("reason", "is not on the list")
	}
	invalid.Between("units", e.Quantity, 0, check.MaxStock)
	invalid.OptionalLine("note", e.Note, check.MaxNameLength)
	return invalid
}

// Apply returns the variant with its stock after the entry. An untracked stock starts from zero.
func (e StockEntry) Apply(v Variant) (Variant, error) {
	units := v.Units() + e.Quantity
	switch e.Reason {
	case Untracked:
		v.Stock = nil
		return v, nil
	case Counted:
		units = e.Quantity
	case Lost:
		units = v.Units() - e.Quantity
	}
	v.Stock = &units
	switch {
	case units < 0:
		return v, &check.Refusal{Code: check.StockTooLow, SKU: e.SKU, Detail: fmt.Sprintf("There are fewer than %d in stock.", e.Quantity)}
	case units > check.MaxStock:
		return v, check.TooMany("units in stock", check.MaxStock)
	default:
		return v, nil
	}
}

// Units returns the stock, or zero if it is untracked.
func (v Variant) Units() int64 {
	if v.Stock == nil {
		return 0
	}
	return *v.Stock
}

// SameStock compares two stocks, of which either may be untracked.
func SameStock(a, b *int64) bool { return a == b || (a != nil && b != nil && *a == *b) }

// Backorder is a variant that orders wait for.
type Backorder struct {
	Offer

	Orders []WaitingOrder // oldest first
}

// WaitingOrder is an order's claim on units that have yet to come in.
type WaitingOrder struct {
	ID       string
	Number   int64
	Customer string
	Units    int64
	PlacedAt time.Time
}

// Served returns how many of the oldest orders the stock is enough for.
func (b Backorder) Served() (orders int) {
	left := b.Units()
	for _, order := range b.Orders {
		left -= order.Units
		if left >= 0 || b.Stock == nil {
			orders++
		}
	}
	return orders
}
