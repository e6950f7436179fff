package orders

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Portions are an amount's parts by VAT rate.
type Portions []VAT

// Add adds other portions of the same rates, or with a sign of -1 takes them off.
func (p Portions) Add(others []VAT, sign int64) {
	for _, other := range others {
		i := slices.IndexFunc(p, func(vat VAT) bool { return vat.Rate == other.Rate })
		p[i].Net, p[i].Tax = p[i].Net+sign*other.Net, p[i].Tax+sign*other.Tax
	}
}

// Share returns a part of the portions, in proportion and to the cent. Shares of what is left end by adding up to the whole.
func (p Portions) Share(amount int64) (share []VAT) {
	gross := make([]int64, len(p))
	for i, vat := range p {
		gross[i] = vat.Net + vat.Tax
	}
	for i, part := range spread(amount, gross) {
		// Rounding what remains, rather than the part, keeps errors from piling up in the last share.
		if net := min(max(p[i].Net-p[i].Rate.Net(gross[i]-part), part-p[i].Tax, 0), p[i].Net, part); part > 0 {
			share = append(share, VAT{Rate: p[i].Rate, Net: net, Tax: part - net})
		}
	}
	return share
}

// Cashflow is a payment, or if negative a refund.
type Cashflow struct {
	At     time.Time
	Amount int64
}

// TakingsKey is a row of the accountant's register.
type TakingsKey struct {
	Date     string
	Invoiced bool
	Rate     Rate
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
func (t Takings) Add(bill []VAT, invoiced bool, flows []Cashflow, period Period, zone *time.Location) {
	unpaid, kept := Portions(slices.Clone(bill)), Portions(slices.Clone(bill))
	kept.Add(bill, -1)
	var total, balance int64
	for _, vat := range bill {
		total += vat.Net + vat.Tax
	}
	// A clock that was set back can put a refund before its payment.
	sold := func(balance int64) int64 { return min(max(balance, 0), total) }
	for _, flow := range flows {
		change, sign, from := sold(balance+flow.Amount)-sold(balance), int64(1), unpaid
		if balance += flow.Amount; change < 0 {
			sign, from = -1, kept
		}
		share := from.Share(sign * change)
		unpaid.Add(share, -sign)
		kept.Add(share, sign)
		for i := 0; period.Includes(flow.At) && i < len(share); i++ {
			t.add(TakingsKey{flow.At.In(zone).Format(time.DateOnly), invoiced, share[i].Rate}, share[i], sign)
		}
	}
}

func (t Takings) add(key TakingsKey, vat VAT, sign int64) {
	if t[key] == nil {
		t[key] = &TakingsRow{TakingsKey: key}
	}
	row := t[key]
	if row.Net, row.Tax = row.Net+sign*vat.Net, row.Tax+sign*vat.Tax; sign > 0 {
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
			sum.Received, sum.Refunded, sum.Net, sum.Tax = sum.Received+row.Received, sum.Refunded+row.Refunded, sum.Net+row.Net, sum.Tax+row.Tax
		}
	}
	return rows, sum
}
