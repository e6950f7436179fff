package orders

import (
	"fmt"

	"semel/orders/check"
)

// Series names numbers that run on: those of orders, or one year's of a kind of invoice.
type Series struct {
	Name string
	Year int
}

// OrderSeries never starts anew.
var OrderSeries = Series{Name: "order"}

// SeriesOf returns the series that are in use in a year.
func SeriesOf(year int) []Series {
	return []Series{OrderSeries, {string(KindInvoice), year}, {string(KindCreditNote), year}}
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
		detail := fmt.Sprintf("The next number must be between %d and %d.", n.Number, n.Number+farthest)
		return &check.Refusal{Code: check.NumberUsed, Detail: detail}
	}
	return nil
}
