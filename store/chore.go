package store

import (
	"context"
	"errors"
	"time"
)

const (
	flushInterval = 5 * time.Second
	// sweepInterval can be long: what has expired counts as such from its time on, swept or not.
	sweepInterval = time.Minute
	// sweepBatch keeps one sweep from holding up the orders queued behind it.
	sweepBatch = 500
)

// RunChores stores the counts of repeats, indexes new orders and deletes what has expired, until the context ends.
func (s *Store) RunChores(ctx context.Context) {
	flush, sweep := time.NewTicker(flushInterval), time.NewTicker(sweepInterval)
	defer flush.Stop()
	defer sweep.Stop()
	for chore := s.sweep; ; {
		if err := chore(ctx); err != nil && ctx.Err() == nil {
			s.options.Log.ErrorContext(ctx, "a chore failed", "error", err)
		}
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

func (s *Store) flush(ctx context.Context) error {
	return errors.Join(s.flushRepeats(ctx), s.indexOrders(ctx))
}

func (s *Store) sweep(ctx context.Context) error {
	return errors.Join(s.noteTime(ctx), s.indexOrders(ctx), s.eraseWaiting(ctx), s.prune(ctx), s.sweepKeys(ctx), s.write(ctx, sweepSignIns), s.sweepRuns(ctx), s.sampleStuck(ctx), s.RaiseAlerts(ctx))
}

// inBatches repeats a write until it changes fewer than [sweepBatch] rows.
func (s *Store) inBatches(ctx context.Context, batch func(*tx) (int64, error)) (err error) {
	for changed := int64(sweepBatch); changed == sweepBatch && err == nil && ctx.Err() == nil; {
		err = s.write(ctx, func(tx *tx) (err error) {
			changed, err = batch(tx)
			return err
		})
	}
	return err
}
