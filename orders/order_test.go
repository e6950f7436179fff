package orders_test

import (
	"strings"
	"testing"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/check"
)

func place(items ...orders.Item) (orders.Order, error) {
	return orders.Place(orders.Draft{Details: Details(), Items: items}, orders.PricingFacts{Settings: gross, Offers: Offers()}, "key")
}

func TestAnOrderCopiesNamesAndPrices(t *testing.T) {
	t.Parallel()
	order := Must(place(orders.Item{"MUG", 3}, orders.Item{"CARD", 1000}))
	Equal(t, "lines", order.Lines, []orders.Line{{"MUG", "Mug (Blu, 250 ml)", 3, 490, 22_00}, {"CARD", "Card", 1000, 100, 4_00}})
	Equal(t, "total", order.Total, 101470)
	Equal(t, "the order of its page", orders.OrderIDOfPage(order.PageToken), order.ID)
}

func TestStockIsJudgedOverAllLinesOfASKU(t *testing.T) {
	t.Parallel()
	_, err := place(orders.Item{"MUG", 2}, orders.Item{"MUG", 2})
	Equal(t, "two lines of two", CodeOf(err), check.OutOfStock)
	_, err = place(orders.Item{"mug", 1})
	Equal(t, "another letter case", CodeOf(err), check.UnknownSKU)
}

func TestPaymentStatusFollowsTheAmounts(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		total, paid, refunded int64
		want                  orders.PaymentStatus
	}{
		{100, 0, 0, orders.Unpaid}, {100, 40, 0, orders.PartiallyPaid}, {100, 100, 0, orders.Paid}, {0, 0, 0, orders.Paid},
		{100, 100, 40, orders.PartiallyRefunded}, {100, 40, 40, orders.Refunded},
	} {
		order := orders.Order{Bill: orders.Bill{Total: c.total}, Paid: c.paid, Refunded: c.refunded}
		Equal(t, "status", order.PaymentStatus(), c.want)
	}
}

func TestADraftsMistakesNameTheirFields(t *testing.T) {
	t.Parallel()
	Equal(t, "a sound draft", Draft("MUG", 1).Check(), nil)
	for _, c := range []struct {
		field string
		spoil func(*orders.Draft)
	}{
		{"customer.name", func(d *orders.Draft) { d.Customer.Name = " " }},
		{"customer.name", func(d *orders.Draft) { d.Customer.Name = "A\r\nBcc: b@example.com" }},
		{"customer.name", func(d *orders.Draft) { d.Customer.Name = "Nicol\xf2" }},
		{"customer.email", func(d *orders.Draft) { d.Customer.Email = "buyer@gmail" }},
		{"customer.email", func(d *orders.Draft) { d.Customer.Email = "Buyer <buyer@example.com>" }},
		{"shipping_address.city", func(d *orders.Draft) { d.ShippingAddress.City = strings.Repeat("à", 201) }},
		{"shipping_address.country", func(d *orders.Draft) { d.ShippingAddress.Country = "it" }},
		{"shipping_address.country", func(d *orders.Draft) { d.ShippingAddress.Country = "ITA" }},
		{"shipping_address.country", func(d *orders.Draft) { d.ShippingAddress.Country = "EU" }},
		{"lines", func(d *orders.Draft) { d.Items = nil }},
		{"lines[0].quantity", func(d *orders.Draft) { d.Items[0].Quantity = 0 }},
		{"lines[0].sku", func(d *orders.Draft) { d.Items[0].SKU = "MUG " }},
	} {
		draft := Draft("MUG", 1)
		c.spoil(&draft)
		Equal(t, "fields", FieldsOf(draft.Check()), []string{c.field})
	}
}

func TestOnlyTypedDetailsAreHeldToItalysPostalCodes(t *testing.T) {
	t.Parallel()
	details := Details()
	details.ShippingAddress.PostalCode = "184"
	Equal(t, "a short Italian code", FieldsOf(details.CheckTyped()), []string{"shipping_address.postal_code"})
	Equal(t, "through the API", details.Check(), nil)
	details.ShippingAddress.Country = "IS"
	Equal(t, "in Iceland", details.CheckTyped(), nil)
}
