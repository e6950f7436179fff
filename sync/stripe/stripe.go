// Package stripe talks to Stripe: Checkout pages, refunds, and the list of payments.
package stripe

import (
	"errors"
	"net/http"
	"time"

	api "github.com/stripe/stripe-go/v85"

	"semel/orders/integration"
	"semel/sync/remote"
)

// The names under which Stripe's records hold the shop's ids.
const (
	orderTag   = "semel_order"
	attemptTag = "semel_attempt"
	refundTag  = "semel_refund"
)

const maxPageLength = 100

// Client calls Stripe.
type Client struct{ backends *api.Backends }

// New returns a client that waits up to a timeout for each answer. An empty URL is Stripe's own.
func New(url string, timeout time.Duration) *Client {
	config := &api.BackendConfig{
		HTTPClient: &http.Client{Timeout: timeout}, EnableTelemetry: new(false),
		MaxNetworkRetries: new(int64(0)),                            // The shop retries, from what it has stored.
		LeveledLogger:     &api.LeveledLogger{Level: api.LevelNull}, // Its errors may quote a buyer's address.
	}
	if url != "" {
		config.URL = &url
	}
	return &Client{api.NewBackendsWithConfig(config)}
}

func (c *Client) as(account integration.StripeAccount) *api.Client {
	return api.NewClient(account.SecretKey, api.WithBackends(c.backends))
}

// callFailure is what is known of a call that failed.
type callFailure struct {
	status   int // 0 if there was no answer
	message  string
	replayed bool // Stripe has stored this answer, and will give no other under the idempotency key
	keyTaken bool // by a call with other parameters
}

func failureOf(err error) callFailure {
	answer, answered := errors.AsType[*api.Error](err)
	if !answered {
		return callFailure{message: remote.Excerpt(err.Error())}
	}
	return callFailure{
		status:   answer.HTTPStatusCode,
		message:  remote.Excerpt(answer.Msg),
		replayed: answer.LastResponse != nil && answer.LastResponse.Header.Get("Idempotent-Replayed") == "true",
		keyTaken: answer.HTTPStatusCode == http.StatusBadRequest && answer.Type == api.ErrorTypeIdempotency,
	}
}

// isRefusal reports whether Stripe rejected the request itself.
// Wrong API keys, a clash with a running call and a rate limit are not refusals.
func (f callFailure) isRefusal() bool {
	return f.status == http.StatusBadRequest || f.status == http.StatusPaymentRequired || f.status == http.StatusNotFound
}
