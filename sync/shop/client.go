package shop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"semel/internal/wait"
	"semel/orders"
	"semel/orders/channel"
	"semel/orders/integration"
	"semel/sync/remote"
)

const (
	maxAnswerBytes = 64 << 20

	// A shop that is asked too fast is waited for, as a long reading would otherwise never get to its end.
	maxThrottlings = 8
	longestWait    = 10 * time.Second
	usualWait      = 2 * time.Second
)

// Client calls shops.
type Client struct {
	caller  *remote.Caller
	timeout time.Duration
}

// NewClient returns a client that waits up to a timeout for each answer.
func NewClient(version string, timeout time.Duration) Client {
	return Client{caller: remote.NewCaller(version), timeout: timeout}
}

// Refusal is an answer that is no success.
type Refusal struct {
	remote.Answer

	Mistake channel.Mistake
}

func (r Refusal) Error() string { return r.Mistake.Error() }

// Unwrap lets a caller ask for the mistake alone.
func (r Refusal) Unwrap() error { return r.Mistake }

// StatusOf returns the status with which a call was refused, or 0.
func StatusOf(err error) int {
	refusal, _ := errors.AsType[Refusal](err)
	return refusal.Status
}

// Do makes a call, and reads its answer as JSON. A call that was throttled has had no effect, so it is made again.
func (c Client) Do(ctx context.Context, call remote.Call, into any) (remote.Answer, error) {
	call.MaxAnswerBytes = maxAnswerBytes
	for throttlings := 0; ; throttlings++ {
		answer, err := c.once(ctx, call)
		switch {
		case err != nil:
			return answer, err
		case answer.Status == http.StatusTooManyRequests && throttlings < maxThrottlings && retryAfter(answer) <= longestWait:
			wait.For(ctx, retryAfter(answer))
		case answer.Status >= http.StatusMultipleChoices:
			return answer, Refusal{answer, mistakeOf(answer)}
		case json.Unmarshal(answer.Body, into) != nil:
			return answer, Refusal{answer, channel.Mistake{Kind: channel.NoAPI, Subject: "its answer is not the JSON that was expected"}}
		default:
			return answer, nil
		}
	}
}

func (c Client) once(ctx context.Context, call remote.Call) (remote.Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	return c.caller.Do(ctx, call)
}

// retryAfter reads fractions too, which Shopify sends.
func retryAfter(answer remote.Answer) time.Duration {
	seconds, err := strconv.ParseFloat(answer.Header.Get("Retry-After"), 64)
	if err != nil || !(seconds >= 0) {
		return usualWait
	}
	return time.Duration(min(seconds, time.Hour.Seconds()) * float64(time.Second))
}

func mistakeOf(answer remote.Answer) channel.Mistake {
	mistake := channel.Mistake{Kind: channel.Unreachable, Subject: fmt.Sprint("HTTP ", answer.Status)}
	switch answer.Status {
	case http.StatusUnauthorized:
		mistake.Kind = channel.SignInRefused
	case http.StatusForbidden:
		mistake.Kind = channel.MayNotRead
	case http.StatusNotFound:
		mistake.Kind = channel.NoAPI
	case http.StatusTooManyRequests:
		mistake.Kind = channel.Throttled
	}
	// Only the host is kept, as the query may hold the credentials.
	if target, err := url.Parse(answer.Header.Get("Location")); err == nil && target.Host != "" && answer.Status < http.StatusBadRequest {
		return channel.Mistake{Kind: channel.Redirected, Subject: target.Scheme + "://" + target.Host}
	}
	return mistake
}

// MistakeOf says what an error shows to be wrong with a connection. It returns false for an error of Semel's own.
func MistakeOf(err error) (channel.Mistake, bool) {
	if failure, isUnanswered := errors.AsType[remote.Failure](err); isUnanswered {
		return channel.Mistake{Kind: channel.Unreachable, Subject: failure.Answer}, true
	}
	return errors.AsType[channel.Mistake](err)
}

// PauseAfter returns how long the shop has asked to be left alone.
func PauseAfter(err error) time.Duration {
	if refusal, _ := errors.AsType[Refusal](err); refusal.Status == http.StatusTooManyRequests {
		return retryAfter(refusal.Answer)
	}
	return 0
}

// ResultOf turns the end of [Adapter.Tell] into the result of an attempt.
func ResultOf(err error) integration.Result {
	if err == nil {
		return integration.Result{Outcome: integration.OutcomeConfirmed, Status: http.StatusOK}
	}
	refusal, isRefused := errors.AsType[Refusal](err)
	if !isRefused {
		return remote.ResultOf(err)
	}
	result := integration.Obstacle{Kind: integration.ShopAccess, Subject: refusal.Mistake.Subject}.Result()
	switch {
	case refusal.Mistake.Kind == channel.Throttled:
		result = integration.Result{Outcome: integration.OutcomeFailed, Answer: "The shop is asked too often.", RetryAfter: PauseAfter(err)}
	case refusal.Status >= http.StatusInternalServerError:
		result = integration.Result{Outcome: integration.OutcomeUnknown, Answer: remote.Excerpt(string(refusal.Body))}
	case refusal.Status == http.StatusBadRequest || refusal.Status == http.StatusUnprocessableEntity:
		result = integration.Obstacle{Kind: integration.ShopRefused, Subject: remote.Excerpt(string(refusal.Body))}.Result()
	}
	result.Status = refusal.Status
	return result
}

// Closed is the obstacle of an order that its shop no longer wants shipped.
func Closed(order orders.Order) error {
	return integration.Obstacle{Kind: integration.ShopClosed, Subject: order.DisplayNumber}
}
