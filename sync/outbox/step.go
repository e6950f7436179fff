package outbox

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"semel/orders/integration"
	"semel/store/integrationdb"
)

// step takes a delivery one step further. Its result has an outcome only if something was sent.
func (d *Dispatcher) step(ctx context.Context, queued integrationdb.Queued) (result integration.Result) {
	log := d.log.With("delivery_id", queued.DeliveryID, "order_id", queued.OrderID)
	task, err := d.store.BeginStep(ctx, queued.DeliveryID)
	switch {
	case errors.Is(err, integrationdb.ErrNotDue) || (err != nil && ctx.Err() != nil):
	case err != nil:
		log.ErrorContext(ctx, "an attempt could not be recorded, so it was not made", "error", err)
		rest(ctx)
	case task.Step == integration.StepPark:
		log.WarnContext(ctx, "delivery parked", "reason", integration.ParkedKeyForgotten)
	case task.Step == integration.StepLookUp:
		d.lookUp(ctx, log, task.LookUp)
	default:
		result = d.send(ctx, task.Message)
		d.finish(ctx, log, task.Message, result)
	}
	return result
}

// lookUp changes nothing on the far side, so one that is cut short or not recorded is simply made again.
func (d *Dispatcher) lookUp(ctx context.Context, log *slog.Logger, question integration.LookUpRequest) {
	look := d.ledgers.LookUp(ctx, question)
	if ctx.Err() != nil {
		return
	}
	look, err := d.store.FinishLookUp(ctx, question.DeliveryID, look, d.schedule)
	if err != nil {
		log.ErrorContext(ctx, "a look-up could not be recorded", "error", err)
		rest(ctx)
		return
	}
	log.InfoContext(ctx, "order looked up", "destination_id", question.Destination.ID, "sighting", look.Result)
}

func (d *Dispatcher) send(ctx context.Context, message integration.Message) integration.Result {
	sender, known := d.senders[message.Destination.Kind]
	if !known {
		return integration.Result{Outcome: integration.OutcomeFailed, Answer: fmt.Sprintf("This version cannot send to the kind %q.", message.Destination.Kind)}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), d.schedule.AttemptTime(message.Destination.Kind))
	defer cancel()
	return sender.Send(ctx, message)
}

// finish keeps trying to record a result, as losing it would mean sending
// again. If the shop stops first, its next start finds the attempt open.
func (d *Dispatcher) finish(ctx context.Context, log *slog.Logger, message integration.Message, result integration.Result) {
	for {
		delivery, err := d.store.FinishAttempt(context.WithoutCancel(ctx), message, result, d.schedule)
		if err == nil {
			log.InfoContext(ctx, "delivery attempted", "event_id", message.EventID, "key", message.Key,
				"destination_id", message.Destination.ID, "attempt", message.Attempt,
				"outcome", result.Outcome, "status", result.Status, "state", delivery.State)
			return
		}
		log.ErrorContext(ctx, "an attempt's outcome could not be recorded", "error", err)
		rest(ctx)
		if ctx.Err() != nil {
			return
		}
	}
}

// rest keeps a failing store from being hammered.
func rest(ctx context.Context) {
	select {
	case <-time.After(pollInterval):
	case <-ctx.Done():
	}
}
