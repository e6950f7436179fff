package shopdb

import (
	"context"
	"sync"
	"time"

	"semel/store/internal/sqlite"
)

const (
	// A step of the clock beyond this is a jump, and a longer stop than this may be one too.
	longestStep = time.Minute
	LongestStop = 7 * 24 * time.Hour
	// DoubtTime is how long a clock that has jumped must run before it is believed.
	DoubtTime = 24 * time.Hour
)

// Span holds the true time. It is one moment unless the clock has jumped. What expires is
// dated from its latest end and judged by its earliest, so that no jump ends a key early.
type Span struct{ Earliest, Latest time.Time }

// clock checks the system's against the time that has passed since it was last believed.
type clock struct {
	now     func() time.Time
	elapsed func() time.Duration

	mutex      sync.Mutex
	start      time.Time // when elapsed was zero
	doubtUntil time.Duration
}

// NewClock measures time by the system's monotonic clock, unless it is given another measure.
func NewClock(now func() time.Time, elapsed func() time.Duration) *clock {
	started := now()
	c := &clock{now: now, elapsed: elapsed, start: started.Round(0)}
	if c.elapsed == nil {
		c.elapsed = func() time.Duration { return now().Sub(started) }
	}
	c.start = c.start.Add(-c.elapsed())
	return c
}

func (c *clock) Read() Span {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	shown, elapsed := c.now().Round(0), c.elapsed()
	counted := c.start.Add(elapsed)
	switch {
	case shown.Sub(counted).Abs() < longestStep || (c.doubtUntil > 0 && elapsed > c.doubtUntil):
		c.start = shown.Add(-elapsed)
		c.doubtUntil = 0
		counted = shown
	case c.doubtUntil == 0:
		c.doubtUntil = elapsed + DoubtTime
	}
	if counted.Before(shown) {
		return Span{counted, shown}
	}
	return Span{shown, counted}
}

// ResumeClock counts on from the last run, if the system's clock is before that or very long after.
func (db *DB) ResumeClock(ctx context.Context) error {
	seenAt, err := ReadOne(ctx, db, func(c *sqlite.Conn) (time.Time, error) {
		return sqlite.One(c, sqlite.SingleTime, `select seen_at from settings`)
	})
	stop := db.Clock.now().Sub(seenAt)
	if !seenAt.IsZero() && (stop < 0 || stop > LongestStop) {
		db.Clock.start = seenAt.Add(-db.Clock.elapsed())
	}
	return err
}
