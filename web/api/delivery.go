package api

import (
	"context"
	"net/http"

	"semel/orders/check"
	"semel/orders/integration"
	"semel/orders/wire"
	"semel/store/integrationdb"
)

type listDeliveries struct {
	Paged

	OrderID string `query:"order_id" format:"uuid"`
	State   string `query:"state" enum:"pending,parked,delivered,confirmed,skipped"`
}

func (a *api) deliveryRoutes() {
	const tag = "Deliveries"

	view(a, route{id: "list-deliveries", pattern: "GET /deliveries", tag: tag, summary: "List deliveries"},
		func(ctx context.Context, in *listDeliveries) (wire.List[wire.Delivery], error) {
			filter := integrationdb.DeliveryFilter{State: integration.DeliveryState(in.State)}
			if in.OrderID != "" {
				filter.OrderID = ByID{in.OrderID}.id()
			}
			page, err := a.store.Deliveries(ctx, filter, in.paging())
			return wire.NewList(page.Items, page.NextCursor, wire.NewDelivery), err
		})

	view(a, route{id: "get-delivery", pattern: "GET /deliveries/{id}", tag: tag, summary: "Read a delivery"},
		func(ctx context.Context, in *ByID) (wire.Delivery, error) {
			delivery, err := a.store.Delivery(ctx, in.id())
			return wire.NewDelivery(delivery), err
		})

	view(a, route{id: "list-attempts", pattern: "GET /deliveries/{id}/attempts", tag: tag, summary: "List a delivery's attempts"},
		func(ctx context.Context, in *pagedByID) (wire.List[wire.Attempt], error) {
			page, err := a.store.Attempts(ctx, in.id(), in.paging())
			return wire.NewList(page.Items, page.NextCursor, wire.NewAttempt), err
		})

	change(a, route{
		id: "retry-delivery", pattern: "POST /deliveries/{id}/retry", tag: tag, summary: "Send a delivery again now",
		description: "Body, webhook-id and key stay the same. It works in any state, unless the delivery was reissued or withheld. " +
			"If the delivery was parked as key_forgotten, check first that the receiver does not hold the order.",
		refusals: []check.Code{check.DeliveryReplaced, check.DeliveryWithheld, check.DestinationRemoved, check.DeliveryFinished, check.Erased},
	}, on(integrationdb.RetryDelivery), as(http.StatusOK, wire.NewDelivery))

	change(a, route{
		id: "mark-arrived", pattern: "POST /deliveries/{id}/arrived", tag: tag, summary: "Say that the destination has a parked delivery",
		description: "It becomes delivered without being sent, and the order's later events go on.",
		refusals:    []check.Code{check.DeliveryNotParked},
	}, on(integrationdb.MarkArrived), as(http.StatusOK, wire.NewDelivery))

	change(a, route{
		id: "skip-delivery", pattern: "POST /deliveries/{id}/skip", tag: tag, summary: "Give a delivery up",
		description: "Skipping order.created skips that order's later events too, until it is retried.",
		refusals:    []check.Code{check.DeliveryFinished, check.RefundInDoubt},
	}, on(integrationdb.SkipDelivery), as(http.StatusOK, wire.NewDelivery))

	change(a, route{
		id: "reissue-delivery", pattern: "POST /deliveries/{id}/reissue", tag: tag, summary: "Replace a refused delivery",
		description: "A new event, with the order as corrected and a new key, takes its place in the sequence. The answer is the new delivery. " +
			"The order's events that wait behind it are replaced in the same way. " +
			"If an earlier attempt may have got through, it is looked up first, or parked as key_forgotten.",
		refusals: []check.Code{check.DeliveryNotRefused},
	}, on(integrationdb.ReissueDelivery), as(http.StatusOK, wire.NewDelivery))
}
