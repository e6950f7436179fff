package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/wire"
)

func TestACancelledOrderThatTheERPStillHoldsIsAFindingUntilItIsGone(t *testing.T) {
	b := sellToERP(t, 2)
	cancelled := Decode[wire.Order](t, b.API.Post("/orders/"+b.rows[0].OrderID+"/cancel", "{}"), 200)
	Equal(t, "alerts", cancelled.Alerts, []wire.Alert{{Kind: "cancellation_unsent", Detail: "ERP"}})
	b.ledger.Hold(b.rows...)
	Equal(t, "findings", differences(b.API.Reconcile(t, b.destination).Findings), []string{"cancelled 1"})
	b.ledger.Hold(b.rows[1])
	Equal(t, "agreed", b.API.Reconcile(t, b.destination).Agreed, 1)
	Equal(t, "open", b.open(t), nil)
}

func TestARunCountsWhatItCannotVouchForAndADismissalCanBeUndone(t *testing.T) {
	b := sellToERP(t, 8)
	b.erp.AnswerWith(Status(422))
	b.API.Place(t)
	b.API.Place(t)
	Await(t, "both are refused", func() bool { return b.Books.Count(`deliveries where state = 'parked'`) == 2 })
	b.API.Post("/deliveries/"+b.Books.Column(`select id from deliveries where order_number = 10`)[0]+"/skip", "{}")
	b.API.Do("PATCH /orders/"+b.rows[1].OrderID, `{"customer": {"name": "Mended", "email": "b@example.com"}}`)
	b.ledger.Hold(b.rows[1:]...)
	finding := "/findings/" + b.API.Reconcile(t, b.destination).Findings[0].ID
	WantProblem(t, b.API.Post(finding+"/reopen", "{}"), 422, "finding_not_dismissed")
	b.API.Post(finding+"/dismiss", "{}")

	run := b.API.Reconcile(t, b.destination)
	Equal(t, "documents, agreed and differences", []int64{run.Documents, run.Agreed, run.Differences}, []int64{7, 6, 0})
	Equal(t, "left out", run.LeftOut, wire.LeftOut{Parked: 1, Skipped: 1, Corrected: 1, Dismissed: 1})
	Equal(t, "undone", Decode[wire.Finding](t, b.API.Post(finding+"/reopen", "{}"), 200).State, "open")
	Equal(t, "open", b.open(t), []string{"missing 1"})
}

func TestARemovedDestinationIsGoneButForItsHistory(t *testing.T) {
	b := sellToERP(t, 1)
	path := "/destinations/" + b.destination
	b.API.AddSource(t, b.destination)
	b.ledger.Hold()
	finding := b.API.Reconcile(t, b.destination).Findings[0].ID
	b.API.Do("PATCH "+path, `{"paused": true, "skip_cancelled": true}`)
	waiting, withheld := b.API.Place(t), b.API.Place(t)
	b.API.Act(t, withheld.ID, "cancel", "{}")

	Equal(t, "status", b.API.Do("DELETE "+path, "", "remove").Status, 204)
	Equal(t, "its repeat", b.API.Do("DELETE "+path, "", "remove").Replayed(), true)
	b.API.Act(t, withheld.ID, "reopen", "{}")
	b.API.Place(t)
	b.Skip(StuckAfter)
	ids := b.AwaitStates("confirmed", "skipped", "skipped")
	for call, body := range map[string]string{"GET " + path: "", "DELETE " + path: "", "PATCH " + path: "{}", "POST " + path + "/test": "{}"} {
		WantProblem(t, b.API.Do(call, body, call), 404, "not_found")
	}
	WantProblem(t, b.API.Post("/deliveries/"+ids[1]+"/retry", "{}"), 422, "destination_removed")
	WantProblem(t, b.API.Post("/findings/"+finding+"/reopen", "{}"), 422, "destination_removed")
	history := Decode[wire.List[wire.Delivery]](t, b.API.Get("/deliveries?order_id="+waiting.ID), 200).Data
	Equal(t, "why it was skipped", *history[0].SkipReason, "removed")
	Equal(t, "destinations", len(Decode[wire.List[wire.Destination]](t, b.API.Get("/destinations"), 200).Data), 0)
	Equal(t, "stuck", Decode[wire.Signals](t, b.API.Get("/signals"), 200).Stuck, 0)
	Equal(t, "open findings", b.open(t), nil)
	Equal(t, "its source's destination", Decode[wire.List[wire.Source]](t, b.API.Get("/sources"), 200).Data[0].DestinationID, nil)
	Equal(t, "secrets", b.Books.Column(`select secret || old_secrets || headers from destinations`), []string{"[]null"})
	Equal(t, "calls", len(b.erp.Calls()), 1)
	b.WantVerified()
}

func TestASecondRotationKeepsTheFirstOverlap(t *testing.T) {
	s := Serve(t)
	erp := NewReceiver(t, Receipt)
	destination, source := s.API.Connect(t, erp.URL), s.API.AddSource(t, "")
	for range 2 {
		s.API.Post("/destinations/"+destination.ID+"/secret", "{}")
		s.API.Post("/sources/"+source.ID+"/secret", "{}")
	}
	s.API.Place(t)
	s.AwaitDeliveries()
	Equal(t, "signatures", len(strings.Fields(erp.Calls()[0].Header.Get("Webhook-Signature"))), 3)
	Equal(t, "the source's first secret", source.Tell("e", "stock.set", time.Now(), `{"sku": "MUG", "stock": 1}`).Status, 200)
}

func TestAStockCountFromTheFutureIsRefusedAndOutranksNothing(t *testing.T) {
	s := Serve(t)
	source, future := s.API.AddSource(t, ""), time.Date(2062, time.March, 1, 0, 0, 0, 0, time.UTC)
	WantProblem(t, source.Tell("a", "stock.set", future, `{"sku": "MUG", "stock": 1}`), 422, "timestamp_in_future")
	Equal(t, "stock", s.Books.Stock("MUG"), 10)
	OK(t, s.Books.Exec(fmt.Sprint(`update variants set counted_at = `, future.UnixMicro()))) // Format 1 accepted it.
	source.Tell("b", "stock.set", time.Now(), `{"sku": "MUG", "stock": 7}`)
	Equal(t, "after a real count", s.Books.Stock("MUG"), 7)
}

func TestASourcesLogKeepsOtherDataUnderAKnownID(t *testing.T) {
	s := Serve(t)
	source, order := s.API.AddSource(t, ""), s.API.Place(t)
	for _, amount := range []int{400, 400, 600, 600} {
		s.Skip(time.Second)
		source.Tell("evt", "order.paid", time.Now(), fmt.Sprintf(`{"order_id": %q, "amount": %d}`, order.ID, amount))
	}
	s.Restart()
	Equal(t, "the log", hookLogOf(t, s, source), []string{"rejected 1 idempotency_key_reused", "applied 1"})
	log := Decode[wire.List[wire.Arrival]](t, s.API.Get("/sources/"+source.ID+"/events"), 200).Data
	Equal(t, "amounts", []int64{*log[0].Amount, *log[1].Amount}, []int64{600, 400})
	Equal(t, "orders", []string{*log[0].OrderID, *log[1].OrderID}, []string{order.ID, order.ID})
}
