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
	signer, err := standardwebhooks.NewWebhook(message.Destination.Secret)
	if err != nil {
		return nil, err
	}
	// The receiver compares this with its own clock, so it is the real time.
	sentAt := time.Now()
	signature, err := signer.Sign(message.EventID, sentAt, message.Body)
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

	header := request.Header
	header.Set("User-Agent", s.userAgent)
	for name, value := range message.Destination.Headers {
		header.Set(name, value)
	}
	header.Set("Content-Type", "application/json")
	header.Set("Idempotency-Key", message.Key)
	header.Set(standardwebhooks.HeaderWebhookID, message.EventID)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(sentAt.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}

// unanswered judges a call that got no answer. Only one that never had a
// connection is known to have had no effect.
func unanswered(ctx context.Context, err error, connected bool) orders.Result {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err // The URL may hold a secret.
	}
	switch {
	case !connected:
		return orders.Result{Outcome: orders.OutcomeFailed, Answer: excerpt(fmt.Sprintf("No connection: %v", err))}
	case ctx.Err() != nil:
		return orders.Result{Outcome: orders.OutcomeTimedOut, Answer: "No answer in time."}
	default:
		return orders.Result{Outcome: orders.OutcomeUnknown, Answer: excerpt(fmt.Sprintf("The connection broke: %v", err))}
	}
}
