package webhook

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"semel/orders/integration"
	"semel/sync/remote"
)

// interpret turns a receiver's answer into the result of the attempt.
func interpret(message integration.Message, answer remote.Answer) integration.Result {
	result := integration.Result{
		Outcome: outcomeOfStatus(answer.Status), Status: answer.Status, Answer: remote.Excerpt(string(answer.Body)),
		RetryAfter: retryAfter(answer.Header.Get("Retry-After"), time.Now()),
	}
	if target, err := url.Parse(answer.Header.Get("Location")); err == nil && answer.Status/100 == 3 && target.String() != "" {
		// The query of a sign-in page may hold a token.
		shown := url.URL{Scheme: target.Scheme, Host: target.Host, Path: target.Path}
		result.Answer = remote.Excerpt("Location: " + shown.String())
	}
	if result.Outcome != integration.OutcomeDelivered {
		return result
	}
	if document, ok := readReceipt(answer.Body, message.EventID); ok {
		result.Outcome = integration.OutcomeConfirmed
		result.Document = remote.Excerpt(document)
	} else if message.Destination.ExpectsReceipt {
		result.Outcome = integration.OutcomeNoReceipt
	}
	return result
}

func outcomeOfStatus(status int) integration.Outcome {
	switch status {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity:
		return integration.OutcomeRefused
	case http.StatusGone:
		return integration.OutcomeGone
	case http.StatusNotImplemented, http.StatusServiceUnavailable:
		return integration.OutcomeFailed
	case http.StatusSeeOther, http.StatusConflict:
		// A form's handler says "done" with 303, and an API says "I have it already" with 409.
		return integration.OutcomeUnknown
	}
	switch status / 100 {
	case 2:
		return integration.OutcomeDelivered
	case 5:
		// A workflow can fail after its ERP step, and a gateway can give up on work that goes on.
		return integration.OutcomeUnknown
	default:
		return integration.OutcomeFailed
	}
}

func readReceipt(body []byte, eventID string) (document string, ok bool) {
	var receipt struct {
		EventID  string          `json:"event_id"`
		Document json.RawMessage `json:"document"`
	}
	if json.Unmarshal(body, &receipt) != nil || receipt.EventID != eventID {
		return "", false
	}
	document, _ = textOf(receipt.Document)
	return document, true
}

// textOf reads a JSON string or number, as many ERPs number their documents. Null is "".
func textOf(value json.RawMessage) (text string, ok bool) {
	if json.Unmarshal(value, &text) == nil {
		return text, true
	}
	var number json.Number
	err := json.Unmarshal(value, &number)
	return number.String(), err == nil
}

// retryAfter reads the header's two forms: seconds, or a date.
func retryAfter(header string, now time.Time) time.Duration {
	// A number that is too large comes back as the largest.
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(date.Sub(now), 0)
	}
	return 0
}
