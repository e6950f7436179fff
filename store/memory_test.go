package store

import (
	"errors"
	"testing"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/catalogue"
	"semel/orders/check"
)

func TestTheWriterNeverSellsFromAnOutdatedMemory(t *testing.T) {
	s := setup(t)
	total := func() int64 { return must(s, PlaceOrder(Draft("MUG", 1))).Total }
	Equal(t, "at first", total(), 4_90)
	must(s, EditVariant(catalogue.VariantEdit{SKU: "MUG", Price: check.Some[int64](5_00)}))
	Equal(t, "after its own change", total(), 5_00)
	OK(t, s.books.Exec(`update variants set price = 600`))
	Equal(t, "after another process's", total(), 6_00)
	must(s, EditSettings(orders.SettingsEdit{PricesIncludeVAT: check.Some(false)}))
	Equal(t, "after a change of settings", total(), 7_32)

	s.restock(2)
	total()
	Equal(t, "a sale that is rolled back", failed(s.inOneBatch(func(tx *tx) error { return errors.Join(sellMug(tx), errors.New("broken")) })), []bool{true})
	must(s, AddDestination(orders.NewID(), Webhook("http://127.0.0.1:1/")))
	last := must(s, PlaceOrder(Draft("MUG", 1)))
	Equal(t, "beyond the stock", refusalOf(s, PlaceOrder(Draft("MUG", 1))), check.OutOfStock)
	must(s, CancelOrder(last.ID))
	total()
	Equal(t, "deliveries", s.books.Count("deliveries"), 2)
}
