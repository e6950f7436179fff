package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/wire"
)

const oneMoka = `"lines": [{"sku": "MOKA", "quantity": 1}]`

var paidUp = step{`payments {"amount": 9671}`, "open paid: 0.00 off, 0.00 due"}

var owingStories = map[string]story{
	"a refund names its goods": {
		steps: []step{
			paidUp,
			{`invoice {}`, "open paid: 0.00 off, 0.00 due"},
			{`refunds {` + oneMoka + `, "restock": [{"sku": "MOKA", "quantity": 1}]}`, "invalid_request"},
			{`refunds {` + oneMoka + `}`, "open partially_refunded: 26.91 off, 0.00 due"},
			{`refunds {` + oneMoka + `, "restock": []}`, "open partially_refunded: 53.82 off, 0.00 due"},
			{`refunds {` + oneMoka + `}`, "credit_exceeds_order"},
		},
		documents: []string{"invoice " + wholeBasket, "credit_note 22%: 22.06 + 4.85", "credit_note 22%: 22.05 + 4.86"},
		takings:   []string{wholeBasket, "22%: -22.06 + -4.85", "22%: -22.05 + -4.86"},
		stock:     "99 97",
	},
	"a payment goes back, and is owed again": {
		steps: []step{
			{`payments {"amount": 4000}`, "open partially_paid: 0.00 off, 56.71 due"},
			{`refunds {"amount": 4000, "credit": false}`, "open unpaid: 0.00 off, 96.71 due"},
			paidUp,
		},
		takings: []string{"22%: 19.65 + 4.32, 4%: 15.41 + 0.62", "22%: -19.65 + -4.32, 4%: -15.41 + -0.62", wholeBasket},
		stock:   "98 97",
	},
	"all goods come back before they have left": {
		steps: []step{
			paidUp,
			{
				`refunds {"lines": [{"sku": "MOKA", "quantity": 2}, {"sku": "BOOK", "quantity": 3}], "shipping": 690}`,
				"open refunded: 96.71 off, 0.00 due",
			},
			{`shipments {}`, "nothing_to_ship"},
			{`cancel {}`, "cancelled refunded: 96.71 off, 0.00 due"},
		},
		takings: []string{wholeBasket, basketBack},
		stock:   "100 100",
	},
	"goods come back from a shipped, invoiced, unpaid order": {
		steps: []step{
			{`shipments {}`, "open unpaid: 0.00 off, 96.71 due"},
			{`invoice {}`, "open unpaid: 0.00 off, 96.71 due"},
			{`refunds {` + oneMoka + `}`, "refund_exceeds_payment"},
			{`credits {` + oneMoka + `}`, "open unpaid: 26.91 off, 69.80 due"},
			{`payments {"amount": 6980}`, "completed paid: 26.91 off, 0.00 due"},
		},
		documents: []string{"invoice " + wholeBasket, "credit_note 22%: 22.06 + 4.85"},
		takings:   []string{"22%: 25.44 + 5.60, 4%: 37.27 + 1.49"},
		stock:     "99 97",
	},
	"a transfer is too high": {
		steps: []step{
			{`payments {"amount": 10000}`, "payment_exceeds_total"},
			{`payments {"amount": 10000, "overpay": true}`, "open paid: 0.00 off, -3.29 due"},
			{`invoice {}`, "open paid: 0.00 off, -3.29 due"},
			{`refunds {"amount": 329}`, "open paid: 0.00 off, 0.00 due"},
		},
		documents: []string{"invoice " + wholeBasket},
		takings:   []string{wholeBasket},
		stock:     "98 97",
	},
	"money comes for a cancelled order": {
		steps: []step{
			{`reopen {}`, "not_cancelled"},
			{`cancel {}`, "cancelled unpaid: 96.71 off, 0.00 due"},
			{`payments {"amount": 9671}`, "cancelled paid: 96.71 off, -96.71 due"},
			{`reopen {"version": 2}`, "order_changed"},
			{`reopen {"version": 3}`, "open paid: 0.00 off, 0.00 due"},
		},
		takings: []string{wholeBasket},
		stock:   "98 97",
	},
	"what is malformed": {
		steps: []step{
			{`credits {}`, "invalid_request"},
			{`credits {"amount": -1}`, "invalid_request"},
			{`credits {"lines": [{"quantity": 1}]}`, "invalid_request"},
			{`credits {"lines": [{"sku": "MOKA", "quantity": 0}]}`, "invalid_request"},
			{`payments {"amount": 1, "received_at": "2999-01-01T00:00:00Z"}`, "invalid_request"},
			{`payments {"amount": 1, "received_at": "yesterday"}`, "invalid_request"},
			{`payments/nothing/void {}`, "not_found"},
		},
		stock: "98 97",
	},
}

func TestWhatAnOrderOwes(t *testing.T) {
	t.Parallel()
	for name, story := range owingStories {
		t.Run(name, func(t *testing.T) {
			story.run(t, func(o wire.Order) string {
				return fmt.Sprintf("%s %s: %s off, %s due", o.Status, o.PaymentStatus, Euros(o.Credited), Euros(o.Due))
			})
		})
	}
}

func TestTenAttemptsMakeOneCredit(t *testing.T) {
	s := Serve(t)
	s.SellTwoRates()
	s.Invoice(false)
	receiver := NewReceiver(t, Receipt)
	s.API.Connect(t, receiver.URL, `"events": ["order.credit_recorded", "order.credited"]`)
	order := s.API.PlaceBasket(t, BillingMember)
	s.API.Act(t, order.ID, "invoice", "{}")
	path := "/orders/" + order.ID + "/credits"
	body := fmt.Sprintf(`{"lines": [{"line_id": %q, "quantity": 1}], "reason": "A dent"}`, order.Lines[0].ID)
	AtOnce(10, func(int) Response { return s.API.Do("POST "+path, body, "credit") })

	credit := Decode[wire.Credit](t, s.API.Do("POST "+path, body, "credit"), http.StatusCreated)
	Equal(t, "the list", Decode[wire.List[wire.Credit]](t, s.API.Get(path), http.StatusOK).Data, []wire.Credit{credit})
	Equal(t, "its VAT", ByRate(credit.VAT), "22%: 22.06 + 4.85")
	note := s.API.Get("/invoices/" + credit.InvoiceID + "/xml").Body
	Equal(t, "its note names the goods", strings.Contains(note, "<Descrizione>Product MOKA</Descrizione>"), true)
	Equal(t, "stock", s.Books.Stock("MOKA"), 99)

	s.AwaitDeliveries()
	calls := receiver.Calls()
	Equal(t, "webhooks", len(calls), 2)
	sent := calls[0].Event.Data
	Equal(t, "the webhook's credit and order",
		[]int64{sent.Credit.Total, sent.Order.Due, sent.Order.Lines[0].Credited}, []int64{26_91, 69_80, 1})
}

func TestASKUOnTwoLinesNeedsALineID(t *testing.T) {
	s := Serve(t)
	body := strings.Replace(OrderBody("MUG", 1), `"lines": [`, `"lines": [{"sku": "MUG", "quantity": 2}, `, 1)
	order := Decode[wire.Order](t, s.API.Post("/orders", body), http.StatusCreated)
	WantProblem(t, s.API.Post("/orders/"+order.ID+"/credits", `{"lines": [{"sku": "MUG", "quantity": 1}]}`), 422, "line_ambiguous")
	s.API.Act(t, order.ID, "credits", fmt.Sprintf(`{"lines": [{"line_id": %q, "quantity": 1}]}`, strings.ToUpper(order.Lines[1].ID)))
	s.API.Act(t, order.ID, "shipments", "{}")
	lines := Decode[wire.Order](t, s.API.Get("/orders/"+order.ID), http.StatusOK).Lines
	Equal(t, "shipped and credited", []int64{lines[0].Shipped, lines[0].Credited, lines[1].Shipped, lines[1].Credited}, []int64{2, 0, 0, 1})
}

func TestAPaymentIsDatedAndVoided(t *testing.T) {
	s := Serve(t)
	path := "/orders/" + s.API.Place(t).ID + "/payments"
	lastWeek := s.Store.Now().AddDate(0, 0, -7).Truncate(time.Second).UTC()
	body := fmt.Sprintf(`{"amount": 1000, "reference": "CRO 1", "received_at": %q}`, lastWeek.Format(time.RFC3339))
	payment := Decode[wire.Payment](t, s.API.Post(path, body), http.StatusCreated)
	Equal(t, "received", payment.ReceivedAt, lastWeek)

	order := Decode[wire.Order](t, s.API.Post(path+"/"+payment.ID+"/void", `{"reason": "Another order's"}`), http.StatusOK)
	Equal(t, "voided", fmt.Sprint(order.PaymentStatus, " ", order.Paid, " ", order.Due), "unpaid 0 1000")
	Equal(t, "takings of last week, and of today", s.Takings(), []string{"22%: 8.20 + 1.80", "22%: -8.20 + -1.80"})
	WantProblem(t, s.API.Post(path+"/"+payment.ID+"/void", "{}"), 422, "payment_not_voidable")

	Decode[wire.Payment](t, s.API.Post(path, body), http.StatusCreated)
	listed := Decode[wire.List[wire.Payment]](t, s.API.Get(path), http.StatusOK).Data
	Equal(t, "which are voided, newest first", []bool{!listed[0].VoidedAt.IsZero(), !listed[1].VoidedAt.IsZero()}, []bool{false, true})
	s.WantVerified()
}

func TestEveryChangeOfAnOrderHeedsItsVersion(t *testing.T) {
	s := Serve(t)
	id := s.API.Place(t).ID
	payment := Decode[wire.Payment](t, s.API.Post("/orders/"+id+"/payments", `{"amount": 100}`), http.StatusCreated)
	for call, members := range map[string]string{
		"POST /payments": `"amount": 1,`, "POST /refunds": `"amount": 1,`, "POST /credits": `"amount": 1,`, "POST /notes": `"text": "x",`,
		"POST /shipments": "", "POST /delivered": "", "POST /cancel": "", "POST /reopen": "", "POST /invoice": "",
		"POST /payments/" + payment.ID + "/void": "", "PATCH ": `"billing": null,`,
	} {
		method, path, _ := strings.Cut(call, " ")
		WantProblem(t, s.API.Do(method+" /orders/"+id+path, `{`+members+`"version": 1}`, call+"."), 422, "order_changed")
	}
	Equal(t, "events", s.Events(id), []string{"order.created", "order.partially_paid"})
}
