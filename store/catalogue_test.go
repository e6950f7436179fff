package store

import (
	"testing"

	. "semel/internal/testkit"
	"semel/orders"
)

func TestAVariantThatIsLeftOutGoesOffSaleAndCanMove(t *testing.T) {
	s := setup(t)
	must(s, PlaceOrder(Draft("MUG", 3)))
	replaced := Product("MUG", 490, 0)
	replaced.Variants[0].SKU = "MUG-2"
	Equal(t, "created", must(s, SaveProduct(replaced)).Created, false)
	Equal(t, "ordering the old variant", refusalOf(s, PlaceOrder(Draft("MUG", 1))), orders.UnknownSKU)
	Equal(t, "editing it", refusalOf(s, EditVariant(orders.VariantEdit{SKU: "MUG"})), orders.NotFound)

	moved := orders.ProductEdit{Slug: "cups", Name: "Cups", Variants: []orders.VariantEdit{{SKU: "MUG", Price: orders.To[int64](500)}}}
	Equal(t, "in its new product", must(s, SaveProduct(moved)).Variants, []orders.Variant{{SKU: "MUG", Price: 500, Stock: new(int64(7))}})
}

func TestEveryChangeOfStockHasItsMovement(t *testing.T) {
	s := setup(t)
	s.restock(4)
	s.restock(4)
	must(s, PlaceOrder(Draft("MUG", 1)))
	must(s, EditVariant(orders.VariantEdit{SKU: "MUG", Stock: orders.To[*int64](nil)}))
	must(s, PlaceOrder(Draft("MUG", 50)))
	Equal(t, "movements", s.books.Column(`select reason || ' ' || change from stock_movements order by id`),
		[]string{"count 10", "count -6", "sale -1", "count -3"})
}

func TestANewPictureReplacesTheOld(t *testing.T) {
	s := setup(t)
	edit := Product("MUG", 490, 10)
	edit.Image = &orders.Image{MediaType: "image/png", Content: []byte("old")}
	must(s, SaveProduct(edit))
	edit.Image.Content = []byte("new")
	must(s, SaveProduct(edit))

	kept := must(s, SaveProduct(Product("MUG", 490, 10)))
	Equal(t, "picture", Must(s.Image(t.Context(), kept.ImageID)), *edit.Image)
	Equal(t, "pictures", s.books.Count("images"), 1)
}
