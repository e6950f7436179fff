package stripe

import (
	"context"
	"errors"
	"iter"
	"time"

	api "github.com/stripe/stripe-go/v85"

	"semel/orders/integration"
)

// Documents lists the payments that Semel asked for, each net of its refunds. The account's other sales are left out.
func (c *Client) Documents(ctx context.Context, to integration.Destination, since time.Time) iter.Seq2[integration.Document, error] {
	return func(yield func(integration.Document, error) bool) {
		filter := &api.PaymentIntentListParams{CreatedRange: &api.RangeQueryParams{GreaterThanOrEqual: since.Unix()}}
		filter.Limit = new(int64(longestPage))
		filter.AddExpand("data.latest_charge")
		for payment, err := range c.as(to.Stripe).V1PaymentIntents.List(ctx, filter).All(ctx) {
			if err != nil {
				yield(integration.Document{}, errors.New(troubleOf(err).words))
				return
			}
			if payment.Status != api.PaymentIntentStatusSucceeded || payment.Metadata[orderTag] == "" || payment.LatestCharge == nil {
				continue
			}
			if !yield(integration.Document{Reference: payment.Metadata[orderTag], Name: payment.ID, Total: payment.AmountReceived - payment.LatestCharge.AmountRefunded}, nil) {
				return
			}
		}
	}
}
