package cashier_test

import (
	"net/http"
	"testing"
	"time"

	. "semel/internal/shoptest"
	"semel/internal/stripetest"
	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/integration"
	"semel/orders/wire"
	"semel/store/integrationdb"
)

func paidShop(t *testing.T) (s *Shop, orderID, paymentID string) {
	t.Helper()
	s, orderID = cardShop(t)
	session := s.PayByCard(orderID)
	s.Notify(completed(s, session))
	return s, orderID, session.Payment
}

func wantRefunded(t *testing.T, s *Shop, id string, amount int64) {
	t.Helper()
	Equal(t, "refunded, under way, and left at Stripe",
		[]int64{s.Order(id).Refunded(), s.Order(id).Refunding(), s.Stripe.Balance()}, []int64{amount, 0, 50_00 - amount})
}

func TestAResentRefundIsMadeOnceEvenIfItsNoticeComesFirst(t *testing.T) {
	s, id, _ := paidShop(t)
	s.Stripe.SetFault(stripetest.Down)
	AtOnce(10, func(int) Response { return s.API.Do("POST /orders/"+id+"/refunds", `{"amount": 1000}`, "refund") })
	WantProblem(t, s.API.Post("/orders/"+id+"/refunds", `{"amount": 4500}`), 422, "refund_exceeds_payment")

	// With no second attempt, only the notice can tell the shop.
	OK(t, s.Books.Exec(`create trigger hold after update of last_outcome on deliveries when new.last_outcome = 'unknown' and new.reached_at > 0
		and (select status from attempts order by number desc) = 0 begin update destinations set paused = true; end`))
	s.Stripe.SetFault(stripetest.LoseAnswer)
	Await(t, "the answer is lost", func() bool { return s.Books.Count(`destinations where paused`) > 0 && len(s.Stripe.Refunds()) > 0 })
	WantProblem(t, s.API.Post("/deliveries/"+s.AwaitStates("pending")[0]+"/skip", "{}"), 422, "refund_in_doubt")
	s.Stripe.SetFault(stripetest.None)
	s.Notify(stripetest.Event(s.Stripe, "refund.created", s.Stripe.Refunds()[0]))
	wantRefunded(t, s, id, 10_00)

	OK(t, s.Books.Exec(`drop trigger hold; update destinations set paused = false`))
	s.AwaitOutbox()
	wantRefunded(t, s, id, 10_00)
	Equal(t, "events", s.Events(id)[2:], []string{"order.refund_requested", "order.refunded", "order.credit_recorded"})
	WantProblem(t, s.API.Post("/orders/"+id+"/refunds", `{"amount": 4500}`), 422, "refund_exceeds_payment")
}

func TestARefundIsLookedUpBeforeItIsSentAgain(t *testing.T) {
	s, id, _ := paidShop(t)
	s.Stripe.SetFault(stripetest.StoreError)
	s.API.Act(t, id, "refunds", `{"amount": 1000}`)
	Await(t, "Stripe has made it", func() bool { return len(s.Stripe.Refunds()) > 0 })
	s.Stripe.ForgetKeys()
	s.AwaitOutbox()
	wantRefunded(t, s, id, 10_00)
}

func TestADashboardRefundIsBookedOnce(t *testing.T) {
	s, id := cardShop(t)
	s.Invoice(false)
	Decode[wire.Order](t, s.API.Do("PATCH /orders/"+id, "{"+BillingMember+"}"), http.StatusOK)
	s.API.Act(t, id, "invoice", "{}")
	session := s.PayByCard(id)
	refund := s.Stripe.RefundInDashboard(session.Payment, 7_00)
	created := stripetest.Event(s.Stripe, "refund.created", refund)
	for _, event := range []string{created, stripetest.Event(s.Stripe, "refund.updated", refund), created, completed(s, session)} {
		Equal(t, "status", s.Notify(event), http.StatusOK)
	}
	WantProblem(t, s.API.Post("/orders/"+id+"/refunds", `{"amount": 700, "reference": "`+refund.ID+`"}`), 422, "duplicate_refund")
	wantRefunded(t, s, id, 7_00)
	Equal(t, "events", s.Events(id)[3:], []string{"order.paid", "order.refunded", "order.credit_recorded", "order.credited"})

	s.Stripe.RefundInDashboard(session.Payment, 1_00)
	s.Skip(time.Hour)
	Await(t, "one without a webhook is found", func() bool { return s.Order(id).Refunded() > 7_00 })
	wantRefunded(t, s, id, 8_00)
}

func TestARefundThatFailsFreesItsAmount(t *testing.T) {
	s, id, _ := paidShop(t)
	s.Stripe.SetRefunds("pending")
	s.API.Act(t, id, "refunds", `{"amount": 5000}`)
	s.AwaitOutbox()
	Equal(t, "under way", s.Order(id).Refunding(), 50_00)
	for _, step := range []struct {
		status   string
		refunded int64
	}{{"succeeded", 50_00}, {"failed", 0}} {
		s.Skip(48 * time.Hour)
		s.Stripe.SetRefunds(step.status)
		s.Notify(stripetest.Event(s.Stripe, "refund.updated", s.Stripe.Refunds()[0]))
		wantRefunded(t, s, id, step.refunded)
	}
	Equal(t, "status", s.Order(id).PaymentStatus(), orders.Paid)
	var days []int64
	for _, row := range Must(s.Store.Takings(t.Context(), calendar.Period{})) {
		days = append(days, row.Net+row.Tax)
	}
	Equal(t, "takings, of which no day was rewritten", days, []int64{50_00, -50_00})
	Equal(t, "still owed to the buyer", s.Order(id).OwedBack(), 50_00)
}

func TestARefundThatStripeRefusesFailsInItsWords(t *testing.T) {
	s, id, payment := paidShop(t)
	s.Stripe.RefundInDashboard(payment, 45_00)
	s.API.Act(t, id, "refunds", `{"amount": 1000}`)
	s.AwaitOutbox()
	s.SetUp().Open("/admin/orders/"+id).WantText(t, "Refund failed", "greater than the unrefunded amount")
	Equal(t, "under way", s.Order(id).Refunding(), 0)
}

func TestSkippingARefundGivesItUpForGood(t *testing.T) {
	s, id, _ := paidShop(t)
	Change(s, integrationdb.SaveStripeAccount(integration.StripeAccount{SecretKey: "sk_test_wrong"}, true))
	s.API.Act(t, id, "refunds", `{"amount": 1000}`)
	delivery := s.AwaitStates("pending")[0]
	Await(t, "it is skipped between attempts", func() bool {
		return s.API.Post("/deliveries/"+delivery+"/skip", "{}").Status == http.StatusOK
	})
	wantRefunded(t, s, id, 0)
	WantProblem(t, s.API.Post("/deliveries/"+delivery+"/retry", "{}"), 422, "delivery_finished")
}

func TestAnOrderPaidInTwoWaysIsRefundedTheWayThatIsNamed(t *testing.T) {
	s, id := cardShop(t)
	s.API.Act(t, id, "payments", `{"amount": 2000}`)
	s.Notify(completed(s, s.PayByCard(id)))
	for _, body := range []string{`{"amount": 2000}`, `{"amount": 4000}`, `{"amount": 2500, "to_card": false}`} {
		WantProblem(t, s.API.Post("/orders/"+id+"/refunds", body), 422, "refund_spans_payments")
	}
	owner, path := s.SetUp(), "/admin/orders/"+id+"/refunds"
	owner.Confirm(owner.Submit(path, path, "cause", "discount", "discount", "20", "way", "hand")).WantText(t, "The refund is recorded")
	Equal(t, "at Stripe", s.Stripe.Balance(), 30_00)
	s.API.Act(t, id, "refunds", `{"amount": 3000}`)
	s.AwaitOutbox()
	wantRefunded(t, s, id, 50_00)
}
