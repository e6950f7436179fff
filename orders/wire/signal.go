package wire

import "semel/orders/integration"

// Signals count what keeps an order from being lost or doubled.
type Signals struct {
	Retries           int64 `json:"retries" doc:"Requests that came with a known key, and delivery attempts after the first. A total that survives a restart."`
	DuplicatesBlocked int64 `json:"duplicates_blocked" doc:"Second effects prevented: replays, in-progress refusals, unique rules that fired. A total that survives a restart."`
	Stuck             int64 `json:"stuck" doc:"Right now: keys past their lease, parked deliveries, and pending ones older than --stuck-after."`
}

// NewSignals converts the signals.
func NewSignals(s integration.Signals) Signals {
	return Signals{Retries: s.Retries, DuplicatesBlocked: s.DuplicatesBlocked, Stuck: s.Stuck.Total()}
}
