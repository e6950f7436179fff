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

const longestPage = 100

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

// trouble is a call's error.
type trouble struct {
	status   int // 0 if there was no answer
	words    string
	replayed bool // Stripe has stored this answer, and will give no other under the key
}

func troubleOf(err error) trouble {
	answer, answered := errors.AsType[*api.Error](err)
	if !answered {
		return trouble{words: remote.Excerpt(err.Error())}
	}
	return trouble{
		status: answer.HTTPStatusCode, words: remote.Excerpt(answer.Msg),
		replayed: answer.LastResponse != nil && answer.LastResponse.Header.Get("Idempotent-Replayed") == "true",
	}
}

// isRefusal tells a "no" to the request itself from wrong keys, a clash with a running call, or a rate limit.
func (t trouble) isRefusal() bool {
	return t.status == http.StatusBadRequest || t.status == http.StatusPaymentRequired || t.status == http.StatusNotFound
}
