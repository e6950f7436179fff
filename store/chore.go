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
)

// RunChores stores the counts of repeats, indexes new orders and deletes what has expired, until the context ends.
func (s *Store) RunChores(ctx context.Context) {
	flush, sweep := time.NewTicker(flushInterval), time.NewTicker(sweepInterval)
	defer flush.Stop()
	defer sweep.Stop()
	for chore := s.sweep; ; {
		if err := chore(ctx); err != nil && ctx.Err() == nil {
			s.db.Log.ErrorContext(ctx, "a chore failed", "error", err)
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
	return errors.Join(s.noteTime(ctx), s.indexOrders(ctx), s.eraseWaiting(ctx), s.prune(ctx), s.sweepKeys(ctx), s.db.write(ctx, sweepSignIns), s.sweepRuns(ctx), s.sampleStuck(ctx), s.RaiseAlerts(ctx))
}
