package cashier_test

import (
	"fmt"
	"strings"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/check"
	"semel/orders/merchant"
	"semel/orders/tax"
	"semel/store/orderdb"
)

func TestAnEditClosesTheOldPageAndTheRestIsPaid(t *testing.T) {
	s, id := cardShop(t)
	mail := s.SendMail()
	edit := func(quantity int) {
		s.API.Act(t, id, "edits", fmt.Sprintf(`{"lines": [{"sku": "MUG", "quantity": %d}], "notify_buyer": true}`, quantity))
		s.AwaitOutbox()
	}
	old, _ := s.PressPay(id)
	edit(6)
	Await(t, "the old page is closed", func() bool { return s.Stripe.Sessions()[0].Status == "expired" })
	Equal(t, "paying on the old page", s.Stripe.Pay(old).PaymentStatus, "unpaid")
	s.Notify(completed(s, s.PayByCard(id)))
	s.AwaitOutbox()

	edit(8)
	got := mail.To("buyer@example.com")
	Equal(t, "mails", len(got), 3)
	Equal(t, "the mail leads to the page", strings.Contains(got[2].Text, "Paga 20,00\u00a0€ con carta: "+s.URL+s.PagePath(id)), true)
	NewVisitor(s.URL).Open(s.PagePath(id)).WantText(t, "Pay €20.00 by card", "Total €80.00 Paid −€60.00 To pay €20.00")
	s.Notify(completed(s, s.PayByCard(id)))
	Equal(t, "pages, due and Stripe's balance", []int64{int64(len(s.Stripe.Sessions())), s.Order(id).Due(), s.Stripe.Balance()},
		[]int64{3, 0, 80_00})
	s.WantVerified()
}

func TestOnlyAWithdrawalFromAllGoodsClosesThePage(t *testing.T) {
	s, id := cardShop(t)
	order := s.Order(id)
	withdraw := func(chosen ...orders.LineQuantity) {
		Change(s, orderdb.Withdraw(orders.WithdrawalRequest{
			Withdrawal: orders.Withdrawal{Name: "Maria Rossi", OrderNumber: order.Number}, PageToken: order.PageToken, Chosen: chosen,
		}))
	}
	page, _ := s.PressPay(id)
	withdraw(orders.LineQuantity{SKU: "MUG", Quantity: 1})
	Equal(t, "the page is payable", Must(s.Store.LastCardAttempt(t.Context(), id)).Payable(), true)

	withdraw()
	Await(t, "the page is closed", func() bool { return s.Stripe.Sessions()[0].Status == "expired" })
	Equal(t, "paying on it", s.Stripe.Pay(page).PaymentStatus, "unpaid")
	Equal(t, "payments", s.Books.Count("payments"), 0)
}

func TestAnOrderWithoutEmailIsPaidByCardAndMailsNoBuyer(t *testing.T) {
	s := Serve(t)
	s.TakeCards()
	mail, draft := s.SendMail(), Draft("MUG", 1)
	draft.Customer.Email = ""
	draft.PaymentMethod = merchant.Card
	draft.Items = append(draft.Items,
		orders.Item{Name: "Engraving", Quantity: 1, UnitPrice: check.Some[int64](5_00), VATRate: check.Some[tax.Rate](22_00)})
	id := Change(s, orderdb.PlaceOrder(draft)).ID
	s.Notify(completed(s, s.PayByCard(id)))
	wantPaidOnce(t, s, id)
	s.API.Act(t, id, "shipments", "{}")
	s.AwaitOutbox()
	Equal(t, "deliveries", s.Books.Count("deliveries"), 1)
	Response{Body: mail.To(OwnerEmail)[0].HTML}.WantText(t, "1 × Engraving 5,00")
}
