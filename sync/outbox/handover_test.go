package outbox

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/orders/party"
	"semel/store"
	"semel/store/integrationdb"
	"semel/store/orderdb"
)

func hearing(events ...orders.EventType) integration.DestinationEdit {
	return integration.DestinationEdit{Events: check.Some(append(events, orders.OrderCreated))}.WithSafeguards()
}

// act does something to the order that has a number.
func (w *world) act(number int, actions ...orders.Action) {
	for _, action := range actions {
		must(w, orderdb.Act(w.books.Column(`select id from orders where number = ?`, number)[0], action))
	}
}

func (w *world) alerts() []string {
	return w.books.Column(`select order_number || ' ' || kind from order_alerts where kind like '%sent' order by 1`)
}

// heard spells the calls from one on, as in "3 paid".
func heard(erp *Receiver, from int) (list []string) {
	for _, call := range erp.Calls()[from:] {
		list = append(list, fmt.Sprint(call.Order().Number, " ", call.Event.Type[len("order."):]))
	}
	return list
}

var (
	pay        = orders.RecordPayment{Amount: 490}
	correction = orders.Correction{Customer: check.Some(party.Customer{Name: "Mended", Email: "buyer@example.com"})}
)

func TestACancelledOrderIsWithheldUntilItIsReopened(t *testing.T) {
	w := setup(t)
	erp := w.connect(Status(http.StatusServiceUnavailable), hearing(orders.OrderPaid, orders.OrderCancelled, orders.OrderNoted))
	w.sell(1)
	w.after(0)
	w.act(1, pay, orders.Cancel{}, orders.AddNote{Text: "Called"})
	erp.AnswerWith(Receipt)
	w.after(time.Hour)
	Equal(t, "while it is cancelled", heard(erp, 1), nil)

	w.act(1, orders.Reopen{})
	w.after(0)
	Equal(t, "once it is reopened", heard(erp, 1), []string{"1 created", "1 paid", "1 noted"})
	w.act(1, orders.Cancel{})
	w.after(0)
	Equal(t, "cancelled again", heard(erp, 4), []string{"1 cancelled"})
	Equal(t, "alerts", w.alerts(), nil)
}

func TestAReopeningSendsAWithheldOrderAsItWasAndSaysSo(t *testing.T) {
	w := setup(t)
	w.connect(Receipt, hearing())
	w.sell(1)
	w.act(1, correction, orders.Cancel{})
	Equal(t, "while it is cancelled", w.alerts(), nil)
	w.act(1, orders.Reopen{})
	Equal(t, "once it is reopened", w.alerts(), []string{"1 correction_unsent"})
}

func TestACancellationDuringAnAttemptWaitsForItsOutcome(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		answer Reaction
		state  integration.DeliveryState
		alerts []string
	}{
		"it did nothing":    {Status(http.StatusServiceUnavailable), integration.Skipped, nil},
		"it may have acted": {HangUp, integration.Confirmed, []string{"1 cancellation_unsent"}},
		"it took the order": {Receipt, integration.Confirmed, []string{"1 cancellation_unsent"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := setup(t)
			erp := w.connect(func(answer http.ResponseWriter, call Call) {
				w.act(1, orders.Cancel{})
				Equal(t, "alerts meanwhile", w.alerts(), nil)
				c.answer(answer, call)
			}, hearing())
			w.sell(1)
			w.after(0)
			erp.AnswerWith(Receipt)
			w.after(time.Hour)
			Equal(t, "state", w.delivery().State, c.state)
			Equal(t, "alerts", w.alerts(), c.alerts)
			Equal(t, "how often the owner was told", w.books.Count(`events where type = 'order.alert_raised'`), int64(len(c.alerts)))
		})
	}
}

func TestEarlierOrdersGoOldestFirstWithTheirEventsBehindThemOnce(t *testing.T) {
	w := setup(t)
	w.sell(20)
	erp := w.connect(func(answer http.ResponseWriter, call Call) {
		Equal(t, "calls at once", w.books.Count(`attempts where outcome = ''`), 1)
		if call.Order().Number == 5 {
			answer.WriteHeader(http.StatusInternalServerError)
		}
	}, hearing(orders.OrderPaid, orders.OrderCancelled))
	w.act(3, pay)
	w.act(7, orders.Cancel{})
	w.act(9, correction)
	w.after(time.Hour)
	Equal(t, "before they are sent", heard(erp, 0), nil)
	Equal(t, "events that wait visibly", Must(w.store.Backlogs(t.Context()))["erp"].AwaitingOrder, 2)

	Equal(t, "queued", must(w, integrationdb.Backfill("erp", time.Time{})).Deliveries, 19)
	w.after(0)
	want := []string{"1 created", "2 created", "3 created", "3 paid", "4 created", "5 created", "6 created"}
	for number := 8; number <= 20; number++ {
		want = append(want, fmt.Sprint(number, " created"))
	}
	Equal(t, "calls", heard(erp, 0), want)
	Equal(t, "what is still pending", w.books.Column(`select order_number from deliveries where state = 'pending'`), []string{"5"})
	Equal(t, "alerts", w.alerts(), []string{"9 correction_unsent"})
	Equal(t, "queued by a second call", must(w, integrationdb.Backfill("erp", time.Time{})).Deliveries, 0)

	w.act(7, orders.Reopen{})
	w.after(0)
	Equal(t, "the cancelled one, once it is reopened", heard(erp, len(want)), []string{"7 created"})
}

func TestTheEventsOfEarlierOrdersGoOnceTheReceiverIsSaidToHaveThem(t *testing.T) {
	w := setup(t)
	w.sell(2)
	erp := w.connect(Receipt, hearing(orders.OrderPaid))
	w.act(1, pay)
	w.sell(1)
	w.after(0)
	must(w, integrationdb.EditDestination("erp", integration.DestinationEdit{HasEarlierOrders: check.Some(true)}))
	w.after(0)
	Equal(t, "calls", heard(erp, 0), []string{"3 created", "1 paid"})
	w.act(2, orders.Cancel{})
	Equal(t, "alerts", w.alerts(), []string{"2 cancellation_unsent"})
}

func TestRemovingADestinationDuringAnAttemptLeavesNothingWaiting(t *testing.T) {
	w := setup(t)
	erp := w.connect(func(answer http.ResponseWriter, call Call) {
		must(w, integrationdb.SkipDelivery(w.deliveryOf(orders.OrderCreated)))
		must(w, integrationdb.RemoveDestination("erp"))
		Receipt(answer, call)
	}, hearing(orders.OrderPaid))
	w.sell(1)
	w.act(1, pay)
	w.after(0)
	w.sell(1)
	w.after(time.Hour)
	Equal(t, "calls", heard(erp, 0), []string{"1 created"})
	Equal(t, "deliveries", w.books.Column(`select state || ' ' || skip_reason from deliveries order by number`),
		[]string{"confirmed ", "skipped "})
}

func (w *world) deliveryOf(event orders.EventType) string {
	return w.books.Column(`select d.id from deliveries d join events e on e.number = event_number where type = ? order by d.number`, event)[0]
}

func TestSteppingInNeverLeavesADestinationWrongWithoutAnAlert(t *testing.T) {
	t.Parallel()
	skip := func(w *world, event orders.EventType) { must(w, integrationdb.SkipDelivery(w.deliveryOf(event))) }
	retry := func(w *world, event orders.EventType) { must(w, integrationdb.RetryDelivery(w.deliveryOf(event))) }
	for name, c := range map[string]struct {
		hears []orders.EventType
		steps func(*world)
		alert []string
	}{
		"a skipped order is corrected, and retried": {nil, func(w *world) {
			skip(w, orders.OrderCreated)
			w.act(1, correction)
			retry(w, orders.OrderCreated)
		}, []string{"1 correction_unsent"}},
		"a cancellation is skipped": {[]orders.EventType{orders.OrderCancelled}, func(w *world) {
			w.after(0)
			w.act(1, orders.Cancel{})
			skip(w, orders.OrderCancelled)
		}, []string{"1 cancellation_unsent"}},
		"and retried": {[]orders.EventType{orders.OrderCancelled}, func(w *world) {
			w.after(0)
			w.act(1, orders.Cancel{})
			skip(w, orders.OrderCancelled)
			retry(w, orders.OrderCancelled)
		}, nil},
		"an old event follows the correction": {[]orders.EventType{orders.OrderPaid, orders.OrderUpdated}, func(w *world) {
			w.act(1, pay, correction)
			w.after(0)
			retry(w, orders.OrderPaid)
		}, []string{"1 correction_unsent"}},
		"the destination is removed": {nil, func(w *world) {
			w.act(1, correction)
			must(w, integrationdb.RemoveDestination("erp"))
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := setup(t)
			w.connect(Receipt, hearing(c.hears...))
			w.sell(1)
			c.steps(w)
			Equal(t, "alerts", w.alerts(), c.alert)
		})
	}
}

func TestWhatACancellationHasWithheldIsNotRetried(t *testing.T) {
	w := setup(t)
	w.connect(Receipt, hearing(orders.OrderCancelled))
	w.sell(1)
	refusal := func(event orders.EventType) check.Code {
		_, err := store.Apply(t.Context(), w.store, integrationdb.RetryDelivery(w.deliveryOf(event)))
		return CodeOf(err)
	}
	w.act(1, orders.Cancel{})
	Equal(t, "the order", refusal(orders.OrderCreated), check.DeliveryWithheld)
	w.act(1, orders.Reopen{})
	Equal(t, "the cancellation that was undone", refusal(orders.OrderCancelled), check.DeliveryWithheld)
}

func TestEarlierOrdersAreSentAsTheyStandAndLetANewOnePass(t *testing.T) {
	w := setup(t)
	w.sell(4)
	w.act(1, orders.Cancel{}, orders.Reopen{})
	w.act(2, orders.Cancel{})
	erp := w.connect(Receipt, hearing(orders.OrderCancelled, orders.OrderPaid))
	must(w, integrationdb.EditDestination("erp", integration.DestinationEdit{Concurrency: check.Some[int64](1)}))
	w.act(3, pay)
	OK(t, w.books.Exec(`update orders set erasure = 'wanted' where number = 3`))
	must(w, integrationdb.Backfill("erp", time.Time{}))
	w.sell(1)
	w.after(0)
	w.act(2, orders.Reopen{})
	w.after(0)
	Equal(t, "calls", heard(erp, 0), []string{"5 created", "1 created", "4 created", "2 created"})
	Equal(t, "unfinished", w.books.Count(`deliveries where state = 'pending'`), 0)
}

func TestSayingThatItHasTheEarlierOrdersCatchesUpOnTheirChanges(t *testing.T) {
	w := setup(t)
	w.sell(3)
	w.clock.Advance(time.Hour)
	erp := w.connect(Receipt, hearing(orders.OrderPaid))
	w.act(1, orders.Cancel{})
	w.act(2, correction)
	w.act(3, pay)
	must(w, integrationdb.EditDestination("erp", integration.DestinationEdit{HasEarlierOrders: check.Some(true)}))
	Equal(t, "alerts", w.alerts(), []string{"1 cancellation_unsent", "2 correction_unsent"})
	w.after(0)
	must(w, integrationdb.Backfill("erp", time.Time{}))
	w.after(0)
	Equal(t, "no event goes twice", heard(erp, 0), []string{"3 paid", "2 created", "3 created"})
}
