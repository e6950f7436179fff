// Package webhook sends events as signed HTTP calls, by the Standard Webhooks specification.
package webhook

import (
	"context"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"semel/orders/integration"
	"semel/sync/remote"
)

// maxAnswerBytes is far more than a receipt takes.
const maxAnswerBytes = 64 << 10

// Sender posts events to webhook destinations.
type Sender struct{ caller *remote.Caller }

// NewSender returns a sender that names this version of Semel in its calls.
func NewSender(version string) *Sender { return &Sender{remote.NewCaller(version)} }

// Send makes one call.
func (s *Sender) Send(ctx context.Context, message integration.Message) integration.Result {
	// The receiver compares this with its own clock, so it is the real time.
	sentAt := time.Now()
	signatures, err := sign(message, sentAt)
	if err != nil {
		return integration.Result{Outcome: integration.OutcomeFailed, Answer: err.Error()}
	}
	answer, err := s.caller.Do(ctx, remote.Call{
		To: message.Destination, URL: message.Destination.URL, Body: message.Body, MaxAnswerBytes: maxAnswerBytes,
		Header: map[string]string{
			"Idempotency-Key":                       message.Key,
			standardwebhooks.HeaderWebhookID:        message.EventID,
			standardwebhooks.HeaderWebhookTimestamp: strconv.FormatInt(sentAt.Unix(), 10),
			standardwebhooks.HeaderWebhookSignature: signatures,
		},
	})
	result := interpret(message, answer)
	// The receipt may have been in the part of an answer that was lost.
	if err != nil && (answer.Status == 0 || result.Outcome == integration.OutcomeNoReceipt) {
		return remote.ResultOf(err)
	}
	return result
}

// sign returns a signature for each secret in force: two while a rotation overlaps.
func sign(message integration.Message, sentAt time.Time) (string, error) {
	var signatures []string
	for _, secret := range message.Destination.SecretsAt(message.StartedAt) {
		signer, err := standardwebhooks.NewWebhook(secret)
		if err != nil {
			return "", err
		}
		signature, err := signer.Sign(message.EventID, sentAt, message.Body)
		if err != nil {
			return "", err
		}
		signatures = append(signatures, signature)
	}
	return strings.Join(signatures, " "), nil
}
