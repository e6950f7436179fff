package sqlite

import (
	"context"
	"time"
)

// maxYield bounds a pause that gives another process its turn.
const maxYield = 25 * time.Millisecond

// yield leaves the file alone for as long as it was held, since some moment.
// SQLite has no queue: a process that waits for the lock only looks again now and then.
func yield(began time.Time) { time.Sleep(min(time.Since(began), maxYield)) }

// Steps is the loop of work that takes many writes, and ends with the context.
// It pauses between two steps, or else a command beside the server would wait in vain until all of them are done.
func Steps(ctx context.Context) func(step func() bool) {
	return func(step func() bool) {
		for ctx.Err() == nil {
			began := time.Now()
			if !step() {
				return
			}
			yield(began)
		}
	}
}
