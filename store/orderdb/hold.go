package orderdb

import (
	"context"

	"semel/orders"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// ReleaseHolds ends the holds that have run out.
func (s *Store) ReleaseHolds(ctx context.Context) error {
	if ids, err := shopdb.Read(ctx, s.db, s.endedHolds); err != nil || len(ids) == 0 {
		return err
	}
	return s.db.InBatches(ctx, func(tx *shopdb.Tx) (int64, error) {
		tx.Actor = orders.Actor{Kind: orders.ByShop}
		ids, err := s.endedHolds(tx.Conn)
		if err != nil {
			return 0, err
		}
		return int64(len(ids)), ActOnEach(tx, ids, orders.EndHold{})
	})
}

// endedHolds passes over the orders that [orders.EndHold] would leave alone, so that they cannot fill every batch.
func (s *Store) endedHolds(c *sqlite.Conn) ([]string, error) {
	return sqlite.All(c, sqlite.Single[string], `
		select id from orders o indexed by orders_by_hold
		where hold_until > 0 and hold_until <= ? and (select waits_since = 0 from settings)
			and not exists (select 1 from card_attempts where order_number = o.number and state = 'live')
		limit ?`, sqlite.Millis(s.db.Clock.Read().Earliest), shopdb.SweepBatch)
}
