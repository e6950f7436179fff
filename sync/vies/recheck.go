package vies

import (
	"context"

	"semel/internal/wait"
	"semel/orders"
	"semel/orders/integration"
	"semel/orders/tax"
	"semel/store"
	"semel/store/orderdb"
)

// perRound keeps a shop from being blocked for asking too much.
const perRound = 20

// Run asks again about the numbers that VIES could not check, ever less often while it cannot, until the context ends.
func (c *Client) Run(ctx context.Context, schedule integration.Schedule) {
	for pause := schedule.RetryMin; ; {
		if !wait.For(ctx, pause) {
			return
		}
		left, err := c.Recheck(ctx)
		if err != nil && ctx.Err() == nil {
			c.log.ErrorContext(ctx, "checking VAT numbers again failed", "error", err)
		}
		pause = min(2*pause, schedule.RetryMax)
		if left == 0 && err == nil {
			pause = schedule.RetryMin
		}
	}
}

// Recheck makes one round, and returns how many of its numbers are still unchecked.
func (c *Client) Recheck(ctx context.Context) (left int, _ error) {
	unchecked, err := c.store.UncheckedIDs(ctx, perRound)
	for _, id := range unchecked {
		check := c.Check(ctx, id.VATID)
		if check.Result == "" || check.Result == tax.IDUnavailable {
			left++
			continue
		}
		record := orderdb.Act(id.OrderID, orders.RecordVATCheck{VATID: id.VATID, Check: check})
		if _, err := store.Apply(ctx, c.store, store.As(orders.ByShop, record)); err != nil {
			return left, err
		}
	}
	return left, err
}
