package metrics_test

import (
	"fmt"
	"strings"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/access"
)

func TestMetricsNeedATokenAndHoldSignalsBacklogAndLatency(t *testing.T) {
	s := Serve(t)
	destination := s.API.Connect(t, NewReceiver(t, Status(422)).URL).ID
	for range 3 {
		s.API.Order("k")
	}
	s.AwaitStates("parked")
	s.Skip(StuckAfter)
	scraper := NewVisitor(s.URL)
	scraper.Open("/orders/a-private-token")
	scraper.Open("/a-private-path")
	s.API.Get("/keys/a-private-key")
	WantProblem(t, scraper.Open("/metrics"), 401, "unauthorized")

	scraper.Header.Set("Authorization", "Bearer "+s.NewClient(access.MayRead).Token)
	text := scraper.Open("/metrics").Body
	for _, line := range []string{
		"semel_orders_total 1\n", "semel_retries_total 2\n", "semel_duplicates_blocked_total 2\n", "semel_open_findings 0\n",
		`semel_stuck{kind="parked"} 1`, `semel_stuck{kind="overdue"} 0`, `semel_stuck{kind="key"} 0`,
		fmt.Sprintf(`semel_backlog{destination_id=%q,state="parked"} 1`, destination),
		fmt.Sprintf(`semel_backlog_age_seconds{destination_id=%q} 9`, destination),
		`semel_http_request_duration_seconds_count{method="POST",route="/api/v1/orders",status="201"} 3`,
		`semel_http_request_duration_seconds_count{method="GET",route="/orders/:token",status="404"} 1`,
	} {
		Equal(t, "there is "+line, strings.Contains(text, line), true)
	}
	Equal(t, "a caller's words in a label", strings.Contains(text, "a-private"), false)
}
