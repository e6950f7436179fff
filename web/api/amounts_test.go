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

// step is a call about the basket's order, such as `payments {"amount": 100}`, and its refusal or the order's state afterwards.
type step struct{ call, want string }

// story is what happens to one order of 96.71. Each step has a day of its own.
type story struct {
	netPrices bool // the order then comes to 111.01
	steps     []step
	documents []string
	takings   []string
	stock     string // of MOKA and BOOK
}

const (
	wholeBasket = "22%: 47.50 + 10.45, 4%: 37.27 + 1.49"
	basketBack  = "22%: -47.50 + -10.45, 4%: -37.27 + -1.49"
)

var payInFull = step{`payments {"amount": 9671}`, "open paid: 96.71 in, 0.00 back"}

var releasedStories = map[string]story{
	"paid in two parts, and shipped": {
		steps: []step{
			{`payments {"amount": 4000, "reference": "A"}`, "open partially_paid: 40.00 in, 0.00 back"},
			{`payments {"amount": 5671, "reference": "A"}`, "duplicate_payment"},
			{`payments {"amount": 5672}`, "payment_exceeds_total"},
			{`shipments {}`, "open partially_paid: 40.00 in, 0.00 back"},
			{`payments {"amount": 5671}`, "completed paid: 96.71 in, 0.00 back"},
		},
		takings: []string{"22%: 19.65 + 4.32, 4%: 15.41 + 0.62", "22%: 27.85 + 6.13, 4%: 21.86 + 0.87"},
		stock:   "98 97",
	},
	"refunds of an amount are spread over the rates, and end at the order's own": {
		steps: []step{
			payInFull,
			{`invoice {}`, "open paid: 96.71 in, 0.00 back"},
			{`refunds {"amount": 1000, "reference": "R"}`, "open partially_refunded: 96.71 in, 10.00 back"},
			{`refunds {"amount": 1000, "reference": "R"}`, "duplicate_refund"},
			{`refunds {"amount": 8672}`, "refund_exceeds_payment"},
			{`refunds {"amount": 8671}`, "open refunded: 96.71 in, 96.71 back"},
		},
		documents: []string{
			"invoice " + wholeBasket,
			"credit_note 22%: 4.91 + 1.08, 4%: 3.86 + 0.15",
			"credit_note 22%: 42.59 + 9.37, 4%: 33.41 + 1.34",
		},
		takings: []string{wholeBasket, "22%: -4.91 + -1.08, 4%: -3.86 + -0.15", "22%: -42.59 + -9.37, 4%: -33.41 + -1.34"},
		stock:   "98 97",
	},
	"with prices before VAT": {
		netPrices: true,
		steps: []step{
			{`payments {"amount": 11101}`, "open paid: 111.01 in, 0.00 back"},
			{`invoice {}`, "open paid: 111.01 in, 0.00 back"},
			{`refunds {"amount": 1000}`, "open partially_refunded: 111.01 in, 10.00 back"},
		},
		documents: []string{"invoice 22%: 57.95 + 12.75, 4%: 38.76 + 1.55", "credit_note 22%: 5.22 + 1.15, 4%: 3.49 + 0.14"},
		takings:   []string{"22%: 57.95 + 12.75, 4%: 38.76 + 1.55", "22%: -5.22 + -1.15, 4%: -3.49 + -0.14"},
		stock:     "98 97",
	},
	"an order that is invoiced after its refunds gets the full invoice and one credit note": {
		steps: []step{
			payInFull,
			{`refunds {"amount": 400}`, "open partially_refunded: 96.71 in, 4.00 back"},
			{`refunds {"amount": 600}`, "open partially_refunded: 96.71 in, 10.00 back"},
			{`invoice {}`, "open partially_refunded: 96.71 in, 10.00 back"},
			{`invoice {}`, "already_invoiced"},
		},
		documents: []string{"invoice " + wholeBasket, "credit_note 22%: 4.92 + 1.08, 4%: 3.85 + 0.15"},
		takings:   []string{wholeBasket, "22%: -1.97 + -0.43, 4%: -1.54 + -0.06", "22%: -2.95 + -0.65, 4%: -2.31 + -0.09"},
		stock:     "98 97",
	},
	"a refund of a part payment is a discount": {
		steps: []step{
			{`payments {"amount": 4000}`, "open partially_paid: 40.00 in, 0.00 back"},
			{`refunds {"amount": 4000}`, "open refunded: 40.00 in, 40.00 back"},
			{`payments {"amount": 5672}`, "payment_exceeds_total"},
			{`payments {"amount": 5671}`, "open partially_refunded: 96.71 in, 40.00 back"},
		},
		takings: []string{
			"22%: 19.65 + 4.32, 4%: 15.41 + 0.62", "22%: -19.65 + -4.32, 4%: -15.41 + -0.62", "22%: 27.85 + 6.13, 4%: 21.86 + 0.87",
		},
		stock: "98 97",
	},
	"cancelling an unpaid invoice credits all of it": {
		steps: []step{
			{`invoice {}`, "open unpaid: 0.00 in, 0.00 back"},
			{`cancel {}`, "cancelled unpaid: 0.00 in, 0.00 back"},
			{`cancel {}`, "already_cancelled"},
			{`shipments {}`, "already_cancelled"},
		},
		documents: []string{"invoice " + wholeBasket, "credit_note " + wholeBasket},
		stock:     "100 100",
	},
	"a refund after a cancellation needs no second credit note": {
		steps: []step{
			payInFull,
			{`invoice {}`, "open paid: 96.71 in, 0.00 back"},
			{`cancel {}`, "cancelled paid: 96.71 in, 0.00 back"},
			{`refunds {"amount": 9671, "restock": [{"sku": "MOKA", "quantity": 1}]}`, "restock_exceeds_order"},
			{`refunds {"amount": 9671}`, "cancelled refunded: 96.71 in, 96.71 back"},
		},
		documents: []string{"invoice " + wholeBasket, "credit_note " + wholeBasket},
		takings:   []string{wholeBasket, basketBack},
		stock:     "100 100",
	},
	"restocked goods come back once": {
		steps: []step{
			payInFull,
			{`refunds {"amount": 2691, "restock": [{"sku": "MOKA", "quantity": 3}]}`, "restock_exceeds_order"},
			{`refunds {"amount": 2691, "restock": [{"sku": "MOKA", "quantity": 1}]}`, "open partially_refunded: 96.71 in, 26.91 back"},
			{`cancel {}`, "cancelled partially_refunded: 96.71 in, 26.91 back"},
			{`refunds {"amount": 6980}`, "cancelled refunded: 96.71 in, 96.71 back"},
		},
		takings: []string{wholeBasket, "22%: -22.06 + -4.85", "22%: -25.44 + -5.60, 4%: -37.27 + -1.49"},
		stock:   "100 100",
	},
}

func TestTheAmountsOfReleasedCalls(t *testing.T) {
	t.Parallel()
	for name, story := range releasedStories {
		t.Run(name, func(t *testing.T) { story.run(t, paidAndRefunded) })
	}
}

func paidAndRefunded(o wire.Order) string {
	return fmt.Sprintf("%s %s: %s in, %s back", o.Status, o.PaymentStatus, Euros(o.Paid), Euros(o.Refunded))
}

func (story story) run(t *testing.T, stateOf func(wire.Order) string) {
	s := Serve(t)
	s.SellTwoRates()
	s.Invoice(false)
	Decode[wire.Settings](t, s.API.Do("PATCH /settings", fmt.Sprintf(`{"prices_include_vat": %t}`, !story.netPrices)), http.StatusOK)
	path := "/orders/" + s.API.PlaceBasket(t, BillingMember).ID
	for _, step := range story.steps {
		s.Skip(25 * time.Hour)
		call, body, _ := strings.Cut(step.call, " ")
		answer := s.API.Post(path+"/"+call, body)
		got := stateOf(Decode[wire.Order](t, s.API.Get(path), http.StatusOK))
		if answer.Status >= http.StatusBadRequest {
			got = Decode[wire.Problem](t, answer, answer.Status).Code
		}
		Equal(t, step.call, got, step.want)
	}
	Equal(t, "documents", s.Documents(), story.documents)
	Equal(t, "takings", s.Takings(), story.takings)
	Equal(t, "stock", fmt.Sprint(s.Books.Stock("MOKA"), s.Books.Stock("BOOK")), story.stock)
	s.WantVerified()
}
