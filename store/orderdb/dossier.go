package orderdb

import (
	"context"

	"semel/orders"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// Dossier returns what belongs to an order beside its own row.
func (s *Store) Dossier(ctx context.Context, order orders.Order) (orders.Dossier, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (d orders.Dossier, err error) {
		if d.Invoices, err = invoicesOf(c, order.Number); err != nil {
			return d, err
		}
		if d.Withdrawal, err = findWithdrawal(c, order.Number); err != nil {
			return d, err
		}
		if d.Restockable, err = restockable(c, order.Number); err != nil {
			return d, err
		}
		if d.Cards, err = cardBalances(c, order.Number); err != nil {
			return d, err
		}
		d.Attempt, err = lastCardAttempt(c, order.ID)
		return d, err
	})
}
