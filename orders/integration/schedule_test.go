package integration_test

import (
	"math"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders/integration"
)

var schedule = integration.Schedule{RetryMin: 5 * time.Second, RetryMax: 15 * time.Minute, Timeout: 15 * time.Second}

func TestBackoffDoublesWithJitterUpToItsCap(t *testing.T) {
	t.Parallel()
	bounds := map[int64][2]float64{1: {5, 6}, 2: {8, 12}, 3: {16, 24}, 8: {512, 768}, 9: {720, 900}, math.MaxInt64: {720, 900}}
	for attempts, seconds := range bounds {
		seen := map[time.Duration]bool{}
		for range 100 {
			pause := schedule.Backoff(attempts)
			seen[pause] = true
			if pause.Seconds() < seconds[0] || pause.Seconds() > seconds[1] {
				t.Fatalf("after %d attempts the pause is %s", attempts, pause)
			}
		}
		Equal(t, "pauses differ", len(seen) > 1, true)
	}
}
