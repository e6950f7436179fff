package shop_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/check"
)

func TestALinkSignsInOnceAndTellsAStrangerNothing(t *testing.T) {
	s := Serve(t)
	s.API.AddBar(t)
	mail := s.SendMail()
	ask := func(email string) Response {
		visitor := NewVisitor(s.URL)
		return visitor.Send("/account", visitor.Open("/account").Fill("/account", "email", email))
	}
	known, unknown := ask(BarEmail), ask("nobody@example.com")
	Equal(t, "the answers", []string{unknown.URL, unknown.Body}, []string{known.URL, known.Body})
	link := s.SignInLink(mail, BarEmail)
	Equal(t, "mails", []int{len(mail.To(BarEmail)), len(mail.To("nobody@example.com"))}, []int{1, 0})

	scanner, buyer := NewVisitor(s.URL), NewVisitor(s.URL)
	late := scanner.Open(link).Form(link)
	scanner.Open("/account").WantNoText(t, "Quadrifoglio")
	buyer.Add("MUG", 1)
	buyer.Send(link, buyer.Open(link).Form(link)).WantText(t, "Bar Quadrifoglio", "within 30 days")
	buyer.Open("/cart").WantText(t, "€8.00")
	scanner.Send(link, late).WantText(t, "was used already")

	buyer.Send("/account/sign-out", buyer.Open("/account").Form("/account/sign-out"))
	buyer.Open("/products/mug").WantNoText(t, "€8.00")
	Equal(t, "sign-ins", s.Books.Count("customer_sign_ins"), 0)

	s.Skip(time.Minute)
	link = s.SignInLink(mail, BarEmail)
	s.Skip(30 * time.Minute)
	buyer.Open(link).WantText(t, "has expired")
	Equal(t, "the log has the link", strings.Contains(s.Log(), link), false)
}

func TestOnlyACustomerWhoIsSignedInGetsTheirPricesAndGoods(t *testing.T) {
	s := Serve(t)
	keg := Product("KEG", 50_00, 5)
	keg.Published = check.Some(false)
	s.Stock(keg)
	bar := s.API.AddBar(t, `"exclusive_products": ["keg"]`)
	buyer, guest := s.SignIn(s.SendMail(), BarEmail), NewVisitor(s.URL)
	page := buyer.Open("/products/mug")
	page.WantText(t, "€8.00", "€7.00 each from 3")
	Equal(t, "its caching", page.Header.Get("Cache-Control"), "no-store")
	buyer.Open("/").WantText(t, "€50.00", "your own prices")
	for _, path := range []string{"/", "/search?q=keg", "/products/mug"} {
		guest.Open(path).WantNoText(t, "€50.00", "€8.00")
	}
	Equal(t, "the keg for a guest", guest.Open("/products/keg").Status, http.StatusNotFound)
	guest.Send("/cart/items", buyer.Open("/products/keg").Form("/cart/items"))
	Equal(t, "carts", s.Books.Count("carts"), 0)

	buyer.Add("MUG", 3)
	buyer.Add("KEG", 1)
	review := buyer.Send("/checkout", buyer.Open("/checkout").Form("/checkout"))
	review.WantText(t, "Via Po 2", "Quadrifoglio Srl", "€71.00", "Payment is due by")
	placed := buyer.Confirm(review.Form("/checkout/confirm"))
	Equal(
		t,
		"the order",
		s.Books.Column(`select total || ' ' || customer_id || ' ' || queue from orders`),
		[]string{"7100 " + bar.ID + " to_ship"},
	)

	again := placed.URL + "/again"
	for range 2 {
		buyer.Send(again, buyer.Open("/account").Form(again)).WantText(t, "€71.00")
	}
	s.API.Do("PATCH /customers/"+bar.ID, `{"email": "new@example.com"}`)
	buyer.Open("/cart").WantText(t, "€30.00")
	s.WantVerified()
}

func TestACustomersPageAsksForNoMoneyForAnOrderThatTheyWithdrewFrom(t *testing.T) {
	s := Serve(t)
	bar := s.API.AddBar(t)
	s.API.PlaceFor(t, bar.ID, 1)
	withdrawn := s.API.PlaceFor(t, bar.ID, 2)
	buyer := s.SignIn(s.SendMail(), BarEmail)
	buyer.Open("/account").WantText(t, "Still to pay in all: €24.00", "€16.00 is still to pay")
	buyer.Withdraw(s.PagePath(withdrawn.ID) + "/withdrawal")
	page := buyer.Open("/account")
	page.WantText(t, "Still to pay in all: €8.00", "€8.00 is still to pay. Payment is due", "Please pay nothing")
	page.WantNoText(t, "€16.00 is still to pay")
}
