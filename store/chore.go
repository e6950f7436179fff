package store

import (
	"context"
	"errors"
	"sync"
	"time"

	"semel/internal/wait"
	"semel/orders"
	"semel/store/accessdb"
	"semel/store/customerdb"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

const (
	flushInterval = 5 * time.Second
	// sweepInterval can be long, because readers ignore what has expired even before it is swept.
	sweepInterval = time.Minute
)

// RunChores stores the counts of repeats, indexes new orders, sums new sales and deletes what has expired, until the context ends.
func (s *Store) RunChores(ctx context.Context) {
	flush, sweep := time.NewTicker(flushInterval), time.NewTicker(sweepInterval)
	defer flush.Stop()
	defer sweep.Stop()
	// These can take many minutes, so they must not hold the other chores up.
	var refreshing sync.WaitGroup
	defer refreshing.Wait()
	refreshing.Go(func() { s.doChore(ctx, s.RefreshWords) })
	refreshing.Go(func() { s.finishChore(ctx, s.BookPastSales) })
	refreshing.Go(func() { s.keepDoing(ctx, s.GatherOrders) })
	chore := s.sweep
	for {
		s.doChore(ctx, chore)
		select {
		case <-flush.C:
			chore = s.flush
		case <-sweep.C:
			chore = s.sweep
		case <-ctx.Done():
			return
		}
	}
}

func (s *Store) doChore(ctx context.Context, chore func(context.Context) error) (isDone bool) {
	err := chore(ctx)
	if err != nil && ctx.Err() == nil {
		s.db.Log.ErrorContext(ctx, "a chore failed", "error", err)
	}
	return err == nil
}

// finishChore tries until the chore is done, so that a disk which was full for a while needs no restart.
func (s *Store) finishChore(ctx context.Context, chore func(context.Context) error) {
	for !s.doChore(ctx, chore) {
		if !wait.For(ctx, sweepInterval) {
			return
		}
	}
}

// keepDoing repeats a chore that may have a long way to catch up.
func (s *Store) keepDoing(ctx context.Context, chore func(context.Context) error) {
	for {
		s.doChore(ctx, chore)
		if !wait.For(ctx, flushInterval) {
			return
		}
	}
}

func (s *Store) flush(ctx context.Context) error {
	return errors.Join(s.flushRepeats(ctx), s.IndexOrders(ctx), s.SumSales(ctx))
}

func (s *Store) sweep(ctx context.Context) error {
	return errors.Join(
		s.MatchCertain(ctx, orders.Actor{Kind: orders.ByShop}),
		s.noteTime(ctx),
		s.IndexOrders(ctx),
		s.EraseWaiting(ctx),
		s.prune(ctx),
		s.sweepKeys(ctx),
		s.db.Write(ctx, accessdb.SweepSignIns),
		s.db.Write(ctx, customerdb.SweepSignIns),
		s.ExpireTexts(ctx),
		s.SendReminders(ctx),
		s.SweepRuns(ctx),
		s.sampleStuck(ctx),
		s.RaiseAlerts(ctx),
	)
}

// noteTime stores the hour while the clock is trusted, so that the next start can notice a jump.
// It also ends backoffs that reach so far ahead that only a wrong clock can have set them.
func (s *Store) noteTime(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *shopdb.Tx) error {
		if now := s.db.Clock.Read(); now.Earliest.Equal(now.Latest) {
			hour := sqlite.Millis(now.Earliest.Truncate(time.Hour))
			if err := tx.Exec(`update settings set seen_at = ?1 where seen_at != ?1`, hour); err != nil {
				return err
			}
		}
		return tx.Exec(`
			update deliveries indexed by deliveries_by_due set due_at = 0, held_until = 0
			where destination_number in (select number from destinations) and state = 'pending' and not waiting and due_at > ?`,
			sqlite.Millis(tx.Now.Add(shopdb.LongestStop)))
	})
}
