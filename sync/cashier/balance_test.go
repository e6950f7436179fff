package cashier_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	. "semel/internal/shoptest"
	"semel/internal/stripetest"
	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/wire"
)

// trader does things at random, each under a key that it may send again later.
type trader struct {
	*Shop
	t      *testing.T
	random *rand.Rand
	orders []string
	sent   []func()
	mugs   map[string]int64 // that each order holds, going by the answers alone
}

// post checks that every repeat gets the first answer.
func (tr *trader) post(path, body string) Response {
	key := orders.NewID()
	first := tr.API.Do("POST "+path, body, key)
	if first.Status/100 != 2 && first.Status != http.StatusUnprocessableEntity {
		tr.t.Fatalf("%s answered %d: %s", path, first.Status, first.Body)
	}
	tr.sent = append(tr.sent, func() { Equal(tr.t, "a repeat of "+path, tr.API.Do("POST "+path, body, key).Body, first.Body) })
	return first
}

func (tr *trader) maybeNotify(event string) {
	tr.sent = append(tr.sent, func() { tr.Notify(event) })
	if tr.random.IntN(3) > 0 {
		tr.Notify(event)
	}
}

func (tr *trader) place() {
	method := []string{"card", "card", "bank_transfer"}[tr.random.IntN(3)]
	mugs := 1 + tr.random.IntN(3)
	body := OrderBodyWith("MUG", mugs, fmt.Sprintf(`"payment_method": %q, %s`, method, BillingMember))
	body = strings.Replace(body, `"lines": [`, `"lines": [{"sku": "OIL", "quantity": 1},`, 1)
	id := Decode[wire.Order](tr.t, tr.post("/orders", body), http.StatusCreated).ID
	tr.orders = append(tr.orders, id)
	tr.mugs[id] = int64(mugs)
}

func (tr *trader) step() {
	id := tr.orders[len(tr.orders)-1-tr.random.IntN(min(len(tr.orders), 6))]
	path, amount := "/orders/"+id, 1+tr.random.Int64N(9_00)
	switch roll := tr.random.IntN(40); {
	case roll < 5:
		tr.place()
	case roll < 12:
		if page, _ := tr.PressPay(id); page != "" {
			tr.maybeNotify(completed(tr.Shop, tr.Stripe.Pay(page)))
		}
	case roll < 15:
		tr.post(path+"/payments", fmt.Sprintf(`{"amount": %d}`, max(tr.Order(id).Due()/int64(roll-11), 1)))
	case roll < 22:
		restock := []string{"", `{"sku": "MUG", "quantity": 1}`}[roll%2]
		answer := tr.post(path+"/refunds", fmt.Sprintf(`{"amount": %d, "restock": [%s]}`, amount, restock))
		if answer.Status == http.StatusCreated && restock != "" {
			tr.mugs[id]--
		}
	case roll < 24:
		if sessions := tr.Stripe.Sessions(); len(sessions) > 0 {
			tr.maybeNotify(stripetest.Event(tr.Stripe, "refund.created", tr.Stripe.RefundInDashboard(sessions[len(sessions)-1].Payment, amount)))
		}
	case roll < 29:
		action := []string{"cancel", "invoice", "invoice", "shipments", "cancel"}[tr.random.IntN(5)]
		answer := tr.post(path+"/"+action, "{}")
		if answer.Status == http.StatusOK && action == "cancel" {
			tr.mugs[id] = 0
		}
	case roll < 32:
		faults := []stripetest.Fault{
			stripetest.None, stripetest.None, stripetest.None, stripetest.Down, stripetest.LoseAnswer, stripetest.StoreError,
		}
		tr.Stripe.SetFault(faults[tr.random.IntN(len(faults))])
	case roll < 33:
		tr.Restart()
	default:
		tr.sent[tr.random.IntN(len(tr.sent))]()
	}
}

func TestRandomTradeKeepsMoneyStockAndNumbersInBalance(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := Serve(t)
			s.TakeCards()
			s.Invoice(true)
			oil := Product("OIL", 7_77, 1000)
			oil.VATRate.Value = 4_00
			s.Stock(oil)
			s.Stock(Product("MUG", 10_00, 1000))
			tr := &trader{Shop: s, t: t, random: rand.New(rand.NewPCG(seed, 6)), mugs: map[string]int64{}}
			tr.place()
			for range 300 {
				tr.step()
			}

			s.Stripe.SetFault(stripetest.None)
			s.Stripe.ForgetKeys()
			s.AwaitOutbox()
			Await(t, "the shop holds what Stripe does", func() bool {
				s.Skip(time.Hour / 50)
				return s.Books.Count(`card_attempts where state = 'live'`) == 0 && s.Stripe.Balance() == s.Books.Number(`
					select (select sum(amount) from payments where by_card)
						- (select sum(amount) from refunds where card_payment != '' and state = 'succeeded')`)
			})
			Equal(t, "refunds at Stripe", int64(len(s.Stripe.Refunds())), s.Books.Count(`refunds where provider_id is not null`))
			mugs := int64(1000)
			for _, held := range tr.mugs {
				mugs -= held
			}
			Equal(t, "mugs", s.Books.Stock("MUG"), mugs)
			Equal(t, "kinds of document", s.Books.Column(`select distinct kind from invoices order by 1`), []string{"credit_note", "invoice"})
			Equal(t, "orders whose documents say something else", s.Books.Column(`
				select id from orders o where invoice_id != '' and iif(status = 'cancelled', 0, total - max(refunded - max(paid - total, 0), 0))
					!= (select sum(iif(kind = 'invoice', total, -total)) from invoices where order_number = o.number)`), nil)
			s.WantVerified()
			var takings int64
			for _, row := range Must(s.Store.Takings(t.Context(), calendar.Period{})) {
				takings += row.Net + row.Tax
			}
			Equal(t, "takings", takings, s.Books.Number(`select sum(min(paid - refunded, total)) from orders where status != 'cancelled'`))
		})
	}
}
