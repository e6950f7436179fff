package integration

import "time"

// Counts are what happened in a span of time.
type Counts struct {
	Orders            int64
	Takings           int64 // in minor units, net of what was credited, refunded or voided
	Retries           int64 // requests with a known key, and delivery attempts after the first
	DuplicatesBlocked int64 // replays, in-progress refusals, and unique rules that fired
}

// Add adds other counts to these.
func (c *Counts) Add(other Counts) {
	c.Orders += other.Orders
	c.Takings += other.Takings
	c.Retries += other.Retries
	c.DuplicatesBlocked += other.DuplicatesBlocked
}

// Stuck counts what will not finish by itself, or has not for too long.
type Stuck struct {
	Keys    int64 // past their lease
	Parked  int64 // deliveries that wait for a person
	Overdue int64 // deliveries that have been pending for too long
}

// Total is the signal "stuck".
func (s Stuck) Total() int64 { return s.Keys + s.Parked + s.Overdue }

// Signals count what keeps an order from being lost or doubled.
type Signals struct {
	Counts // since the shop was opened

	Stuck        Stuck
	OpenFindings int64
}

// Day is one day of the shop's calendar.
type Day struct {
	Counts

	Date      time.Time // its first moment
	MostStuck int64
}

// Backlog is the deliveries that one destination has yet to accept, with what holds them up.
type Backlog struct {
	DestinationID string
	Name          string
	Paused        bool
	Trouble       Trouble
	FailingID     string // a pending delivery whose attempts show the trouble, if there is one
	HasAccepted   bool   // anything at all

	Pending       int64
	Parked        int64
	AwaitingOrder int64     // those of the pending ones that wait until their earlier order is sent
	Orders        int64     // whose next event is pending
	OldestAt      time.Time // zero if there are none
}

// IsOutage reports whether orders wait for a destination that takes nothing.
func (b Backlog) IsOutage() bool { return b.Trouble.IsOutage() && !b.Paused && b.FailingID != "" }

// IsUpToDate reports whether the destination is known to work, and has all that it was meant to get.
func (b Backlog) IsUpToDate() bool {
	return b.HasAccepted && b.Trouble.Kind == "" && !b.Paused && b.Pending+b.Parked == 0
}
