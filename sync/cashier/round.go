package cashier

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"semel/internal/wait"
	"semel/orders"
	"semel/store"
	"semel/store/orderdb"
)

const (
	roundEvery = time.Second
	roundSize  = 20

	// A sweep finds recent refunds whose webhook never came. Reconciliation finds older ones.
	sweepEvery  = time.Hour
	sweepMaxAge = 30 * 24 * time.Hour
)

// Run asks Stripe about what no webhook has settled, and ends holds, until the context ends.
func (c *Cashier) Run(ctx context.Context, log *slog.Logger) {
	defer c.stopAsking()
	var sweptAt time.Time
	for ctx.Err() == nil {
		err := errors.Join(c.refreshDue(ctx), c.store.ReleaseHolds(ctx))
		if now := c.store.Now(); now.Sub(sweptAt).Abs() >= sweepEvery {
			sweepErr := c.sweepRefunds(ctx)
			sweptAt = now
			if sweepErr != nil {
				// Backdating a failed sweep makes the next one due after CardCheckEvery.
				sweptAt = now.Add(orders.CardCheckEvery - sweepEvery)
			}
			err = errors.Join(err, sweepErr)
		}
		if err != nil && ctx.Err() == nil {
			log.ErrorContext(ctx, "payments could not be followed up", "error", err)
		}
		wait.For(ctx, roundEvery)
	}
}

func (c *Cashier) refreshDue(ctx context.Context) error {
	due, err := c.store.DueCardAttempts(ctx, roundSize)
	for _, attempt := range due {
		err = errors.Join(err, c.refresh(ctx, attempt))
	}
	return err
}

func (c *Cashier) sweepRefunds(ctx context.Context) error {
	account, err := c.account(ctx)
	if err != nil || account.SecretKey == "" {
		return err
	}
	recent, err := c.stripe.RefundsSince(ctx, account, c.store.Now().Add(-sweepMaxAge))
	if err != nil {
		return orders.ErrStripeSilent // Stripe's own message may quote a part of the secret key.
	}
	byPayment := map[string][]orders.RefundReport{}
	for _, report := range recent {
		byPayment[report.CardPayment] = append(byPayment[report.CardPayment], report)
	}
	waiting, err := c.store.PaymentsWithPendingRefunds(ctx)
	for _, payment := range waiting {
		// A payment that Stripe no longer knows must not fail every sweep. The next one asks again.
		if all, err := c.stripe.RefundsOf(ctx, account, payment); err == nil {
			byPayment[payment] = all
		}
	}
	for _, reports := range byPayment {
		_, applyErr := store.Apply(ctx, c.store, store.As(orders.ByStripe, orderdb.NoteRefunds(reports)))
		err = errors.Join(err, applyErr)
	}
	return err
}
