package stripe

import (
	"encoding/json"

	"github.com/stripe/stripe-go/v85/webhook"

	"semel/orders"
	"semel/orders/integration"
)

// Notice names what a webhook is about. The rest of a webhook is ignored: it may be out of date,
// and its shape depends on the API version.
type Notice struct {
	ID, Type             string
	SessionID, AttemptID string // if it is about one of the shop's Checkout pages
	PaymentID            string // if it is about a refund or a charge
}

// ReadNotice verifies a webhook.
func ReadNotice(account integration.StripeAccount, body []byte, signature string) (Notice, error) {
	// The library would accept a signature made with an empty secret.
	if account.WebhookSecret == "" || webhook.ValidatePayload(body, signature, account.WebhookSecret) != nil {
		return Notice{}, orders.ErrNotFromStripe
	}
	var event struct {
		ID   string `json:"id"`
		Type string `json:"type"`
		Data struct {
			Object json.RawMessage `json:"object"`
		} `json:"data"`
	}
	if json.Unmarshal(body, &event) != nil {
		return Notice{}, orders.ErrNotFromStripe
	}
	var subject struct {
		ID            string            `json:"id"`
		Kind          string            `json:"object"`
		PaymentIntent string            `json:"payment_intent"`
		Metadata      map[string]string `json:"metadata"`
	}
	_ = json.Unmarshal(event.Data.Object, &subject) // An object of another shape is of no interest.
	notice := Notice{ID: event.ID, Type: event.Type}
	switch subject.Kind {
	case "checkout.session":
		notice.SessionID = subject.ID
		notice.AttemptID = subject.Metadata[attemptTag]
	case "refund", "charge":
		notice.PaymentID = subject.PaymentIntent
	}
	return notice, nil
}
