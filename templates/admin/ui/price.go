package ui

// How prices can be meant.
const (
	WithVAT    = "with_vat"
	WithoutVAT = "without_vat"
)

func PriceBasis(includesVAT bool) string {
	if includesVAT {
		return WithVAT
	}
	return WithoutVAT
}

// PriceField says whether the price is meant with VAT.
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
