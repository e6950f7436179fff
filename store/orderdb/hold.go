package orderdb

import (
	"context"

	"semel/orders"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// ReleaseHolds cancels the unpaid orders whose hold has ended. One with a live attempt waits until Stripe has said what became of it,
// and all wait after a restore, which may have forgotten their payment.
func (s *Store) ReleaseHolds(ctx context.Context) error {
	due := func(c *sqlite.Conn) ([]string, error) {
		return sqlite.All(c, sqlite.Single[string], `
			select id from orders o indexed by orders_by_hold where hold_until > 0 and hold_until <= ? and (select waits_since = 0 from settings)
				and not exists (select 1 from card_attempts where order_number = o.number and state = 'live') limit ?`, sqlite.Millis(s.db.Clock.Read().Earliest), shopdb.SweepBatch)
	}
	if ids, err := shopdb.Read(ctx, s.db, due); err != nil || len(ids) == 0 {
		return err
	}
	return s.db.InBatches(ctx, func(tx *shopdb.Tx) (int64, error) {
		tx.Actor = orders.Actor{Kind: orders.ByShop}
		ids, err := due(tx.Conn)
		for i := 0; err == nil && i < len(ids); i++ {
			_, err = Act(ids[i], orders.Cancel{})(tx)
		}
		return int64(len(ids)), err
	})
}
