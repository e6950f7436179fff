package api

import (
	"context"
	"log/slog"
	"net/http"
)

// NewStripeHook returns the handler of Stripe's webhooks.
func NewStripeHook(log *slog.Logger, handle func(ctx context.Context, body []byte, signature string) error) http.Handler {
	a := &api{log: log}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := readBody(w, r)
		if err != nil {
			writeProblem(w, a.problemOf(r.Context(), err))
			return
		}
		if err := handle(r.Context(), body, r.Header.Get("Stripe-Signature")); err != nil {
			writeProblem(w, a.problemOf(r.Context(), err))
		}
	})
}
