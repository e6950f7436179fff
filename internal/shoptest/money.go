package shoptest

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"testing"
	"time"

	"semel/internal/practice"
	"semel/internal/stripetest"
	"semel/internal/testkit"
	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/orders/merchant"
	"semel/orders/wire"
	"semel/store/integrationdb"
	"semel/store/settingsdb"
)

// BillingMember asks for an Italian business's invoice.
const BillingMember = `"billing": {"name": "Cliente Srl", "vat_id": "IT01234567897", "sdi_code": "ABC1234"}`

// PlaceWith orders mugs, with further members.
func (c Client) PlaceWith(t testing.TB, quantity int, members string) wire.Order {
	t.Helper()
	return Decode[wire.Order](t, c.Post("/orders", OrderBodyWith("MUG", quantity, members)), http.StatusCreated)
}

// Act makes a call about an order, such as "payments", that must succeed.
func (c Client) Act(t testing.TB, orderID, what, body string) {
	t.Helper()
	if r := c.Post("/orders/"+orderID+"/"+what, body); r.Status/100 != 2 {
		t.Fatalf("%s answered %d: %s", what, r.Status, r.Body)
	}
}

// ConnectPracticeERP adds a destination whose ERP outlives the shop's folder.
func (c Client) ConnectPracticeERP(t testing.TB, members ...string) (*practice.ERP, wire.DestinationWithSecret) {
	t.Helper()
	mux := http.NewServeMux()
	site := httptest.NewServer(mux)
	members = append(members, `"expects_receipt": true`, fmt.Sprintf(`"reconcile_url": "%s/documents"`, site.URL))
	destination := c.Connect(t, site.URL+"/orders", members...)
	erp := testkit.Must(practice.Open(t.Context(), t.TempDir(), practice.Options{Secret: destination.Secret}))
	mux.Handle("/orders", erp)
	mux.HandleFunc("/documents", erp.ServeLedger)
	t.Cleanup(func() {
		site.Close()
		testkit.OK(t, erp.Close())
	})
	return erp, destination
}

// Order returns an order as it is now.
func (s *Shop) Order(id string) orders.Order { return testkit.Must(s.Store.Order(s.t.Context(), id)) }

// Events returns the types of an order's events.
func (s *Shop) Events(orderID string) []string {
	return s.Books.Column(`select type from events where order_number = (select number from orders where id = ?) order by sequence`, orderID)
}

// TakeCards sets Stripe up.
func (s *Shop) TakeCards() {
	keys := integration.StripeAccount{SecretKey: stripetest.SecretKey, WebhookSecret: stripetest.WebhookSecret}
	Change(s, integrationdb.SaveStripeAccount(keys, true))
}

// Invoice makes Semel the one who invoices.
func (s *Shop) Invoice(onPayment bool) {
	Change(s, settingsdb.EditSettings(merchant.SettingsEdit{Invoicing: check.Some(merchant.Invoicing{BySemel: true, OnPayment: onPayment})}))
}

// PagePath is the address of an order's page.
func (s *Shop) PagePath(orderID string) string { return "/orders/" + s.Order(orderID).PageToken }

// PressPay presses the button on an order's page, and returns the id of the Checkout page that it leads to, or "".
func (s *Shop) PressPay(orderID string) (string, Response) {
	r := NewVisitor(s.URL).Send(s.PagePath(orderID)+"/pay", url.Values{"idempotency_key": {orders.NewID()}})
	if onward := r.Header.Get("Refresh"); onward != "" {
		return path.Base(onward), r
	}
	return "", r
}

// PayByCard pays an order on Stripe's page, and tells the shop nothing.
func (s *Shop) PayByCard(orderID string) stripetest.Session {
	id, _ := s.PressPay(orderID)
	return s.Stripe.Pay(id)
}

// Notify sends one of Stripe's events, and returns the status.
func (s *Shop) Notify(event string) int {
	return s.NotifyAs(stripetest.WebhookSecret, time.Now(), event)
}

// NotifyAs is [Shop.Notify] with another signature.
func (s *Shop) NotifyAs(secret string, at time.Time, event string) int {
	mac := hmac.New(sha256.New, []byte(secret))
	fmt.Fprintf(mac, "%d.%s", at.Unix(), event)
	header := http.Header{"Stripe-Signature": {fmt.Sprintf("t=%d,v1=%x", at.Unix(), mac.Sum(nil))}}
	return testkit.Must(exchange(&http.Client{Transport: transport}, http.MethodPost, s.URL+"/hooks/stripe", header, event)).Status
}
