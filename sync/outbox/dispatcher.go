// Package outbox carries out the deliveries that the store has recorded, until
// each has been accepted or needs a person.
package outbox

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"semel/orders/integration"
	"semel/store"
	"semel/sync/reconcile"
)

// pollInterval bounds the delay of work that no commit of this process announces: work queued by
// another command, or made due by a jump of the clock. It is also the pause after the store has failed.
const pollInterval = time.Second

// Sender talks to one kind of destination.
type Sender interface {
	// Send makes exactly one attempt, which ends with the context.
	Send(ctx context.Context, message integration.Message) integration.Result
}

// Dispatcher decides which delivery is attempted when. One goroutine makes all
// the decisions; each attempt runs in a goroutine of its own.
type Dispatcher struct {
	store    *store.Store
	senders  map[integration.DestinationKind]Sender
	ledgers  reconcile.Ledgers
	schedule integration.Schedule
	log      *slog.Logger

	lanes    map[string]*lane // by destination
	underWay int
	reports  chan report
}

// report tells the dispatcher that an attempt's goroutine has ended.
type report struct {
	destination integration.Destination
	orderID     string
	result      integration.Result // has no outcome if nothing was sent
}

// New returns a dispatcher for a store that was opened for serving.
func New(
	db *store.Store, senders map[integration.DestinationKind]Sender, ledgers reconcile.Ledgers,
	schedule integration.Schedule, log *slog.Logger,
) *Dispatcher {
	return &Dispatcher{
		store: db, senders: senders, ledgers: ledgers, schedule: schedule, log: log,
		lanes: map[string]*lane{}, reports: make(chan report),
	}
}

// Run dispatches until the context ends. It then waits for the attempts under way,
// so that no outcome is left unknown. Their timeouts bound that wait.
func (d *Dispatcher) Run(ctx context.Context) {
	for ctx.Err() == nil {
		pause, err := d.pass(ctx)
		if err != nil && ctx.Err() == nil {
			d.log.ErrorContext(ctx, "the outbox could not be read", "error", err)
		}
		select {
		case r := <-d.reports:
			d.collect(ctx, r)
		case <-d.store.OutboxWake():
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	for d.underWay > 0 {
		d.collect(ctx, <-d.reports)
	}
}

// pass starts every attempt that is due and has room, and returns the time until the next.
func (d *Dispatcher) pass(ctx context.Context) (time.Duration, error) {
	destinations, err := d.store.ActiveDestinations(ctx)
	pause := pollInterval
	for _, destination := range destinations {
		wait, laneErr := d.fillLane(ctx, destination)
		pause = min(pause, wait)
		err = errors.Join(err, laneErr)
	}
	return pause, err
}

// fillLane starts the due attempts of one destination, and returns the time until its next.
func (d *Dispatcher) fillLane(ctx context.Context, destination integration.Destination) (time.Duration, error) {
	lane := d.lanes[destination.ID]
	if lane == nil {
		lane = newLane()
		d.lanes[destination.ID] = lane
	}
	now := d.store.Now()
	room, wait := lane.room(destination, now)
	if room == 0 {
		return wait, nil
	}
	// Deliveries stay in the queue while they are being sent.
	queue, err := d.store.Queue(ctx, destination.ID, len(lane.sending)+room)
	for _, next := range queue {
		if room == 0 {
			return pollInterval, nil
		}
		if !lane.admits(next) {
			continue
		}
		if next.DueAt.After(now) {
			return next.DueAt.Sub(now), nil
		}
		room--
		lane.start(next)
		d.underWay++
		go func() { d.reports <- report{destination, next.OrderID, d.step(ctx, next)} }()
	}
	return pollInterval, err
}

// collect notes a report, and any others that are ready.
func (d *Dispatcher) collect(ctx context.Context, r report) {
	for {
		d.underWay--
		d.note(ctx, r)
		select {
		case r = <-d.reports:
		default:
			return
		}
	}
}

func (d *Dispatcher) note(ctx context.Context, r report) {
	lane := d.lanes[r.destination.ID]
	wasDown := lane.down()
	lane.note(r.orderID, r.result, d.store.Now(), d.schedule)
	switch {
	case !wasDown && lane.down():
		d.log.WarnContext(ctx, "destination is down; probing", "destination_id", r.destination.ID)
	case wasDown && !lane.down():
		d.log.InfoContext(ctx, "destination is back; draining", "destination_id", r.destination.ID)
		if err := d.store.EndBackoff(context.WithoutCancel(ctx), r.destination.ID); err != nil {
			d.log.ErrorContext(ctx, "deliveries keep their backoff", "destination_id", r.destination.ID, "error", err)
		}
	}
}
