package cashier_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	. "semel/internal/shoptest"
	"semel/internal/stripetest"
	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/integration"
	"semel/store/integrationdb"
	"semel/store/orderdb"
)

const byCard = `"payment_method": "card"`

// cardShop has an order of 50.00 that waits for its card.
func cardShop(t *testing.T) (*Shop, string) {
	t.Helper()
	s := Serve(t)
	s.TakeCards()
	return s, s.API.PlaceWith(t, 5, byCard).ID
}

func completed(s *Shop, session stripetest.Session) string {
	return stripetest.Event(s.Stripe, "checkout.session.completed", session)
}

func wantPaidOnce(t *testing.T, s *Shop, id string) {
	t.Helper()
	Equal(t, "events", s.Events(id), []string{"order.created", "order.paid"})
	Equal(t, "paid", s.Order(id).Paid(), s.Order(id).Total)
}

func TestTenPressesOpenOnePage(t *testing.T) {
	s, id := cardShop(t)
	pages := AtOnce(10, func(int) string {
		page, _ := s.PressPay(id)
		return page
	})
	Equal(t, "pages that buyers were sent to", slices.Compact(pages), []string{"cs_000000"})
	Equal(t, "pages at Stripe", len(s.Stripe.Sessions()), 1)
	Equal(t, "its amount", s.Stripe.Sessions()[0].Amount, 50_00)

	NewVisitor(s.URL).Open(s.PagePath(id)+"/back").WantText(t, "Pay €50.00 by card")
	Equal(t, "paid by merely coming back", s.Order(id).Paid(), 0)
}

func TestALostAnswerIsAskedForAgainUnderTheSameKey(t *testing.T) {
	s, id := cardShop(t)
	s.Stripe.SetFault(stripetest.LoseAnswer)
	_, page := s.PressPay(id)
	page.WantText(t, "Your order stands", "Pay €50.00 by card")
	s.Restart()
	s.Skip(5 * time.Minute)
	s.Stripe.SetFault(stripetest.None)

	s.Notify(completed(s, s.PayByCard(id)))
	wantPaidOnce(t, s, id)
	Equal(t, "keys", slices.Compact(s.Stripe.Keys()), s.Books.Column(`select id from card_attempts`))
	Equal(t, "pages, and money", []int64{int64(len(s.Stripe.Sessions())), s.Stripe.Balance()}, []int64{1, 50_00})
}

func TestANewPageOpensOnlyOnceTheOldOneIsKnownToBeClosed(t *testing.T) {
	s, id := cardShop(t)
	first, _ := s.PressPay(id)
	s.Stripe.SetFault(stripetest.Down)
	s.Skip(2 * time.Hour)
	s.PressPay(id)
	Equal(t, "attempts while Stripe cannot say", s.Books.Count("card_attempts"), 1)

	s.Stripe.SetFault(stripetest.None)
	s.Notify(completed(s, s.PayByCard(id)))
	Equal(t, "the first page", s.Stripe.Pay(first).Status, "expired")
	wantPaidOnce(t, s, id)
}

func TestAnErrorThatStripeRepeatsEndsItsAttempt(t *testing.T) {
	s, id := cardShop(t)
	s.Stripe.SetFault(stripetest.StoreError)
	s.PressPay(id)
	s.Stripe.SetFault(stripetest.None)
	s.Notify(completed(s, s.PayByCard(id)))
	Equal(t, "attempts", s.Books.Column(`select state from card_attempts order by number`), []string{"closed", "paid"})
	wantPaidOnce(t, s, id)
}

func TestAPageThatABuyerKnowsIsNotGivenUpOnAnOlderWord(t *testing.T) {
	s, id := cardShop(t)
	s.PressPay(id)
	attemptID := s.Books.Column(`select id from card_attempts`)[0]
	attempt := Change(s, orderdb.NoteCardReport(attemptID, orders.CardReport{State: orders.CardClosed}))
	Equal(t, "payable", attempt.Payable(), true)
}

func TestTheWebhookAndTheReturnMakeOnePaymentAndOneMail(t *testing.T) {
	s := Serve(t)
	s.TakeCards()
	s.Stock(Product("MUG", 10_00, 1000))
	mail := s.SendMail()
	const together = 100
	for round := range together + 2 {
		id := s.API.PlaceWith(t, 1, byCard).ID
		session, back := s.PayByCard(id), s.PagePath(id)+"/back"
		AtOnce(2, func(who int) bool {
			if who == 0 && round != together {
				Equal(t, "the webhook's status", s.Notify(completed(s, session)), http.StatusOK)
			} else if who == 1 && round != together+1 {
				NewVisitor(s.URL).Open(back).WantText(t, "Paid in full")
			}
			return true
		})
		wantPaidOnce(t, s, id)
	}
	s.AwaitOutbox()
	Equal(t, "confirmations and receipts", len(mail.To("buyer@example.com")), 2*(together+2))
}

func TestNoLateWordUndoesAPayment(t *testing.T) {
	s := Serve(t)
	s.TakeCards()
	for _, order := range [][]int{{0, 1, 0, 1}, {1, 0, 1, 0}} {
		id := s.API.PlaceWith(t, 1, byCard).ID
		paid := s.PayByCard(id)
		failed := paid
		failed.PaymentStatus = "unpaid"
		events := []string{completed(s, paid), stripetest.Event(s.Stripe, "checkout.session.async_payment_failed", failed)}
		for _, i := range order {
			Equal(t, "status", s.Notify(events[i]), http.StatusOK)
		}
		wantPaidOnce(t, s, id)
	}
}

func TestOnlyStripesOwnWordMarksAnOrderPaid(t *testing.T) {
	s, id := cardShop(t)
	s.PressPay(id)
	claimed := s.Stripe.Sessions()[0]
	claimed.PaymentStatus = "paid"
	claimed.Payment = "pi_made_up"
	Equal(t, "a signed event that the query does not bear out", s.Notify(completed(s, claimed)), http.StatusOK)

	event := completed(s, s.Stripe.Pay(claimed.ID))
	statuses := []int{
		s.NotifyAs("whsec_other", time.Now(), event),
		s.NotifyAs("", time.Now(), event),
		s.NotifyAs(stripetest.WebhookSecret, time.Now().Add(-time.Hour), event),
	}
	s.Stripe.SetFault(stripetest.Down)
	Equal(t, "statuses", append(statuses, s.Notify(event)), []int{401, 401, 401, 503})
	Equal(t, "paid", s.Order(id).Paid(), 0)

	s.Stripe.SetFault(stripetest.None)
	s.Notify(event)
	wantPaidOnce(t, s, id)
}

func TestAShopWithoutStripeTakesNoWebhook(t *testing.T) {
	s := Serve(t)
	Equal(t, "status", s.NotifyAs("", time.Now(), completed(s, stripetest.Session{})), http.StatusUnauthorized)
}

func TestAHoldEndsOnlyAfterStripeWasAsked(t *testing.T) {
	s, paid := cardShop(t)
	left, transfer := s.API.PlaceWith(t, 2, byCard).ID, s.API.PlaceWith(t, 1, `"payment_method": "bank_transfer"`).ID
	untouched := s.API.PlaceWith(t, 1, byCard).ID
	s.PayByCard(paid)
	s.PressPay(left)
	s.Stripe.SetFault(stripetest.Down)
	s.Skip(25 * time.Hour)
	Await(t, "the order without an attempt is cancelled", func() bool { return s.Order(untouched).Status == orders.Cancelled })
	Equal(t, "stock while Stripe is down", s.Books.Stock("MUG"), 2)

	s.Stripe.SetFault(stripetest.None)
	s.Skip(orders.CardCheckEvery)
	Await(t, "the abandoned order is cancelled", func() bool { return s.Order(left).Status == orders.Cancelled })
	wantPaidOnce(t, s, paid)
	Equal(t, "stock", s.Books.Stock("MUG"), 4)

	s.Skip(6 * 24 * time.Hour)
	Await(t, "the transfer's hold ends", func() bool { return s.Order(transfer).Status == orders.Cancelled })
	Equal(t, "stock in the end", s.Books.Stock("MUG"), 5)
}

func TestCancellingClosesThePageAndLateMoneyIsFlagged(t *testing.T) {
	s, late := cardShop(t)
	open := s.API.PlaceWith(t, 1, byCard).ID
	s.PayByCard(late)
	s.PressPay(open)
	s.API.Act(t, late, "cancel", "{}")
	s.API.Act(t, open, "cancel", "{}")
	Await(t, "both attempts have ended", func() bool { return s.Books.Count(`card_attempts where state = 'live'`) == 0 })
	Equal(t, "the page that was open", s.Stripe.Sessions()[1].Status, "expired")
	Equal(t, "events", s.Events(late), []string{"order.created", "order.cancelled", "order.overpaid"})
	s.SetUp().Open("/admin/orders/"+late).WantText(t, "cancelled, and you have €50.00 of the buyer’s money")
}

func TestAnOrderOfNothingNeedsNoPayment(t *testing.T) {
	s := Serve(t)
	s.TakeCards()
	s.Stock(Product("MUG", 0, 10))
	id := s.API.PlaceWith(t, 1, byCard).ID
	_, page := s.PressPay(id)
	page.WantText(t, "Paid in full")
	s.API.Act(t, id, "shipments", "{}")
	Equal(t, "status", s.Order(id).Status, orders.Completed)
	Equal(t, "calls to Stripe", s.Stripe.Keys(), nil)
}

func TestReconciliationComparesPaymentsAndRefunds(t *testing.T) {
	s, id := cardShop(t)
	session := s.PayByCard(id)
	s.Notify(completed(s, session))
	for range 4 {
		s.Notify(completed(s, s.PayByCard(s.API.PlaceWith(t, 1, byCard).ID)))
	}
	compare := func() (kinds []string) {
		s.Skip(time.Millisecond)
		run := s.API.Reconcile(t, integration.Stripe.ServiceID())
		Equal(t, "documents", run.Documents, 5)
		for _, finding := range run.Findings {
			kinds = append(kinds, finding.Kind+" "+finding.OrderID)
		}
		return kinds
	}
	Equal(t, "at first", compare(), nil)
	refund := s.Stripe.RefundInDashboard(session.Payment, 7_00)
	Equal(t, "with a refund that the shop has not heard of", compare(), []string{"mismatch " + id})
	s.SetUp().Open("/admin/reconciliation").WantText(t, "net of refunds", "€43.00")
	s.Notify(stripetest.Event(s.Stripe, "refund.created", refund))
	Equal(t, "once it has", compare(), nil)
	Equal(t, "findings", s.Books.Count(`findings where state = 'open'`), 0)
}

func TestTheOwnerIsToldOfAPaymentThatStripeWillNotSpeakOf(t *testing.T) {
	s, id := cardShop(t)
	mail := s.SendMail()
	s.PayByCard(id)
	Change(s, integrationdb.SaveStripeAccount(integration.StripeAccount{SecretKey: "sk_test_revoked"}, true))
	s.Skip(2 * time.Hour)
	s.PressPay(id)
	OK(t, s.Store.RaiseAlerts(t.Context()))
	s.AwaitOutbox()
	Equal(t, "alerts", mail.Subjects(OwnerEmail), []string{"Qualcosa è bloccato: Stripe"})
	s.SetUp().Open("/admin/stuck").WantText(t, "Invalid API Key")
}
