package stripe_test

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"semel/internal/stripetest"
	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/integration"
	"semel/sync/stripe"
)

func liveAttempt(now time.Time) orders.CardAttempt {
	return orders.CardAttempt{
		ID: orders.NewID(), OrderID: orders.NewID(), Title: "Order no. 1", Amount: 61_00, Currency: "EUR", Email: "buyer@example.com",
		Language: "it", ReturnURL: "https://shop.example.com/back", ExpiresAt: now.Add(time.Hour), State: orders.CardLive, Wanted: true,
	}
}

func refresh(t *testing.T, at *stripetest.Stripe, attempt orders.CardAttempt) orders.CardReport {
	t.Helper()
	account := integration.StripeAccount{SecretKey: stripetest.SecretKey}
	return stripe.New(at.URL, Patience).Refresh(t.Context(), account, attempt, time.Now())
}

// askAsBefore makes the call of the releases that did not name Managed Payments, and returns its status.
func askAsBefore(t *testing.T, at *stripetest.Stripe, a orders.CardAttempt) int {
	t.Helper()
	form := url.Values{
		"mode": {"payment"}, "payment_method_types[0]": {"card"}, "client_reference_id": {a.OrderID}, "customer_email": {a.Email},
		"success_url": {a.ReturnURL}, "cancel_url": {a.ReturnURL}, "expires_at": {strconv.FormatInt(a.ExpiresAt.Unix(), 10)},
		"locale": {"it"}, "metadata[semel_order]": {a.OrderID}, "metadata[semel_attempt]": {a.ID},

		"payment_intent_data[description]":              {a.Title},
		"payment_intent_data[metadata][semel_order]":    {a.OrderID},
		"payment_intent_data[metadata][semel_attempt]":  {a.ID},
		"line_items[0][quantity]":                       {"1"},
		"line_items[0][price_data][currency]":           {"eur"},
		"line_items[0][price_data][unit_amount]":        {"6100"},
		"line_items[0][price_data][product_data][name]": {a.Title},
	}
	request := Must(http.NewRequestWithContext(t.Context(), http.MethodPost, at.URL+"/v1/checkout/sessions", strings.NewReader(form.Encode())))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Authorization", "Bearer "+stripetest.SecretKey)
	request.Header.Set("Idempotency-Key", a.ID)
	response, err := http.DefaultClient.Do(request)
	OK(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestAnAccountWithManagedPaymentsGetsItsPage(t *testing.T) {
	t.Parallel()
	standIn := stripetest.New(t, time.Now)
	standIn.ManagePayments()
	Equal(t, "a call that leaves it on", askAsBefore(t, standIn, liveAttempt(time.Now())), http.StatusBadRequest)
	report := refresh(t, standIn, liveAttempt(time.Now()))
	Equal(t, "the failure", report.Failure, "")
	Equal(t, "the page", report.URL, standIn.Sessions()[0].URL)
}

func TestAnAttemptFromBeforeTheUpgradeGetsThePageThatItMade(t *testing.T) {
	t.Parallel()
	standIn, attempt := stripetest.New(t, time.Now), liveAttempt(time.Now())
	Equal(t, "the call whose answer was lost", askAsBefore(t, standIn, attempt), http.StatusOK)
	made := standIn.Sessions()[0]
	for range 2 {
		Equal(t, "the report", refresh(t, standIn, attempt), orders.CardReport{State: orders.CardLive, SessionID: made.ID, URL: made.URL})
	}
	Equal(t, "pages", len(standIn.Sessions()), 1)
}
