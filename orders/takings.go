package orders

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"semel/orders/calendar"
	"semel/orders/tax"
)

// Cashflow is a payment, or if negative a refund.
type Cashflow struct {
	At     time.Time
	Amount int64
}

// TakingsKey is a row of the accountant's register.
type TakingsKey struct {
	Date     string
	Invoiced bool
	Rate     tax.Rate
}

// TakingsRow is what one day's payments and refunds come to.
type TakingsRow struct {
	TakingsKey

	Received, Refunded int64
	Net, Tax           int64 // of what was kept
}

// Takings are daily takings by VAT rate.
type Takings map[TakingsKey]*TakingsRow

// Add adds those of an order's flows, oldest first, that lie in a period. Money beyond its total is no sale.
func (t Takings) Add(bill []tax.VAT, invoiced bool, flows []Cashflow, period calendar.Period, zone *time.Location) {
	unpaid, kept := tax.Split(slices.Clone(bill)), tax.Split(slices.Clone(bill))
	kept.Add(bill, -1)
	var total, balance int64
	for _, vat := range bill {
		total += vat.Net + vat.Tax
	}
	// A clock that was set back can put a refund before its payment.
	sold := func(balance int64) int64 { return min(max(balance, 0), total) }
	for _, flow := range flows {
		change, sign, from := sold(balance+flow.Amount)-sold(balance), int64(1), unpaid
		balance += flow.Amount
		if change < 0 {
			sign = -1
			from = kept
		}
		share := from.Share(sign * change)
		unpaid.Add(share, -sign)
		kept.Add(share, sign)
		for i := 0; period.Includes(flow.At) && i < len(share); i++ {
			t.add(TakingsKey{flow.At.In(zone).Format(time.DateOnly), invoiced, share[i].Rate}, share[i], sign)
		}
	}
}

func (t Takings) add(key TakingsKey, vat tax.VAT, sign int64) {
	if t[key] == nil {
		t[key] = &TakingsRow{TakingsKey: key}
	}
	row := t[key]
	row.Net = row.Net + sign*vat.Net
	row.Tax = row.Tax + sign*vat.Tax
	if sign > 0 {
		row.Received += vat.Net + vat.Tax
	} else {
		row.Refunded += vat.Net + vat.Tax
	}
}

// Rows returns them by day, with invoiced sales after the others and the highest rate first.
func (t Takings) Rows() []*TakingsRow {
	rank := map[bool]int{true: 1}
	return slices.SortedFunc(maps.Values(t), func(a, b *TakingsRow) int {
		return cmp.Or(cmp.Compare(a.Date, b.Date), rank[a.Invoiced]-rank[b.Invoiced], cmp.Compare(b.Rate, a.Rate))
	})
}

// TakingsOf returns the rows of invoiced sales, or of the others, and their sum.
func TakingsOf(all []*TakingsRow, invoiced bool) (rows []*TakingsRow, sum TakingsRow) {
	for _, row := range all {
		if row.Invoiced == invoiced {
			rows = append(rows, row)
			sum.Received = sum.Received + row.Received
			sum.Refunded = sum.Refunded + row.Refunded
			sum.Net = sum.Net + row.Net
			sum.Tax = sum.Tax + row.Tax
		}
	}
	return rows, sum
}
