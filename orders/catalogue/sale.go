package catalogue

import (
	"fmt"
	"slices"
	"time"

	"semel/orders/calendar"
	"semel/orders/check"
)

// priorDays is how far back the law looks for the price that a reduction is measured against.
const priorDays = 30

// Prices are what a variant costs.
type Prices struct {
	Price int64
	Sale  *SalePrice
}

// SalePrice is a lower price for some time.
type SalePrice struct {
	Price  int64
	During calendar.Period
}

// Equal reports whether both charge the same at every moment.
func (p Prices) Equal(other Prices) bool {
	a, b := p.Sale, other.Sale
	if a == nil || b == nil {
		return p == other
	}
	return p.Price == other.Price && a.Price == b.Price && a.During.From.Equal(b.During.From) && a.During.Until.Equal(b.During.Until)
}

// HasLowerSale reports whether there is a sale price below the price. No other sale price is ever charged.
func (p Prices) HasLowerSale() bool { return p.Sale != nil && p.Sale.Price < p.Price }

// CheckSale is the rule for a person, who can mend both prices at once: a sale price must be below the price.
func (p Prices) CheckSale() (invalid check.Invalid) {
	if p.Sale != nil && !p.HasLowerSale() {
		invalid.Add("sale_price", "must be below the price")
	}
	return invalid
}

// CheckNewSale is the rule for a program: a sale price that differs from the stored one must not be above the price.
// Programs rely on the rest being accepted: an equal price, a price that falls below a sale, and a sale sent back as it was.
func (p Prices) CheckNewSale(stored Prices) (invalid check.Invalid) {
	if p.Sale == nil {
		return nil
	}
	isNew := stored.Sale == nil || stored.Sale.Price != p.Sale.Price
	if isNew && p.Sale.Price > p.Price {
		invalid.Add("sale.price", fmt.Sprintf("must not be above the regular price of %d", p.Price))
	}
	return invalid
}

// OnSale reports whether the sale price is charged at some time.
func (p Prices) OnSale(at time.Time) bool { return p.HasLowerSale() && p.Sale.During.Includes(at) }

// Charged returns the price at some time.
func (p Prices) Charged(at time.Time) int64 {
	if p.OnSale(at) {
		return p.Sale.Price
	}
	return p.Price
}

// Reduced reports whether a reduction may be announced. The law allows that only if a higher price was really charged.
func (v Variant) Reduced(at time.Time) bool { return v.OnSale(at) && v.PriorPrice > v.Sale.Price }

// PriceChange is an entry of a variant's price history.
type PriceChange struct {
	Prices

	At time.Time
}

// pricePeriod is a time through which one price is charged. It lasts until the next.
type pricePeriod struct {
	from  time.Time
	price int64
}

func pricePeriodsOf(history []PriceChange) (periods []pricePeriod) {
	for i, change := range history {
		inForce, moments := calendar.Period{From: change.At}, []time.Time{change.At}
		if i+1 < len(history) {
			inForce.Until = history[i+1].At
		}
		if change.Sale != nil {
			moments = append(moments, change.Sale.During.From, change.Sale.During.Until)
		}
		for _, moment := range moments {
			if inForce.Includes(moment) {
				periods = append(periods, pricePeriod{moment, change.Charged(moment)})
			}
		}
	}
	return slices.CompactFunc(periods, func(a, b pricePeriod) bool { return a.price == b.price })
}

// PriorPrice returns the lowest price of the 30 days before the last entry's sale begins, or 0 if there is none.
// The history starts with its oldest entry.
func PriorPrice(history []PriceChange) int64 {
	last := history[len(history)-1]
	if last.Sale == nil {
		return 0
	}
	begins := slices.MaxFunc([]time.Time{last.At, last.Sale.During.From}, time.Time.Compare)
	// The sale's period may be older than the last entry, which may only have moved the sale's end.
	periods := slices.DeleteFunc(pricePeriodsOf(history), func(s pricePeriod) bool { return s.from.After(begins) })
	since := periods[len(periods)-1].from.AddDate(0, 0, -priorDays)
	var prices []int64
	for i, before := range periods[:len(periods)-1] {
		if periods[i+1].from.After(since) {
			prices = append(prices, before.price)
		}
	}
	if len(prices) == 0 {
		return 0
	}
	return slices.Min(prices)
}
