package ui

// The values of a choice of whether prices include VAT.
const (
	WithVAT    = "with_vat"
	WithoutVAT = "without_vat"
)

// PriceBasis returns [WithVAT] or [WithoutVAT].
func PriceBasis(includesVAT bool) string {
	if includesVAT {
		return WithVAT
	}
	return WithoutVAT
}

// PriceField is the field for a price. Its label says whether the price includes VAT.
func (f Frame) PriceField(price int64) Field {
	in := f.AmountField("price", price)
	switch {
	case f.Shop.NoVATNote != "":
		return in
	case f.Shop.PricesIncludeVAT:
		return in.As("gross_price")
	default:
		return in.As("net_price")
	}
}
