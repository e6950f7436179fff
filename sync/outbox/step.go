package outbox

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"semel/internal/wait"
	"semel/orders/integration"
	"semel/store/integrationdb"
)

// step takes a delivery one step further. Its result has an outcome only if something was sent.
func (d *Dispatcher) step(ctx context.Context, queued integrationdb.Queued) integration.Result {
	log := d.log.With("delivery_id", queued.DeliveryID, "order_id", queued.OrderID)
	task, err := d.store.BeginStep(ctx, queued.DeliveryID)
	if err != nil {
		if !errors.Is(err, integrationdb.ErrNotDue) && ctx.Err() == nil {
			log.ErrorContext(ctx, "an attempt could not be recorded, so it was not made", "error", err)
			backOff(ctx)
		}
		return integration.Result{}
	}
	switch task.Step {
	case integration.StepPark:
		log.WarnContext(ctx, "delivery parked", "reason", integration.ParkedKeyForgotten)
		return integration.Result{}
	case integration.StepSkip:
		log.InfoContext(ctx, "delivery skipped", "reason", integration.SkippedOutdated)
		return integration.Result{}
	case integration.StepLookUp:
		d.lookUp(ctx, log, task.LookUp)
		return integration.Result{}
	default:
		result := d.send(ctx, task.Message)
		d.finish(ctx, log, task.Message, result)
		return result
	}
}

// lookUp asks a destination whether it holds an order. Asking changes nothing there,
// so a look-up that is cut short or not recorded is simply made again.
func (d *Dispatcher) lookUp(ctx context.Context, log *slog.Logger, request integration.LookUpRequest) {
	lookUp := d.ledgers.LookUp(ctx, request)
	if ctx.Err() != nil {
		return
	}
	lookUp, err := d.store.FinishLookUp(ctx, request.DeliveryID, lookUp, d.schedule)
	if err != nil {
		log.ErrorContext(ctx, "a look-up could not be recorded", "error", err)
		backOff(ctx)
		return
	}
	log.InfoContext(ctx, "order looked up", "destination_id", request.Destination.ID, "sighting", lookUp.Result)
}

func (d *Dispatcher) send(ctx context.Context, message integration.Message) integration.Result {
	kind := message.Destination.Kind
	sender, known := d.senders[kind]
	if !known {
		return integration.Result{Outcome: integration.OutcomeFailed, Answer: fmt.Sprintf("This version cannot send to the kind %q.", kind)}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), d.schedule.AttemptTime(kind))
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
		backOff(ctx)
		if ctx.Err() != nil {
			return
		}
	}
}

// backOff keeps a failing store from being hammered.
func backOff(ctx context.Context) { wait.For(ctx, pollInterval) }
