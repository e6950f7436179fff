// Package wait lets work pause without holding up a stop.
package wait

import (
	"context"
	"time"
)

// For waits until some time has passed, or the context ends. It reports whether the work may go on.
func For(ctx context.Context, pause time.Duration) (goesOn bool) {
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}
