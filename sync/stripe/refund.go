package stripe

import (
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
	// Stripe forgets a key after a day, and under it repeats an error even if it has made the refund since.
	// A first attempt looks too, as a restore can have forgotten the earlier ones.
	earlier, err := c.RefundsOf(ctx, account, refund.CardPayment)
	if err != nil {
		t := troubleOf(err)
		return integration.Result{Outcome: integration.OutcomeFailed, Status: t.status, Answer: t.words}
	}
	if i := slices.IndexFunc(earlier, func(r orders.RefundReport) bool { return r.RefundID == refund.ID }); i >= 0 {
		return confirmed(earlier[i])
	}
	made, err := c.as(account).V1Refunds.Create(ctx, &api.RefundCreateParams{
		Params: api.Params{IdempotencyKey: &refund.ID}, PaymentIntent: &refund.CardPayment, Amount: &refund.Amount,
		Metadata: map[string]string{orderTag: refund.OrderID, refundTag: refund.ID},
	})
	if err == nil {
		return confirmed(refundReportOf(made))
	}
	t := troubleOf(err)
	result := integration.Result{Outcome: integration.OutcomeUnknown, Status: t.status, Answer: t.words}
	switch {
	case t.isRefusal():
		// The delivery has done its work: it is the refund that has failed, and the owner is told so.
		result.Outcome = integration.OutcomeDelivered
		result.Refunds = []orders.RefundReport{{RefundID: refund.ID, CardPayment: refund.CardPayment, State: orders.RefundFailed, Failure: t.words}}
	case slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests}, t.status):
		result.Outcome = integration.OutcomeFailed
	}
	return result
}

func confirmed(report orders.RefundReport) integration.Result {
	return integration.Result{Outcome: integration.OutcomeConfirmed, Status: http.StatusOK, Document: report.ProviderID, Refunds: []orders.RefundReport{report}}
}

// RefundsOf returns a payment's refunds, whoever made them.
func (c *Client) RefundsOf(ctx context.Context, account integration.StripeAccount, paymentID string) ([]orders.RefundReport, error) {
	return c.refunds(ctx, account, &api.RefundListParams{PaymentIntent: &paymentID})
}

// RefundsSince returns the account's refunds from some time on.
func (c *Client) RefundsSince(ctx context.Context, account integration.StripeAccount, since time.Time) ([]orders.RefundReport, error) {
	return c.refunds(ctx, account, &api.RefundListParams{CreatedRange: &api.RangeQueryParams{GreaterThanOrEqual: since.Unix()}})
}

// refunds returns the oldest first.
func (c *Client) refunds(ctx context.Context, account integration.StripeAccount, filter *api.RefundListParams) (reports []orders.RefundReport, _ error) {
	filter.Limit = new(int64(longestPage))
	for refund, err := range c.as(account).V1Refunds.List(ctx, filter).All(ctx) {
		if err != nil {
			return nil, err
		}
		reports = append(reports, refundReportOf(refund))
	}
	slices.Reverse(reports)
	return reports, nil
}

func refundReportOf(refund *api.Refund) orders.RefundReport {
	report := orders.RefundReport{RefundID: refund.Metadata[refundTag], ProviderID: refund.ID, Amount: refund.Amount, State: orders.RefundPending}
	if refund.PaymentIntent != nil {
		report.CardPayment = refund.PaymentIntent.ID
	}
	switch refund.Status {
	case api.RefundStatusSucceeded:
		report.State = orders.RefundSucceeded
	case api.RefundStatusFailed, api.RefundStatusCanceled:
		report.State = orders.RefundFailed
		report.Failure = string(refund.FailureReason)
	}
	return report
}
