package orders

import (
	"fmt"
	"maps"
	"slices"
)

// Line is a quantity of one variant, with the name and price that it had then.
type Line struct {
	SKU       string
	Name      string
	Quantity  int64
	UnitPrice int64
	VATRate   Rate
}

// Total includes VAT if the bill's prices do.
func (l Line) Total() int64 { return l.UnitPrice * l.Quantity }

// Bill is what a set of lines costs. All amounts are in minor units.
type Bill struct {
	Currency         string
	PricesIncludeVAT bool
	Lines            []Line
	Shipping         int64
	Discount         int64
	VAT              []VAT // highest rate first
	Total            int64 // what the buyer pays
}

// Price adds lines up. It serves cart, review and order alike, so that they
// cannot disagree. VAT is rounded once per rate, never per line.
func Price(settings Settings, lines []Line) (Bill, error) {
	var goods int64
	byRate := map[Rate]int64{}
	for _, line := range lines {
		byRate[line.VATRate] += line.Total()
		goods += line.Total()
	}
	if goods > MaxTotal {
		return Bill{}, &Refusal{
			Code:   TotalTooLarge,
			Detail: fmt.Sprintf("The lines of one order may add up to at most %d minor units.", int64(MaxTotal)),
		}
	}

	bill := Bill{Currency: settings.Currency, PricesIncludeVAT: settings.PricesIncludeVAT, Lines: lines}
	split := Rate.ofNet
	if settings.PricesIncludeVAT {
		split = Rate.ofGross
	}
	for _, rate := range slices.Backward(slices.Sorted(maps.Keys(byRate))) {
		vat := split(rate, byRate[rate])
		bill.VAT = append(bill.VAT, vat)
		bill.Total += vat.Net + vat.Tax
	}
	return bill, nil
}
