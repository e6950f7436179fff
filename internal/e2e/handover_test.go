package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/wire"
)

func TestABuyerWhoLeftAtTheClickFindsTheOrder(t *testing.T) {
	s, a := shoptest.Demo(t), newAuditor(t)
	mail := s.SendMail()
	a.reachReview(s.URL)
	s.Gate.Arm()
	a.click(confirmButton)
	s.Gate.AwaitArrival(t)
	a.do(chromedp.Navigate("about:blank"))
	s.Gate.Open()
	Await(t, "the order is placed", func() bool { return s.Books.Count("orders") == 1 })

	for _, path := range []string{"/", "/cart"} {
		a.do(chromedp.Navigate(s.URL + path))
		a.checkOnceItSays("Your order no. 1 went through")
	}
	a.reachReview(s.URL)
	a.checkOnceItSays("You have already ordered")
	a.click(`.notice a`)
	page := a.awaitText("Thank you")

	elsewhere := newAuditor(t)
	elsewhere.visit(s.URL, "/find-order")
	elsewhere.fill("order", "1", "email", "b@example.com")
	elsewhere.click(`main button.wide`)
	elsewhere.checkOnceItSays("Check your mail")
	s.AwaitOutbox()
	Equal(t, "mails", mail.Subjects("b@example.com"), []string{"Order no. 1 is confirmed", "Order no. 1: your link"})
	Equal(t, "the page", page, s.PagePath(s.Books.Column(`select id from orders`)[0]))
	s.Books.WantOrders(1)
}

func TestThePagesOfAShopInTroubleAreAccessible(t *testing.T) {
	s, a := shoptest.Serve(t), newAuditor(t)
	earlier, erp, ledger := s.API.Place(t), NewReceiver(t, Receipt), NewLedgerServer(t)
	destination := s.API.Connect(t, erp.URL, `"events": ["order.created", "order.paid"], "created_first": true`,
		fmt.Sprintf(`"reconcile_url": %q`, ledger.URL)).ID
	cancelled, missing := s.API.Place(t), s.API.Place(t)
	s.AwaitDeliveries()
	s.API.Act(t, cancelled.ID, "cancel", "{}")
	s.API.Do("PATCH /orders/"+missing.ID, `{"customer": {"name": "Mended", "email": "b@example.com"}}`)
	source := s.API.AddSource(t, "")
	for _, amount := range []int{1000, 600} {
		source.Tell("evt", "order.paid", time.Now(), fmt.Sprintf(`{"order_id": %q, "amount": %d}`, earlier.ID, amount))
	}
	source.Tell("count", "stock.set", time.Now().Add(time.Hour), `{"sku": "MUG", "stock": 3}`)
	erp.AnswerWith(func(w http.ResponseWriter, _ Call) {
		http.Error(w, "Down for maintenance", http.StatusServiceUnavailable)
	})
	s.API.Place(t)
	Await(t, "attempts have failed", func() bool { return len(erp.Calls()) > 7 })
	ledger.Hold(wire.LedgerRow{OrderID: cancelled.ID, Document: "SO-17", Total: 1000})
	s.Skip(2 * Patience)
	s.API.Post("/findings/"+s.API.Reconcile(t, destination).Findings[1].ID+"/dismiss", "{}")
	run := s.API.Reconcile(t, destination).ID
	removed := s.API.Connect(t, erp.URL).ID
	s.API.Do("DELETE /destinations/"+removed, "")

	a.signIn(s)
	a.visit(s.URL+"/admin", "", "/stuck", "/destinations", "/destinations/"+destination, "/destinations/"+removed,
		"/deliveries/"+s.Books.Column(`select id from deliveries where attempts > 4`)[0], "/orders/"+cancelled.ID,
		"/reconciliations/"+run, "/reconciliation?state=dismissed", "/sources/"+source.ID)
}
