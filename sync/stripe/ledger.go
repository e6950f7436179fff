package stripe

import (
	"context"
	"errors"
	"iter"
	"time"

	api "github.com/stripe/stripe-go/v85"

	"semel/orders/integration"
)

// Documents lists the payments that Semel asked for, each net of its refunds. The account's other payments are left out.
func (c *Client) Documents(ctx context.Context, to integration.Destination, since time.Time) iter.Seq2[integration.Document, error] {
	return func(yield func(integration.Document, error) bool) {
		filter := &api.PaymentIntentListParams{CreatedRange: &api.RangeQueryParams{GreaterThanOrEqual: since.Unix()}}
		filter.Limit = new(int64(maxPageLength))
		filter.AddExpand("data.latest_charge")
		for payment, err := range c.as(to.Stripe).V1PaymentIntents.List(ctx, filter).All(ctx) {
			if err != nil {
				yield(integration.Document{}, errors.New(failureOf(err).message))
				return
			}
			orderID := payment.Metadata[orderTag]
			if payment.Status != api.PaymentIntentStatusSucceeded || orderID == "" || payment.LatestCharge == nil {
				continue
			}
			net := payment.AmountReceived - payment.LatestCharge.AmountRefunded
			if !yield(integration.Document{Reference: orderID, Name: payment.ID, Total: net}, nil) {
				return
			}
		}
	}
}
