package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/validation"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/orders/wire"
	"semel/store"
)

const (
	jsonType    = "application/json"
	problemType = "application/problem+json"

	// These keep the answer to a large bad request small. A field's name and a message may both quote it.
	maxListedMistakes = 20
	maxFieldLength    = 150
	maxMessageLength  = 500
)

// problem is an error that is ready to be answered.
type problem wire.Problem

func (p *problem) Error() string { return p.Detail }

// GetStatus and ContentType tell huma how to answer with a problem of its own making.
func (p *problem) GetStatus() int            { return p.Status }
func (p *problem) ContentType(string) string { return problemType }

func newProblem(status int, code, detail string) *problem {
	return &problem{Status: status, Title: http.StatusText(status), Code: code, Detail: detail}
}

// problemOf is the one place where errors become statuses. What it does not
// expect is logged, and shown only as internal.
func (a *api) problemOf(ctx context.Context, err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if invalid, ok := errors.AsType[check.Invalid](err); ok {
		return problemOfInvalid(invalid)
	}
	if refusal, ok := errors.AsType[*check.Refusal](err); ok {
		return problemOfRefusal(refusal)
	}
	switch {
	case errors.Is(err, store.ErrKeyReused):
		return newProblem(http.StatusUnprocessableEntity, integration.KeyReusedCode,
			"This key was first used with another method, path or body. A new operation needs a new key.")
	case errors.Is(err, store.ErrKeyErased):
		return newProblem(http.StatusGone, string(check.Erased), "This request was carried out. Its answer has been erased with its buyer.")
	case errors.Is(err, store.ErrDiskFull):
		return newProblem(http.StatusServiceUnavailable, "unavailable",
			"The shop's disk is full or failing. Send the request again with the same key.")
	case errors.Is(err, store.ErrKeyInProgress):
		return newProblem(http.StatusConflict, "idempotency_key_in_progress",
			"The first request with this key is still running. Send this one again, with the same key, to get its answer.")
	case errors.Is(err, orders.ErrNotFromStripe):
		return newProblem(http.StatusUnauthorized, "unauthorized",
			"The signature does not match. Check the webhook's secret in the admin, and the server's clock.")
	case store.IsUnavailable(err), errors.Is(err, orders.ErrStripeSilent):
		return newProblem(http.StatusServiceUnavailable, "unavailable",
			"The shop cannot take this request now. Send it again with the same key.")
	default:
		a.log.ErrorContext(ctx, "API call failed", "error", err)
		return internalProblem()
	}
}

func internalProblem() *problem {
	return newProblem(http.StatusInternalServerError, "internal_error",
		"Something failed in the shop. Send the request again with the same key.")
}

func problemOfRefusal(refusal *check.Refusal) *problem {
	status := http.StatusUnprocessableEntity
	if refusal.Code == check.NotFound {
		status = http.StatusNotFound
	}
	p := newProblem(status, string(refusal.Code), check.Shorten(refusal.Detail, maxMessageLength))
	p.SKU = check.Shorten(refusal.SKU, check.MaxCodeLength)
	p.Available = refusal.Available
	p.OrderID = refusal.OrderID
	p.PaymentID = refusal.PaymentID
	p.RefundID = refusal.RefundID
	p.InvoiceID = refusal.InvoiceID
	p.CustomerID = refusal.CustomerID
	return p
}

func malformed(field, message string) check.Invalid {
	return check.Invalid{{Field: field, Fault: check.Malformed, Message: message}}
}

func problemOfInvalid(invalid check.Invalid) *problem {
	invalid = slices.Clone(invalid[:min(len(invalid), maxListedMistakes)])
	for i, mistake := range invalid {
		invalid[i].Field = check.Shorten(mistake.Field, maxFieldLength)
		invalid[i].Message = check.Shorten(mistake.Message, maxMessageLength)
	}
	p := newProblem(http.StatusBadRequest, "invalid_request", invalid.Error())
	p.Errors = wire.NewFieldProblems(invalid)
	return p
}

// problemFromHuma words the mistakes that huma finds in a request's shape like those that the rules find.
func problemFromHuma(status int, _ string, errs ...error) huma.StatusError {
	if status >= http.StatusInternalServerError {
		return internalProblem()
	}
	var invalid check.Invalid
	for _, err := range errs[:min(len(errs), maxListedMistakes)] {
		if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			invalid.Add(describeMistake(detail))
		}
	}
	return problemOfInvalid(invalid)
}

func describeMistake(detail *huma.ErrorDetail) (field, message string) {
	location, message := detail.Location, "is not valid: "+detail.Message
	var missing string
	if _, err := fmt.Sscanf(detail.Message, validation.MsgExpectedRequiredProperty, &missing); err == nil {
		location += "." + missing
		message = "is required"
	} else if detail.Message == validation.MsgUnexpectedProperty {
		message = "is not a known member"
	}
	// A location starts with "body", "query" or "path".
	if _, field, nested := strings.Cut(location, "."); nested {
		return field, message
	}
	return location, message
}

func answerOf[T any](status int, value T) (store.Answer, error) {
	if status == http.StatusNoContent {
		return store.Answer{Status: status}, nil
	}
	body, err := json.Marshal(value)
	return store.Answer{Status: status, Body: body}, err
}

func writeProblem(w http.ResponseWriter, p *problem) {
	switch p.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusConflict, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	answer, _ := answerOf(p.Status, p) // A problem holds only text and numbers.
	writeAnswer(w, answer)
}

func writeAnswer(w http.ResponseWriter, answer store.Answer) {
	switch {
	case answer.Status >= http.StatusBadRequest:
		w.Header().Set("Content-Type", problemType)
	case len(answer.Body) > 0:
		w.Header().Set("Content-Type", jsonType)
	}
	if answer.Replayed {
		w.Header().Set("Idempotent-Replayed", "true")
	}
	w.WriteHeader(answer.Status)
	_, _ = w.Write(answer.Body) // A caller that has left will ask again.
}

// WriteOverloaded turns a call away before anything of it was looked at.
func WriteOverloaded(w http.ResponseWriter, r *http.Request) {
	writeProblem(w, new(api).problemOf(r.Context(), store.ErrOverloaded))
}
