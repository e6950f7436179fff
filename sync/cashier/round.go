package cashier

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"semel/orders"
	"semel/store"
	"semel/store/orderdb"
)

const (
	roundEvery = time.Second
	roundSize  = 20

	// Refunds whose webhook never came are found this late, if they are this young. Reconciliation finds older ones.
	sweepEvery = time.Hour
	sweepReach = 30 * 24 * time.Hour
)

// Run asks Stripe about what no webhook has settled, and ends holds, until the context ends.
func (c *Cashier) Run(ctx context.Context, log *slog.Logger) {
	var sweptAt time.Time
	for ctx.Err() == nil {
		err := errors.Join(c.refreshDue(ctx), c.store.ReleaseHolds(ctx))
		if now := c.store.Now(); now.Sub(sweptAt).Abs() >= sweepEvery {
			failed := c.sweepRefunds(ctx)
			sweptAt = now
			err = errors.Join(err, failed)
			if failed != nil {
				sweptAt = now.Add(orders.CardCheckEvery - sweepEvery)
			}
		}
		if err != nil && ctx.Err() == nil {
			log.ErrorContext(ctx, "payments could not be followed up", "error", err)
		}
		select {
		case <-time.After(roundEvery):
		case <-ctx.Done():
		}
	}
}

func (c *Cashier) refreshDue(ctx context.Context) error {
	due, err := c.store.DueCardAttempts(ctx, roundSize)
	for _, attempt := range due {
		_, failed := c.Refresh(ctx, attempt)
		err = errors.Join(err, failed)
	}
	return err
}

func (c *Cashier) sweepRefunds(ctx context.Context) error {
	account, err := c.account(ctx)
	if err != nil || account.SecretKey == "" {
		return err
	}
	recent, err := c.stripe.RefundsSince(ctx, account, c.store.Now().Add(-sweepReach))
	if err != nil {
		return orders.ErrStripeSilent // Its words may quote a part of the key.
	}
	byPayment := map[string][]orders.RefundReport{}
	for _, report := range recent {
		byPayment[report.CardPayment] = append(byPayment[report.CardPayment], report)
	}
	waiting, err := c.store.PaymentsWithPendingRefunds(ctx)
	for _, payment := range waiting {
		if all, failed := c.stripe.RefundsOf(ctx, account, payment); failed == nil {
			byPayment[payment] = all
		}
	}
	for _, reports := range byPayment {
		_, failed := store.Apply(ctx, c.store, store.As(orders.ByStripe, orderdb.NoteRefunds(reports)))
		err = errors.Join(err, failed)
	}
	return err
}
