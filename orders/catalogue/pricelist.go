package catalogue

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"semel/orders/check"
	"semel/orders/tax"
)

// PriceList holds the prices of some regular customers. They include VAT if the shop's own do.
type PriceList struct {
	Code    string
	Name    string
	Percent tax.Rate // off the regular price, where the list has no price of its own
	Prices  []ListPrice

	HidesVAT  bool     // its customers see, and are billed, prices without VAT
	Exclusive []string // the slugs of products that its customers can buy although they are not published
}

// ListPrice is what one unit of a variant costs from some quantity on.
type ListPrice struct {
	SKU string
	PriceStep
}

// PriceStep is a unit's price from some quantity on.
type PriceStep struct{ FromQuantity, Price int64 }

// Unpriced keeps what tells a list's prices apart: the SKU and the quantity.
func (p ListPrice) Unpriced() ListPrice {
	p.Price = 0
	return p
}

// ComparePrices sorts by SKU, and then by quantity.
func ComparePrices(a, b ListPrice) int {
	return cmp.Or(cmp.Compare(a.SKU, b.SKU), cmp.Compare(a.FromQuantity, b.FromQuantity))
}

// Check lists the malformed fields.
func (l PriceList) Check() (invalid check.Invalid) {
	checkSlug(&invalid, "code", l.Code)
	invalid.Line("name", l.Name, check.MaxNameLength)
	invalid.Count("prices", len(l.Prices), 0, check.MaxListPrices)
	invalid.Count("exclusive_products", len(l.Exclusive), 0, check.MaxExclusive)
	listed := map[ListPrice]bool{}
	for i, price := range l.Prices {
		mistakes := price.Check()
		if listed[price.Unpriced()] {
			mistakes.Add("from_quantity", "is listed twice for this SKU")
		}
		listed[price.Unpriced()] = true
		invalid.WithinItem("prices", i, mistakes)
	}
	return invalid
}

// Check lists the malformed fields.
func (p ListPrice) Check() (invalid check.Invalid) {
	CheckSKU(&invalid, p.SKU)
	invalid.Between("price", p.Price, 0, check.MaxPrice)
	invalid.Between("from_quantity", p.FromQuantity, 1, check.MaxQuantity)
	return invalid
}

// Drop removes the list's prices for some SKUs and quantities.
func (l *PriceList) Drop(prices ...ListPrice) {
	isDropped := map[ListPrice]bool{}
	for _, price := range prices {
		isDropped[price.Unpriced()] = true
	}
	l.Prices = slices.DeleteFunc(l.Prices, func(p ListPrice) bool { return isDropped[p.Unpriced()] })
}

// Set adds some prices, or replaces those for their SKUs and quantities.
func (l *PriceList) Set(prices ...ListPrice) {
	l.Drop(prices...)
	l.Prices = append(l.Prices, prices...)
}

// PriceDifference is a price before and after, or the lack of one.
type PriceDifference struct {
	SKU           string
	FromQuantity  int64
	Before, After check.Optional[int64]
}

// Differences returns what replacing the list's prices would change.
func (l PriceList) Differences(prices []ListPrice) (differences []PriceDifference) {
	before, after := map[ListPrice]check.Optional[int64]{}, map[ListPrice]check.Optional[int64]{}
	for _, price := range l.Prices {
		before[price.Unpriced()] = check.Some(price.Price)
	}
	for _, price := range prices {
		after[price.Unpriced()] = check.Some(price.Price)
	}
	steps := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.SortFunc(steps, ComparePrices)
	for _, step := range slices.Compact(steps) {
		if before[step] != after[step] {
			differences = append(differences, PriceDifference{step.SKU, step.FromQuantity, before[step], after[step]})
		}
	}
	return differences
}

// Variant returns a variant at the list's prices. Its customers never pay more than anybody else, nor more for taking more.
func (l PriceList) Variant(v Variant, at time.Time) Variant {
	var own []ListPrice
	for _, price := range l.Prices {
		if price.SKU == v.SKU {
			own = append(own, price)
		}
	}
	slices.SortFunc(own, ComparePrices)
	single := v.Price - CouponTerms{Percent: l.Percent}.Off(v.Price)
	if len(own) > 0 && own[0].FromQuantity == 1 {
		single = own[0].Price
	}
	if single < v.Charged(at) {
		v.Prices = Prices{Price: single}
		v.PriorPrice = 0
	}
	lowest := v.Charged(at)
	for _, price := range own {
		if price.Price < lowest {
			lowest = price.Price
			v.Steps = append(v.Steps, price.PriceStep)
		}
	}
	return v
}

// Offer returns an offer as the list's customers have it.
func (l PriceList) Offer(o Offer, at time.Time) Offer {
	o.Variant = l.Variant(o.Variant, at)
	o.Published = o.Published || slices.Contains(l.Exclusive, o.ProductSlug)
	return o
}

// ChargedFor returns a unit's price in an order of some quantity.
func (v Variant) ChargedFor(quantity int64, at time.Time) int64 {
	price := v.Charged(at)
	for _, step := range v.Steps {
		if quantity >= step.FromQuantity {
			price = step.Price
		}
	}
	return price
}

// WithoutVAT takes VAT out of all of a variant's prices.
func (v Variant) WithoutVAT(rate tax.Rate) Variant {
	v.Price = rate.Net(v.Price)
	v.PriorPrice = rate.Net(v.PriorPrice)
	if v.Sale != nil {
		v.Sale = &SalePrice{Price: rate.Net(v.Sale.Price), During: v.Sale.During}
	}
	v.Steps = slices.Clone(v.Steps)
	for i, step := range v.Steps {
		v.Steps[i].Price = rate.Net(step.Price)
	}
	return v
}

// UnknownPriceList refuses a code that no list has.
func UnknownPriceList() *check.Refusal {
	return &check.Refusal{Code: check.UnknownPriceList, Detail: "There is no price list with this code."}
}

// CheckListRemovable refuses to take their prices from some customers unasked.
func CheckListRemovable(customers int64) error {
	if customers > 0 {
		return &check.Refusal{Code: check.PriceListInUse, Detail: "Some customers have this price list. Give them another one first."}
	}
	return nil
}
