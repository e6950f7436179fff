// Package webhook sends events as signed HTTP calls, by the Standard Webhooks specification.
package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"semel/orders"
)

const (
	// maxAnswerBytes is far more than a receipt takes. The rest is not read.
	maxAnswerBytes = 64 << 10

	// idleTimeout is shorter than that of common servers (Node's is 5 s). A call
	// on a connection that the receiver is just closing has an unknown outcome.
	idleTimeout = time.Second
)

// Sender posts events to webhook destinations.
type Sender struct {
	// A bare transport follows no redirects and keeps no cookies.
	transport *http.Transport
	userAgent string
}

// NewSender returns a sender that names this version of Semel in its calls.
func NewSender(version string) *Sender {
	return &Sender{
		userAgent: "Semel/" + version,
		transport: &http.Transport{
			// No proxy is taken from the environment: it would dial in our place, unchecked.
			DialContext:            (&net.Dialer{Control: checkAddress}).DialContext,
			IdleConnTimeout:        idleTimeout,
			MaxIdleConnsPerHost:    64,
			MaxResponseHeaderBytes: maxAnswerBytes,
		},
	}
}

// checkAddress sees the address that a name has resolved to, just before it is dialled.
func checkAddress(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err == nil && !orders.MayDial(target.Addr()) {
		return errors.New("link-local and multicast addresses are refused")
	}
	return err
}

// Send makes one call.
func (s *Sender) Send(ctx context.Context, message orders.Message) orders.Result {
	var connected atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := s.request(traced, message)
	if err != nil {
		return unanswered(ctx, err, false)
	}
	response, err := s.transport.RoundTrip(request)
	if err != nil {
		return unanswered(ctx, err, connected.Load())
	}
	defer response.Body.Close()

	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	result := interpret(message, response, body)
	if err != nil && result.Outcome == orders.OutcomeNoReceipt {
		// The receipt may have been in the part that was lost.
		result = unanswered(ctx, err, true)
		result.Status = response.StatusCode
	}
	return result
}

func (s *Sender) request(ctx context.Context, message orders.Message) (*http.Request, error) {
	// The receiver compares this with its own clock, so it is the real time.
	sentAt := time.Now()
	signatures, err := sign(message, sentAt)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, message.Destination.URL, bytes.NewReader(message.Body))
	if err != nil {
		return nil, err
	}
	// Go silently repeats a call that has an Idempotency-Key and a body that it
	// can rewind. Every attempt must be one that the shop has recorded.
	request.GetBody = nil

	s.introduce(request, message.Destination)
	header := request.Header
	header.Set("Content-Type", "application/json")
	header.Set("Idempotency-Key", message.Key)
	header.Set(standardwebhooks.HeaderWebhookID, message.EventID)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(sentAt.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, signatures)
	return request, nil
}

func (s *Sender) introduce(request *http.Request, destination orders.Destination) {
	request.Header.Set("User-Agent", s.userAgent)
	for name, value := range destination.Headers {
		request.Header.Set(name, value)
	}
}

// sign returns a signature for each secret in force: two while a rotation overlaps.
func sign(message orders.Message, sentAt time.Time) (string, error) {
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

// withoutURL drops the URL from an error, as it may hold a secret.
func withoutURL(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return withURL.Err
	}
	return err
}

// unanswered judges a call that got no answer. Only one that never had a
// connection is known to have had no effect.
func unanswered(ctx context.Context, err error, connected bool) orders.Result {
	err = withoutURL(err)
	switch {
	case !connected:
		return orders.Result{Outcome: orders.OutcomeFailed, Answer: excerpt(fmt.Sprintf("No connection: %v", err))}
	case ctx.Err() != nil:
		return orders.Result{Outcome: orders.OutcomeTimedOut, Answer: "No answer in time."}
	default:
		return orders.Result{Outcome: orders.OutcomeUnknown, Answer: excerpt(fmt.Sprintf("The connection broke: %v", err))}
	}
}
