package orders_test

import (
	"strconv"
	"testing"

	. "semel/internal/testkit"
	"semel/orders"
)

func TestAReviewIsConfirmedOnlyAsItWasShown(t *testing.T) {
	t.Parallel()
	type shop struct {
		cart     orders.Cart
		mug      orders.Offer
		settings orders.Settings
	}
	review := func(change func(*shop)) orders.Review {
		s := shop{orders.Cart{ID: "cart", Items: []orders.Item{{"MUG", 2}}, Details: new(Details())}, offers()["MUG"], gross}
		change(&s)
		return Must(s.cart.Review(map[string]orders.Offer{s.mug.SKU: s.mug}, s.settings))
	}
	shown := review(func(*shop) {}).Digest()

	for name, change := range map[string]func(*shop){
		"quantity":       func(s *shop) { s.cart.Items[0].Quantity = 1 },
		"price":          func(s *shop) { s.mug.Price++ },
		"the same total": func(s *shop) { s.cart.Items[0].Quantity, s.mug.Price = 1, 980 },
		"name":           func(s *shop) { s.mug.ProductName = "Cup" },
		"VAT rate":       func(s *shop) { s.mug.VATRate = 10_00 },
		"off sale":       func(s *shop) { s.mug.SKU = "OTHER" },
		"address":        func(s *shop) { s.cart.Details.ShippingAddress.City = "Milano" },
		"email":          func(s *shop) { s.cart.Details.Customer.Email = "other@example.com" },
		"net prices":     func(s *shop) { s.settings = net },
		"another cart":   func(s *shop) { s.cart.ID = "other" },
	} {
		_, err := review(change).Confirm(shown)
		Equal(t, name, codeOf(err), orders.ReviewChanged)
	}

	draft := Must(review(func(s *shop) { *s.mug.Stock = 2 }).Confirm(shown))
	Equal(t, "after someone else bought one", draft.Items, []orders.Item{{"MUG", 2}})
}

func TestACartIsBounded(t *testing.T) {
	t.Parallel()
	var cart orders.Cart
	for i := range orders.MaxLines {
		OK(t, cart.SetQuantity(strconv.Itoa(i), 1))
	}
	Equal(t, "one more line", codeOf(cart.SetQuantity("more", 1)), orders.CartFull)
	Equal(t, "too many units", codeOf(cart.SetQuantity("0", orders.MaxQuantity+1)), orders.CartFull)
	OK(t, cart.SetQuantity("0", 0))
	OK(t, cart.SetQuantity("1", 5))
	Equal(t, "units", cart.Units(), orders.MaxLines+3)
}
