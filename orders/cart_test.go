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
		post     orders.ShippingMethod
		coupon   orders.Coupon
		terms    orders.Page
	}
	review := func(change func(*shop)) orders.Review {
		cart := orders.Cart{ID: "cart", Items: []orders.Item{{"MUG", 2}}, Details: new(Details()), Choices: orders.Choices{"post", orders.BankTransfer, "TEN"}}
		s := shop{cart, offers()["MUG"], OpenForOrders().Apply(gross), Post(5_00), orders.Coupon{Code: "TEN", Percent: 10_00}, orders.Page{Text: "Terms"}}
		s.settings.Payments.OnDelivery = true
		change(&s)
		tariff := orders.Tariff{Settings: s.settings, Offers: map[string]orders.Offer{s.mug.SKU: s.mug}, Methods: []orders.ShippingMethod{s.post}, Coupon: &s.coupon}
		return Must(s.cart.Review(tariff, s.terms, "en"))
	}
	shown := review(func(*shop) {}).Digest()

	for name, change := range map[string]func(*shop){
		"quantity":                        func(s *shop) { s.cart.Items[0].Quantity = 1 },
		"price":                           func(s *shop) { s.mug.Price++ },
		"the same total":                  func(s *shop) { s.cart.Items[0].Quantity, s.mug.Price = 1, 980 },
		"name":                            func(s *shop) { s.mug.ProductName = "Cup" },
		"VAT rate":                        func(s *shop) { s.mug.VATRate = 10_00 },
		"off sale":                        func(s *shop) { s.mug.SKU = "OTHER" },
		"address":                         func(s *shop) { s.cart.Details.ShippingAddress.City = "Milano" },
		"email":                           func(s *shop) { s.cart.Details.Customer.Email = "other@example.com" },
		"net prices":                      func(s *shop) { s.settings.PricesIncludeVAT = false },
		"shipping":                        func(s *shop) { s.post.Price++ },
		"the country is no longer served": func(s *shop) { s.post.Countries = []string{"DE"} },
		"another payment":                 func(s *shop) { s.cart.PaymentMethod = orders.OnDelivery },
		"the payment is withdrawn":        func(s *shop) { s.settings.Payments.IBAN = "" },
		"the coupon is used up":           func(s *shop) { s.coupon.MaxUses, s.coupon.Uses = 1, 1 },
		"an invoice":                      func(s *shop) { s.cart.Details.Billing.Name = "Esempio" },
		"terms":                           func(s *shop) { s.terms.Text += "." },
		"another cart":                    func(s *shop) { s.cart.ID = "other" },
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
