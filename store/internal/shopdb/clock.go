package shopdb

import (
	"context"
	"sync"
	"time"

	"semel/store/internal/sqlite"
)

const (
	// maxDrift is how far the system's clock may differ from the elapsed time before that counts as a jump.
	maxDrift = time.Minute
	// LongestStop is the longest believable time between two runs. After a longer one, the clock may have jumped.
	LongestStop = 7 * 24 * time.Hour
	// DoubtTime is how long a clock that has jumped must run before it is believed.
	DoubtTime = 24 * time.Hour
)

// Span is a range that contains the true time. It is a single moment unless the clock has jumped.
// An expiry is set from Latest and checked against Earliest, so that no jump ends a key early.
type Span struct{ Earliest, Latest time.Time }

// Clock detects jumps of the system's clock, by comparing it with the time that has elapsed since it was last trusted.
type Clock struct {
	now     func() time.Time
	elapsed func() time.Duration

	mutex      sync.Mutex
	start      time.Time // when elapsed was zero
	doubtUntil time.Duration
}

// NewClock measures time by the system's monotonic clock, unless it is given another measure.
func NewClock(now func() time.Time, elapsed func() time.Duration) *Clock {
	started := now()
	c := &Clock{now: now, elapsed: elapsed, start: started.Round(0)}
	if c.elapsed == nil {
		c.elapsed = func() time.Duration { return now().Sub(started) }
	}
	c.start = c.start.Add(-c.elapsed())
	return c
}

// Read returns the range between what the system's clock shows and what the elapsed time implies.
func (c *Clock) Read() Span {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	shown, elapsed := c.now().Round(0), c.elapsed()
	counted := c.start.Add(elapsed)
	switch {
	case shown.Sub(counted).Abs() < maxDrift || (c.doubtUntil > 0 && elapsed > c.doubtUntil):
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

// ResumeClock continues from the time that the last run stored, if the system's clock is before that or very long after.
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
