package stripe

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	api "github.com/stripe/stripe-go/v85"

	"semel/orders"
	"semel/orders/integration"
	"semel/orders/wire"
)

// Send makes the refund that an event asks for.
func (c *Client) Send(ctx context.Context, message integration.Message) integration.Result {
	var event wire.Event
	if err := json.Unmarshal(message.Body, &event); err != nil || event.Data.Refund == nil {
		return integration.Result{Outcome: integration.OutcomeRefused, Answer: "This event asks for no refund."}
	}
	refund, account := event.Data.Refund, message.Destination.Stripe
	// Look for the refund before making it. Stripe forgets an idempotency key after a day, and replays an error under it
	// even if the refund has been made since. A first attempt looks too, as a restored shop may have forgotten earlier ones.
	earlier, err := c.RefundsOf(ctx, account, refund.CardPayment)
	if err != nil {
		failure := failureOf(err)
		return integration.Result{Outcome: integration.OutcomeFailed, Status: failure.status, Answer: failure.message}
	}
	if i := slices.IndexFunc(earlier, func(r orders.RefundReport) bool { return r.RefundID == refund.ID }); i >= 0 {
		return confirmed(earlier[i])
	}
	made, err := c.as(account).V1Refunds.Create(ctx, &api.RefundCreateParams{
		Params: api.Params{IdempotencyKey: &refund.ID}, PaymentIntent: &refund.CardPayment, Amount: &refund.Amount,
		Metadata: map[string]string{orderTag: refund.OrderID, refundTag: refund.ID},
	})
	if err != nil {
		return notRefunded(refund.ID, refund.CardPayment, failureOf(err))
	}
	return confirmed(refundReportOf(made))
}

func notRefunded(refundID, paymentID string, failure callFailure) integration.Result {
	result := integration.Result{Outcome: integration.OutcomeUnknown, Status: failure.status, Answer: failure.message}
	switch {
	case failure.isRefusal():
		// The delivery has done its work. It is the refund that has failed, and the owner is told so.
		result.Outcome = integration.OutcomeDelivered
		result.Refunds = []orders.RefundReport{{RefundID: refundID, CardPayment: paymentID, State: orders.RefundFailed, Failure: failure.message}}
	case slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests}, failure.status):
		result.Outcome = integration.OutcomeFailed
	}
	return result
}

func confirmed(report orders.RefundReport) integration.Result {
	return integration.Result{
		Outcome: integration.OutcomeConfirmed, Status: http.StatusOK,
		Document: report.ProviderID, Refunds: []orders.RefundReport{report},
	}
}

// RefundsOf returns a payment's refunds, whoever made them.
func (c *Client) RefundsOf(ctx context.Context, account integration.StripeAccount, paymentID string) ([]orders.RefundReport, error) {
	return listRefunds(ctx, c.as(account), &api.RefundListParams{PaymentIntent: &paymentID})
}

// RefundsSince returns the account's refunds from some time on.
func (c *Client) RefundsSince(ctx context.Context, account integration.StripeAccount, since time.Time) ([]orders.RefundReport, error) {
	return listRefunds(ctx, c.as(account), &api.RefundListParams{CreatedRange: &api.RangeQueryParams{GreaterThanOrEqual: since.Unix()}})
}

// listRefunds returns the refunds that match a filter, oldest first.
func listRefunds(ctx context.Context, client *api.Client, filter *api.RefundListParams) ([]orders.RefundReport, error) {
	filter.Limit = new(int64(maxPageLength))
	var reports []orders.RefundReport
	for refund, err := range client.V1Refunds.List(ctx, filter).All(ctx) {
		if err != nil {
			return nil, err
		}
		reports = append(reports, refundReportOf(refund))
	}
	slices.Reverse(reports)
	return reports, nil
}

func refundReportOf(refund *api.Refund) orders.RefundReport {
	report := orders.RefundReport{
		RefundID: refund.Metadata[refundTag], ProviderID: refund.ID, Amount: refund.Amount, State: orders.RefundPending,
	}
	if refund.PaymentIntent != nil {
		report.CardPayment = refund.PaymentIntent.ID
	}
	switch refund.Status {
	case api.RefundStatusSucceeded:
		report.State = orders.RefundSucceeded
	case api.RefundStatusFailed, api.RefundStatusCanceled:
		report.State = orders.RefundFailed
		report.Failure = cmp.Or(string(refund.FailureReason), string(refund.Status))
	}
	return report
}
