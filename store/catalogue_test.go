package store

import (
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/merchant"
	"semel/store/cataloguedb"
	"semel/store/orderdb"
	"semel/store/settingsdb"
)

func TestAVariantThatIsLeftOutIsNoLongerOfferedAndCanMove(t *testing.T) {
	s := setup(t)
	must(s, orderdb.PlaceOrder(Draft("MUG", 3)))
	replaced := Product("MUG", 490, 0)
	replaced.Variants[0].SKU = "MUG-2"
	Equal(t, "created", must(s, cataloguedb.SaveProduct(replaced)).Created, false)
	Equal(t, "ordering the old variant", refusalOf(s, orderdb.PlaceOrder(Draft("MUG", 1))), check.UnknownSKU)
	Equal(t, "editing it", refusalOf(s, cataloguedb.EditVariant(catalogue.VariantEdit{SKU: "MUG"})), check.NotFound)

	mug := catalogue.VariantEdit{SKU: "MUG", Price: check.Some[int64](500)}
	cups := must(s, cataloguedb.SaveProduct(catalogue.ProductEdit{
		Slug: "cups", Name: check.Some("Cups"), Variants: []catalogue.VariantEdit{mug},
	})).Record
	want := []catalogue.Variant{{SKU: "MUG", Prices: catalogue.Prices{Price: 500}}}
	Equal(t, "in its new product, without its old stock", cups.Variants, want)
}

func TestEveryChangeOfStockHasItsMovement(t *testing.T) {
	s := setup(t)
	s.restock(4)
	s.restock(4)
	must(s, orderdb.PlaceOrder(Draft("MUG", 1)))
	must(s, cataloguedb.EditVariant(catalogue.VariantEdit{SKU: "MUG", Stock: check.Some[*int64](nil)}))
	must(s, orderdb.PlaceOrder(Draft("MUG", 50)))
	Equal(t, "movements", s.books.Column(`select reason || ' ' || change from stock_movements order by id`),
		[]string{"count 10", "count -6", "sale -1", "count -3"})
}

func TestAStockEntryKeepsWhatOrdersHaveTaken(t *testing.T) {
	s := setup(t)
	must(s, orderdb.PlaceOrder(Draft("MUG", 3)))
	must(s, cataloguedb.EnterStock(catalogue.StockEntry{SKU: "MUG", Reason: catalogue.Received, Quantity: 5}))
	loss := catalogue.StockEntry{SKU: "MUG", Reason: catalogue.Lost, Quantity: 13}
	Equal(t, "losing too many", refusalOf(s, cataloguedb.EnterStock(loss)), check.StockTooLow)
	Equal(t, "stock", s.books.Stock("MUG"), 12)
	Equal(t, "low at 11", len(Must(s.LowStock(t.Context(), 11, 10))), 0)
	Equal(t, "low at 12", len(Must(s.LowStock(t.Context(), 12, 10))), 1)
}

func TestASaleIsChargedOnlyWhileItRuns(t *testing.T) {
	s := setup(t)
	s.clock.Advance(time.Hour)
	must(s, cataloguedb.EditVariant(catalogue.VariantEdit{SKU: "MUG", Price: check.Some[int64](600)}))
	sale := &catalogue.SalePrice{Price: 400, During: calendar.Period{From: s.db.Now().Add(time.Hour), Until: s.db.Now().Add(2 * time.Hour)}}
	Equal(t, "the prior price", must(s, cataloguedb.EditVariant(catalogue.VariantEdit{SKU: "MUG", Sale: check.Some(sale)})).PriorPrice, 490)
	for _, total := range []int64{600, 400, 600} {
		Equal(t, "total", must(s, orderdb.PlaceOrder(Draft("MUG", 1))).Total, total)
		s.clock.Advance(time.Hour)
	}
	Equal(t, "changes of price", s.books.Count("price_changes"), 3)
}

func TestProductsAreFoundByTheStartsOfTheirWords(t *testing.T) {
	s := setup(t)
	coffee := Product("CAF-250", 790, 1)
	coffee.Name = check.Some("Caffè dell’Eritrea")
	coffee.Description = check.Some("Tostato a legna. Κούπα, чай")
	must(s, cataloguedb.SaveProduct(coffee))
	found := func(words string) int {
		return len(Must(s.Products(t.Context(), catalogue.ProductFilter{Search: words}, Paging{Limit: 5})).Items)
	}
	for words, want := range map[string]int{
		"CAFFE": 1, "Κούπα чай": 1, "tost eritr": 1, "caf-250": 1, "dell'eritrea": 1,
		"caffè mug": 0, `" OR * NEAR(`: 0, "-": 0,
	} {
		Equal(t, words, found(words), want)
	}
	coffee.Name = check.Some("Orzo")
	must(s, cataloguedb.SaveProduct(coffee))
	Equal(t, "the old name", found("eritrea"), 0)
	must(s, cataloguedb.RemoveProduct("caf-250"))
	must(s, cataloguedb.SaveProduct(Product("TEA", 1, 1)))
	Equal(t, "a deleted product", found("orzo"), 0)
}

func TestACouponsLimitHoldsInARace(t *testing.T) {
	s := setup(t)
	s.restock(100)
	must(s, cataloguedb.SaveCoupon(catalogue.Coupon{Code: "THREE", Amount: 100, MaxUses: 3}))
	draft := Draft("MUG", 1)
	draft.Coupon = "THREE"
	refusals := map[check.Code]int{}
	for _, code := range AtOnce(20, func(int) check.Code { return refusalOf(s, orderdb.PlaceOrder(draft)) }) {
		refusals[code]++
	}
	Equal(t, "refusals", refusals, map[check.Code]int{"": 3, check.CouponUsedUp: 17})
	s.books.WantOrders(3)
	Equal(t, "the file refuses a fourth use too", s.books.Exec(`update coupons set uses = uses + 1`) != nil, true)

	must(s, orderdb.Act(s.books.Column(`select id from orders`)[0], orders.Cancel{}))
	Equal(t, "after a cancellation", must(s, orderdb.PlaceOrder(draft)).Total, 390)
}

func TestTheCurrencyIsFixedByWhatUsesIt(t *testing.T) {
	s := setup(t)
	change := func(code string) check.Code {
		return refusalOf(s, settingsdb.EditSettings(merchant.SettingsEdit{Currency: check.Some(code)}))
	}
	Equal(t, "to one without decimals", change("JPY"), check.CurrencyInUse)
	Equal(t, "to one with as many", change("PLN"), "")
	Equal(t, "the order's", must(s, orderdb.PlaceOrder(Draft("MUG", 1))).Currency, "PLN")
	Equal(t, "after an order", change("EUR"), check.CurrencyInUse)
}
