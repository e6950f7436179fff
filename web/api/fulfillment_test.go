package api_test

import (
	"fmt"
	"strings"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/wire"
)

func TestEveryStepFromEveryStateIsTakenOrRefusedWithItsReason(t *testing.T) {
	s := Serve(t)
	s.Stock(Product("MUG", 10_00, 100))
	steps := map[string]func(path string) Response{
		"pay":     func(p string) Response { return s.API.Post(p+"/payments", `{"amount": 1000}`) },
		"ship":    func(p string) Response { return s.API.Post(p+"/shipments", `{}`) },
		"deliver": func(p string) Response { return s.API.Post(p+"/delivered", `{}`) },
		"cancel":  func(p string) Response { return s.API.Post(p+"/cancel", `{}`) },
		"correct": func(p string) Response {
			return s.API.Do("PATCH "+p, `{"customer": {"name": "B", "email": "b@example.com"}}`)
		},
	}
	for story, want := range map[string]string{
		"pay": "open paid unfulfilled", "ship": "open unpaid shipped", "correct": "open unpaid unfulfilled",
		"pay ship": "completed paid shipped", "ship deliver pay": "completed paid delivered",
		"pay cancel": "cancelled paid unfulfilled", "cancel pay": "cancelled paid unfulfilled",
		"pay pay": "payment_exceeds_total",
		"deliver": "not_shipped", "cancel deliver": "not_shipped", "ship deliver deliver": "already_delivered",
		"ship ship": "already_shipped", "ship cancel": "already_shipped",
		"ship correct": "already_shipped", "ship deliver cancel": "already_shipped",
		"cancel cancel": "already_cancelled", "cancel ship": "already_cancelled", "cancel correct": "already_cancelled",
	} {
		path, events := "/orders/"+s.API.Place(t).ID, 1
		var last Response
		for step := range strings.FieldsSeq(story) {
			last = steps[step](path)
			if last.Status < 300 {
				events++
			}
		}
		if strings.Contains(want, " ") {
			order := Decode[wire.Order](t, s.API.Get(path), 200)
			Equal(t, story, fmt.Sprint(order.Status, " ", order.PaymentStatus, " ", order.FulfillmentStatus), want)
		} else {
			WantProblem(t, last, 422, want)
		}
		Equal(t, story+": events", len(Decode[wire.List[wire.Entry]](t, s.API.Get(path+"/events"), 200).Data), events)
	}
	Equal(t, "stock", s.Books.Stock("MUG"), 100-s.Books.Count(`orders where status != 'cancelled'`))
	Equal(t, "completed orders", len(Decode[wire.List[wire.Order]](t, s.API.Get("/orders?status=completed"), 200).Data), 2)
}

func TestAReferenceMakesOnePaymentWhateverTheKey(t *testing.T) {
	s := Serve(t)
	erp := NewReceiver(t, Receipt)
	s.API.Connect(t, erp.URL, `"events": ["order.paid"]`)
	path := "/orders/" + s.API.Place(t).ID
	var paymentIDs []string
	for _, answer := range AtOnce(10, func(int) Response { return s.API.Post(path+"/payments", `{"amount": 1000, "reference": "CRO-1"}`) }) {
		if answer.Status == 201 {
			paymentIDs = append(paymentIDs, Decode[wire.Payment](t, answer, 201).ID)
		} else {
			problem := WantProblem(t, answer, 422, "duplicate_payment")
			Equal(t, "the existing one", []string{problem.PaymentID}, s.Books.Column(`select id from payments`))
		}
	}
	Equal(t, "payments", s.Books.Column(`select id from payments`), paymentIDs)
	s.AwaitStates("confirmed")
	Equal(t, "the event's payment", erp.Calls()[0].Event.Data.Payment.Amount, 1000)
	Equal(t, "signals", Decode[wire.Signals](t, s.API.Get("/signals"), 200), wire.Signals{DuplicatesBlocked: 9})
	latest := Decode[wire.List[wire.Entry]](t, s.API.Get(path+"/events?limit=1"), 200).Data[0]
	Equal(t, "who acted", latest.Actor, wire.Actor{Kind: "client", Name: new("test")})
}

func TestCancellingReturnsOnlyWhatWasTaken(t *testing.T) {
	s := Serve(t)
	s.API.Do("PATCH /variants/MUG", `{"stock": null}`)
	untracked := s.API.Place(t)
	s.API.Do("PATCH /variants/MUG", `{"stock": 5}`)
	tracked := Decode[wire.Order](t, s.API.Do("POST /orders", OrderBody("MUG", 3), "k"), 201)
	AtOnce(10, func(i int) Response {
		return s.API.Post("/orders/"+[]wire.Order{untracked, tracked}[i%2].ID+"/cancel", "{}")
	})
	Equal(t, "stock", s.Books.Stock("MUG"), 5)
	Equal(t, "events", s.Books.Count(`events where type = ?`, orders.OrderCancelled), 2)
}

func TestBadOrEmptyCorrectionsLeaveNoEvent(t *testing.T) {
	s := Serve(t)
	path := "/orders/" + s.API.Place(t).ID
	Equal(t, "nothing to change", s.API.Do("PATCH "+path, `{}`).Body, s.API.Get(path).Body)
	for field, answer := range map[string]Response{
		"customer.email": s.API.Do("PATCH "+path, `{"customer": {"name": "B", "email": "b"}}`),
		"total":          s.API.Do("PATCH "+path, `{"total": 1}`),
		"amount":         s.API.Post(path+"/payments", `{"amount": 0}`),
		"tracking":       s.API.Post(path+"/shipments", `{"tracking": "a\nb"}`),
		"text":           s.API.Post(path+"/notes", `{"text": " "}`),
	} {
		Equal(t, "the field", WantProblem(t, answer, 400, "invalid_request").Errors[0].Field, field)
	}
	Equal(t, "events", s.Books.Count("events"), 1)
}
