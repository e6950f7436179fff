package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders/integration"
)

func messageTo(url string) integration.Message {
	destination := Webhook(url).Apply(integration.NewDestination("erp", time.Time{}))
	return integration.Message{EventID: "event-1", Key: "click-1", Body: []byte(`{"id": "event-1"}`), Destination: destination}
}

func sendTo(t *testing.T, reaction Reaction, expectsReceipt bool) integration.Result {
	t.Helper()
	message := messageTo(NewReceiver(t, reaction).URL)
	message.Destination.ExpectsReceipt = expectsReceipt
	return NewSender("test").Send(t.Context(), message)
}

func body(text string) Reaction {
	return func(w http.ResponseWriter, _ Call) { _, _ = io.WriteString(w, text) }
}

// The signature is checked as the specification spells it out, not with the library that made it.
func TestACallIsSignedAndCarriesItsKeyBare(t *testing.T) {
	t.Parallel()
	receiver := NewReceiver(t, Receipt)
	message := messageTo(receiver.URL)
	message.Destination.Headers = map[string]string{"Authorization": "Bearer abc"}
	before := time.Now().Unix()
	NewSender("1.2").Send(t.Context(), message)

	call := receiver.Calls()[0]
	timestamp := Must(strconv.ParseInt(call.Header.Get("Webhook-Timestamp"), 10, 64))
	Equal(t, "the timestamp is the time of sending", before <= timestamp && timestamp <= time.Now().Unix(), true)
	mac := hmac.New(sha256.New, Must(base64.StdEncoding.DecodeString(strings.TrimPrefix(message.Destination.Secret, "whsec_"))))
	fmt.Fprintf(mac, "event-1.%d.%s", timestamp, message.Body)
	for name, want := range map[string]string{
		"Webhook-Signature": "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil)), "Webhook-Id": "event-1", "Idempotency-Key": "click-1",
		"Content-Type": "application/json", "Authorization": "Bearer abc", "User-Agent": "Semel/1.2",
	} {
		Equal(t, name, call.Header.Get(name), want)
	}
	Equal(t, "body", call.Body, message.Body)
}

func TestEachStatusHasItsOutcome(t *testing.T) {
	t.Parallel()
	for want, statuses := range map[integration.Outcome][]int{
		integration.OutcomeDelivered: {200, 201, 202, 204},
		integration.OutcomeRefused:   {400, 413, 415, 422},
		integration.OutcomeGone:      {410},
		integration.OutcomeFailed:    {301, 307, 401, 403, 404, 405, 408, 429, 503},
		integration.OutcomeUnknown:   {303, 409, 500, 502, 504},
	} {
		for _, status := range statuses {
			Equal(t, strconv.Itoa(status), sendTo(t, Status(status), false), integration.Result{Outcome: want, Status: status})
		}
	}
}

func TestOnlyAReceiptForThisEventConfirms(t *testing.T) {
	t.Parallel()
	for text, document := range map[string]string{
		`{"event_id": "event-1", "document": "SO-17"}`: "SO-17", `{"event_id": "event-1", "document": 17}`: "17",
		`{"event_id": "event-1"}`: "", `{"event_id": "event-1", "document": null, "more": 1}`: "",
	} {
		want := integration.Result{Outcome: integration.OutcomeConfirmed, Status: 200, Answer: text, Document: document}
		Equal(t, text, sendTo(t, body(text), false), want)
	}
	for _, text := range []string{``, `OK`, `{"message": "Workflow was started"}`, `{"event_id": "event-2", "document": "SO-17"}`} {
		Equal(t, text, sendTo(t, body(text), false).Outcome, integration.OutcomeDelivered)
		Equal(t, text+" where a receipt is expected", sendTo(t, body(text), true).Outcome, integration.OutcomeNoReceipt)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	t.Parallel()
	elsewhere := NewReceiver(t, Receipt)
	result := sendTo(t, func(w http.ResponseWriter, _ Call) {
		w.Header().Set("Location", elsewhere.URL)
		w.WriteHeader(http.StatusTemporaryRedirect)
	}, false)
	Equal(t, "outcome", result.Outcome, integration.OutcomeFailed)
	Equal(t, "calls elsewhere", len(elsewhere.Calls()), 0)
}

func TestALostAnswerIsUnknownAndNotResentInSecret(t *testing.T) {
	t.Parallel()
	receiver, sender := NewReceiver(t, Receipt), NewSender("test")
	// Go would repeat a call only on a connection that it has used before.
	sender.Send(t.Context(), messageTo(receiver.URL))
	receiver.AnswerWith(HangUp)
	Equal(t, "outcome", sender.Send(t.Context(), messageTo(receiver.URL)).Outcome, integration.OutcomeUnknown)
	Equal(t, "calls", len(receiver.Calls()), 2)
}

func TestHalfAReceiptIsUnknown(t *testing.T) {
	t.Parallel()
	result := sendTo(t, func(w http.ResponseWriter, call Call) {
		w.Header().Set("Content-Length", "100")
		body(`{"event_id":`)(w, call)
	}, true)
	Equal(t, "outcome", result.Outcome, integration.OutcomeUnknown)
}

func TestGivingUpOnAReceiverAtWorkIsATimeout(t *testing.T) {
	t.Parallel()
	ctx, giveUp := context.WithCancel(t.Context())
	receiver := NewReceiver(t, func(http.ResponseWriter, Call) {
		giveUp()
		<-t.Context().Done()
	})
	Equal(t, "outcome", NewSender("test").Send(ctx, messageTo(receiver.URL)).Outcome, integration.OutcomeTimedOut)
}

func TestNoConnectionHadNoEffectAndRevealsNoURL(t *testing.T) {
	t.Parallel()
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	result := NewSender("test").Send(t.Context(), messageTo(closed.URL+"/secret-path"))
	Equal(t, "outcome", result.Outcome, integration.OutcomeFailed)
	Equal(t, "the answer names the path", strings.Contains(result.Answer, "secret-path"), false)
}

func TestOnlyTheStartOfAnAnswerIsKept(t *testing.T) {
	t.Parallel()
	Equal(t, "answer", sendTo(t, body("a"+strings.Repeat("è", 1<<20)), false).Answer, "a"+strings.Repeat("è", 249)+"\uFFFD")
}

func TestRetryAfterHasTwoForms(t *testing.T) {
	t.Parallel()
	now := new(Clock).Now()
	for header, want := range map[string]time.Duration{
		"120": 2 * time.Minute, now.Add(time.Minute).Format(http.TimeFormat): time.Minute,
		"": 0, "-5": 0, "soon": 0, now.Add(-time.Minute).Format(http.TimeFormat): 0,
	} {
		Equal(t, header, retryAfter(header, now), want)
	}
	Equal(t, "a huge number is long", retryAfter(strings.Repeat("9", 30), now) > time.Hour, true)
}
