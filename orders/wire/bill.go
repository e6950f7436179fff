package wire

import (
	"semel/orders"
	"semel/orders/tax"
)

// Bill is the amounts that a stored invoice holds.
type Bill struct {
	Currency         string `json:"currency"`
	PricesIncludeVAT bool   `json:"prices_include_vat"`
	Lines            []Line `json:"lines"`
	ShippingName     string `json:"shipping_name,omitempty"`
	Shipping         int64  `json:"shipping"`
	Coupon           string `json:"coupon,omitempty"`
	Discount         int64  `json:"discount"`
	VAT              []VAT  `json:"vat"`
	NoVATNote        string `json:"no_vat_note,omitempty"`
	Total            int64  `json:"total"`
}

// NewBill converts a bill.
func NewBill(b orders.Bill) Bill {
	return Bill{b.Currency, b.PricesIncludeVAT, each(b.Lines, newLine), b.ShippingChoice.Name, b.Shipping, b.Coupon, b.Discount, each(b.VAT, newVAT), b.NoVATNote, b.Total}
}

// Bill converts it back.
func (b Bill) Bill() orders.Bill {
	rate := func(text string) tax.Rate {
		rate, _ := tax.ParseRate(text)
		return rate
	} // Semel spelled it.
	return orders.Bill{
		Currency: b.Currency, PricesIncludeVAT: b.PricesIncludeVAT, ShippingChoice: orders.ShippingChoice{Name: b.ShippingName}, Shipping: b.Shipping,
		Coupon: b.Coupon, Discount: b.Discount, NoVATNote: b.NoVATNote, Total: b.Total,
		Lines: each(b.Lines, func(l Line) orders.Line {
			return orders.Line{SKU: l.SKU, Name: l.Name, Quantity: l.Quantity, UnitPrice: l.UnitPrice, VATRate: rate(l.VATRate)}
		}),
		VAT: each(b.VAT, func(v VAT) tax.VAT {
			return tax.VAT{Rate: rate(v.Rate), Net: v.Net, Tax: v.Tax, Shipping: v.Shipping, Discount: v.Discount}
		}),
	}
}
