package api_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/wire"
)

const (
	createdAndNoted = `"events": ["order.created", "order.noted"]`
	longAgo         = `{"since": "2020-01-01T00:00:00Z"}`
)

func note(s *Shop, order wire.Order) { s.API.Post("/orders/"+order.ID+"/notes", `{"text": "x"}`) }

func received(calls []Call) (list []string) {
	for _, call := range calls {
		list = append(list, fmt.Sprint(call.Event.Sequence, " ", call.Event.Type, " ", call.Order().Customer.Name))
	}
	return list
}

func TestAReissueCarriesTheCorrectionUnderANewKeyAndKeepsItsPlace(t *testing.T) {
	s := Serve(t)
	erp, other := NewReceiver(t, Status(422)), NewReceiver(t, Receipt)
	s.API.Connect(t, erp.URL, createdAndNoted)
	s.API.Connect(t, other.URL)
	order := s.API.Place(t)
	note(s, order)
	ids := s.AwaitStates("parked", "confirmed", "pending")
	WantProblem(t, s.API.Post("/deliveries/"+ids[1]+"/reissue", "{}"), 422, "delivery_not_refused")
	s.API.Do("PATCH /orders/"+order.ID, `{"customer": {"name": "Mended", "email": "b@example.com"}}`)

	erp.AnswerWith(Receipt)
	AtOnce(5, func(int) Response { return s.API.Post("/deliveries/"+ids[0]+"/reissue", "{}") })
	s.AwaitStates("skipped", "confirmed", "skipped", "confirmed", "confirmed")
	calls := erp.Calls()
	Equal(t, "events received", received(calls), []string{"1 order.created Test Buyer", "1 order.created Mended", "2 order.noted Mended"})
	Equal(t, "who lacks the correction", s.Books.Column(`select detail from order_alerts`), []string{"ERP"})
	Equal(t, "a new id and key", calls[1].Event.ID != calls[0].Event.ID && calls[1].Key() == calls[1].Event.ID, true)
	Equal(t, "calls to the other destination", len(other.Calls()), 1)
	WantProblem(t, s.API.Post("/deliveries/"+ids[0]+"/retry", "{}"), 422, "delivery_replaced")
}

func TestSkippingAnOrderSkipsItsLaterEventsUntilItIsRetried(t *testing.T) {
	s := Serve(t)
	erp := NewReceiver(t, Status(422))
	s.API.Connect(t, erp.URL, createdAndNoted)
	order := s.API.Place(t)
	note(s, order)
	first := "/deliveries/" + s.AwaitStates("parked", "pending")[0]
	Equal(t, "the answer", Decode[wire.Delivery](t, s.API.Post(first+"/skip", "{}"), 200).State, "skipped")
	WantProblem(t, s.API.Post(first+"/skip", "{}"), 422, "delivery_finished")
	note(s, order)
	s.AwaitStates("skipped", "skipped", "skipped")
	Equal(t, "stuck", Decode[wire.Signals](t, s.API.Get("/signals"), 200).Stuck, 0)

	erp.AnswerWith(Receipt)
	s.API.Post(first+"/retry", "{}")
	s.AwaitDeliveries()
	Equal(t, "events received", received(erp.Calls()[1:]), []string{
		"1 order.created Test Buyer", "2 order.noted Test Buyer", "3 order.noted Test Buyer",
	})
}

func TestEarlierOrdersAreSentOnceAndInOrder(t *testing.T) {
	s := Serve(t)
	s.API.Place(t)
	s.Skip(time.Hour)
	order := s.API.Place(t)
	note(s, order)
	s.API.Post("/orders/"+s.API.Place(t).ID+"/cancel", "{}")
	erp := NewReceiver(t, Receipt)
	path := "/destinations/" + s.API.Connect(t, erp.URL, createdAndNoted).ID + "/backfill"
	since := fmt.Sprintf(`{"since": %q}`, order.CreatedAt.Format(time.RFC3339Nano))
	for _, want := range []int64{2, 0} {
		Equal(t, "queued", Decode[wire.Queued](t, s.API.Post(path, since), 200), wire.Queued{Deliveries: want})
	}
	s.AwaitStates("confirmed", "confirmed")
	Equal(t, "events received", received(erp.Calls()), []string{"1 order.created Test Buyer", "2 order.noted Test Buyer"})
	Equal(t, "the key", erp.Calls()[0].Key(), order.IdempotencyKey)
}

func TestRetryingAllLeavesWhatCouldBeDoubled(t *testing.T) {
	s := Serve(t)
	erp := NewReceiver(t, HangUp)
	path := "/destinations/" + s.API.Connect(t, erp.URL, `"key_retention": "0s"`).ID + "/retry"
	s.API.Place(t)
	s.AwaitStates("parked")
	erp.AnswerWith(Status(400))
	s.API.Place(t)
	s.AwaitStates("parked", "parked")
	erp.AnswerWith(Receipt)
	Equal(t, "queued from the future", Decode[wire.Queued](t, s.API.Post(path, `{"since": "2999-01-01T00:00:00Z"}`), 200), wire.Queued{})
	Equal(t, "queued", Decode[wire.Queued](t, s.API.Post(path, longAgo), 200), wire.Queued{Deliveries: 1})
	s.AwaitStates("parked", "confirmed")
	Equal(t, "signals", Decode[wire.Signals](t, s.API.Get("/signals"), 200), wire.Signals{Retries: 1, Stuck: 1})
}

func TestATestIsTriedOnceAndBothSecretsSignDuringTheOverlap(t *testing.T) {
	s := Serve(t)
	erp := NewReceiver(t, Status(503))
	old := s.API.Connect(t, erp.URL)
	path := "/destinations/" + old.ID
	WantProblem(t, s.API.Post(path+"/secret", `{"overlap": "169h"}`), 400, "invalid_request")
	rotated := Decode[wire.DestinationWithSecret](t, s.API.Post(path+"/secret", `{"overlap": "1h"}`), 200)

	s.API.Post(path+"/test", "{}")
	s.AwaitStates("skipped")
	s.Skip(time.Hour)
	s.API.Post(path+"/test", "{}")
	s.AwaitStates("skipped", "skipped")
	var verified []bool
	for _, call := range erp.Calls() {
		Equal(t, "the event", []string{call.Event.Type, call.Order().ID}, []string{"destination.test", ""})
		for _, secret := range []string{old.Secret, rotated.Secret} {
			verified = append(verified, Must(standardwebhooks.NewWebhook(secret)).Verify(call.Body, call.Header) == nil)
		}
	}
	Equal(t, "old and new, during and after", verified, []bool{true, true, false, true})
	s.API.Do("PATCH "+path, `{"paused": true}`)
	WantProblem(t, s.API.Post(path+"/test", "{}"), 422, "destination_paused")
}

func TestAReissueAfterAnAttemptThatMayHaveGotThroughIsNotSentBlindly(t *testing.T) {
	s := Serve(t)
	ledger := NewLedgerServer(t)
	var receivers []*Receiver
	for _, members := range [][]string{{createdAndNoted}, {fmt.Sprintf(`"reconcile_url": %q`, ledger.URL)}} {
		var calls atomic.Int64
		erp := NewReceiver(t, func(w http.ResponseWriter, call Call) {
			[]Reaction{Status(502), Status(422), Receipt}[min(calls.Add(1), 3)-1](w, call)
		})
		s.API.Connect(t, erp.URL, members...)
		receivers = append(receivers, erp)
	}
	order := s.API.Place(t)
	ledger.Hold(wire.LedgerRow{OrderID: order.ID, Document: "SO-1"})
	for _, id := range s.AwaitStates("parked", "parked") {
		s.API.Post("/deliveries/"+id+"/reissue", "{}")
	}
	note(s, order)
	ids := s.AwaitStates("skipped", "skipped", "parked", "confirmed", "pending")
	Equal(t, "calls", []int{len(receivers[0].Calls()), len(receivers[1].Calls())}, []int{2, 2})

	s.API.Post("/deliveries/"+ids[2]+"/arrived", "{}")
	s.AwaitStates("skipped", "skipped", "delivered", "confirmed", "confirmed")
	Equal(t, "after a person found it there", received(receivers[0].Calls()[2:]), []string{"2 order.noted Test Buyer"})
	WantProblem(t, s.API.Post("/deliveries/"+ids[2]+"/arrived", "{}"), 422, "delivery_not_parked")
}

func TestAnOrderThatArrivesAsItIsSkippedKeepsItsLaterEvents(t *testing.T) {
	s := Serve(t)
	gate := NewGate()
	gate.Arm()
	s.API.Connect(t, NewReceiver(t, func(w http.ResponseWriter, call Call) {
		gate.Pass()
		Receipt(w, call)
	}).URL, createdAndNoted)
	note(s, s.API.Place(t))
	gate.AwaitArrival(t)
	s.API.Post("/deliveries/"+s.AwaitStates("pending", "pending")[0]+"/skip", "{}")
	s.AwaitStates("skipped", "skipped")
	gate.Open()
	s.AwaitStates("confirmed", "confirmed")
}

func TestAnEarlierOrderIsFollowedByTheEventsThatWentAheadOfIt(t *testing.T) {
	s := Serve(t)
	order, erp := s.API.Place(t), NewReceiver(t, Receipt)
	destination := s.API.Connect(t, erp.URL, createdAndNoted).ID
	note(s, order)
	s.AwaitStates("confirmed")
	s.API.Post("/destinations/"+destination+"/backfill", longAgo)
	s.AwaitStates("confirmed", "confirmed")
	Equal(t, "events received", received(erp.Calls()[1:]), []string{"1 order.created Test Buyer", "2 order.noted Test Buyer"})
}
