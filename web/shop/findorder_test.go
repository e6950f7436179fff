package shop_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/legal"
	"semel/store/settingsdb"
)

func TestABuyerWhoLostTheAnswerIsLedToTheOrder(t *testing.T) {
	s := Serve(t)
	s.Stock(Product("CUP", 500, 5))
	visitor := NewVisitor(s.URL)
	page := visitor.Confirm(visitor.Review("MUG", 1)).URL
	leadsThere := func(v *Visitor, path string) bool { return strings.Contains(v.Open(path).Body, page) }
	for _, path := range []string{"/cart", "/", "/products/mug", "/find-order"} {
		visitor.Open(path).WantText(t, "Your order no. 1 went through")
		Equal(t, path+" leads the buyer, and a stranger", []bool{leadsThere(visitor, path), leadsThere(NewVisitor(s.URL), path)},
			[]bool{true, false})
	}

	visitor.Review("CUP", 1)
	Equal(t, "a review of other goods", leadsThere(visitor, "/checkout/review"), false)
	visitor.Add("MUG", 2)
	visitor.Open("/checkout/review").WantText(t, "You have already ordered some of these goods: order no. 1")
	s.Skip(24 * time.Hour)
	Equal(t, "a day later", leadsThere(visitor, "/checkout/review"), false)
}

func TestTheCartSaysNoMoreOfAnOrderThanIsTrue(t *testing.T) {
	s := Serve(t)
	visitor := NewVisitor(s.URL)
	visitor.Confirm(visitor.Review("MUG", 1))
	s.API.Act(t, s.Books.Column(`select id from orders`)[0], "cancel", "{}")
	s.Skip(48 * time.Hour)
	visitor.Open("/cart").WantText(t, "Your order no. 1", "has been cancelled")
	Equal(t, "the shop still reminds", strings.Contains(visitor.Open("/").Text(), "Your order"), false)
}

func TestFindMyOrderMailsTheLinkOnceAndTellsAStrangerNothing(t *testing.T) {
	s := Serve(t)
	NewVisitor(s.URL).Open("/find-order").WantText(t, "cannot mail you")
	order := s.API.Place(t)
	mail := s.SendMail()
	ask := func(number, email string) Response {
		visitor := NewVisitor(s.URL)
		return visitor.Send("/find-order", visitor.Open("/find-order").Fill("/find-order", "order", number, "email", email))
	}
	right := ask("Order no. 1", "Buyer@Example.com")
	for name, other := range map[string]Response{
		"again": ask("1", "buyer@example.com"), "another email": ask("1", "other@example.com"), "no such order": ask("2", "buyer@example.com"),
	} {
		Equal(t, name, []string{other.URL, other.Body}, []string{right.URL, right.Body})
	}
	Equal(t, "a malformed number", ask("one", "buyer@example.com").Status, http.StatusBadRequest)
	s.AwaitOutbox()
	mails := mail.To("buyer@example.com")
	Equal(t, "mails to the buyer, and to the other", []int{len(mails), len(mail.To("other@example.com"))}, []int{1, 0})
	Equal(t, "it has the link", strings.Contains(mails[0].Text, s.PagePath(order.ID)), true)
	s.WantVerified()
}

func TestTheWithdrawalPageIsAcceptedOnlyAsItWasReviewed(t *testing.T) {
	s := Serve(t)
	mail, visitor := s.SendMail(), NewVisitor(s.URL)
	write := func(text string) {
		Change(s, settingsdb.SaveLegalPage(legal.Page{Name: legal.WithdrawalPage, Language: "en", Text: text}))
	}
	review := visitor.Review("MUG", 1)
	write("Thirty days")
	fresh := visitor.Confirm(review)
	fresh.WantText(t, "Nothing has been ordered")
	s.Books.WantOrders(0)

	mail.Refuse(451)
	visitor.Confirm(fresh.Form("/checkout/confirm"))
	write("Fourteen days")
	mail.Refuse(0)
	s.AwaitOutbox()
	Equal(t, "the confirmation has what was accepted", strings.Contains(mail.To("buyer@example.com")[0].Text, "Thirty days"), true)
}
