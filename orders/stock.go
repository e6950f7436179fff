package orders

import (
	"fmt"
	"slices"
	"time"
)

// StockReason says why a stock changed.
type StockReason string

// The reasons.
const (
	Sold        StockReason = "sale"
	PutBack     StockReason = "cancellation"
	Imported    StockReason = "import"
	Counted     StockReason = "count"
	Received    StockReason = "received"
	Returned    StockReason = "returned"
	Lost        StockReason = "lost"
	NotFollowed StockReason = "untracked"
)

// ManualReasons are those that a person can give.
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

// StockEntry is a person's word on a stock. Only a count replaces it, so that the others lose no sale made meanwhile.
type StockEntry struct {
	SKU      string
	Reason   StockReason
	Quantity int64
	Note     string
}

// Check lists the malformed fields.
func (e StockEntry) Check() (invalid Invalid) {
	if e.Reason != NotFollowed && !slices.Contains(ManualReasons(), e.Reason) {
		invalid.Add("reason", "is not on the list")
	}
	invalid.between("units", e.Quantity, 0, MaxStock)
	invalid.optionalLine("note", e.Note, maxNameLength)
	return invalid
}

// Apply returns the stock after the entry. An untracked one starts from zero.
func (e StockEntry) Apply(v Variant) (Variant, error) {
	units := v.Units() + e.Quantity
	switch e.Reason {
	case NotFollowed:
		v.Stock = nil
		return v, nil
	case Counted:
		units = e.Quantity
	case Lost:
		units = v.Units() - e.Quantity
	}
	switch v.Stock = &units; {
	case units < 0:
		return v, &Refusal{Code: StockTooLow, SKU: e.SKU, Detail: fmt.Sprintf("There are fewer than %d in stock.", e.Quantity)}
	case units > MaxStock:
		return v, TooMany("units in stock", MaxStock)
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
