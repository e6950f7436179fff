package store

import (
	"context"
	"sync"
	"time"

	"semel/store/internal/sqlite"
)

const (
	// A step of the clock beyond this is a jump, and a longer stop than this may be one too.
	longestStep = time.Minute
	longestStop = 7 * 24 * time.Hour
	// doubtTime is how long a clock that has jumped must run before it is believed.
	doubtTime = 24 * time.Hour
)

// span holds the true time. It is one moment unless the clock has jumped. What expires is
// dated from its latest end and judged by its earliest, so that no jump ends a key early.
type span struct{ earliest, latest time.Time }

// clock checks the system's against the time that has passed since it was last believed.
type clock struct {
	now     func() time.Time
	elapsed func() time.Duration

	mutex      sync.Mutex
	start      time.Time // when elapsed was zero
	doubtUntil time.Duration
}

// newClock measures time by the system's monotonic clock, unless it is given another measure.
func newClock(now func() time.Time, elapsed func() time.Duration) *clock {
	started := now()
	c := &clock{now: now, elapsed: elapsed, start: started.Round(0)}
	if c.elapsed == nil {
		c.elapsed = func() time.Duration { return now().Sub(started) }
	}
	c.start = c.start.Add(-c.elapsed())
	return c
}

func (c *clock) read() span {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	shown, elapsed := c.now().Round(0), c.elapsed()
	counted := c.start.Add(elapsed)
	switch {
	case shown.Sub(counted).Abs() < longestStep || (c.doubtUntil > 0 && elapsed > c.doubtUntil):
		c.start, c.doubtUntil, counted = shown.Add(-elapsed), 0, shown
	case c.doubtUntil == 0:
		c.doubtUntil = elapsed + doubtTime
	}
	if counted.Before(shown) {
		return span{counted, shown}
	}
	return span{shown, counted}
}

// resumeClock counts on from the last run, if the system's clock is before that or very long after.
func (db *DB) resumeClock(ctx context.Context) error {
	seenAt, err := readOne(ctx, db, func(c *sqlite.Conn) (time.Time, error) {
		return sqlite.One(c, sqlite.SingleTime, `select seen_at from settings`)
	})
	stop := db.Clock.now().Sub(seenAt)
	if !seenAt.IsZero() && (stop < 0 || stop > longestStop) {
		db.Clock.start = seenAt.Add(-db.Clock.elapsed())
	}
	return err
}

// noteTime also ends the pauses that only a clock which was ahead can have set.
func (s *Store) noteTime(ctx context.Context) error {
	return s.db.write(ctx, func(tx *tx) error {
		if now := s.db.Clock.read(); now.earliest.Equal(now.latest) {
			if err := tx.Exec(`update settings set seen_at = ?1 where seen_at != ?1`, sqlite.Millis(now.earliest.Truncate(time.Hour))); err != nil {
				return err
			}
		}
		return tx.Exec(`
			update deliveries indexed by deliveries_by_due set due_at = 0, held_until = 0
			where destination_number in (select number from destinations) and state = 'pending' and not waiting and due_at > ?`, sqlite.Millis(tx.now.Add(longestStop)))
	})
}
