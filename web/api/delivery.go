package api

import (
	"context"
	"net/http"

	"semel/orders"
	"semel/orders/wire"
	"semel/store"
)

type listDeliveries struct {
	Paged

	OrderID string `query:"order_id" format:"uuid"`
	State   string `query:"state" enum:"pending,parked,delivered,confirmed"`
}

type listAttempts struct {
	ByID
	Paged
}

// Empty is the body of an operation that takes no members.
type Empty struct{}

type actOnRecord struct {
	ByID

	Body Empty
}

func (a *api) deliveryRoutes() {
	const tag = "Deliveries"

	view(a, route{id: "list-deliveries", pattern: "GET /deliveries", tag: tag, summary: "List deliveries"},
		func(ctx context.Context, in *listDeliveries) (wire.List[wire.Delivery], error) {
			filter := store.DeliveryFilter{State: orders.DeliveryState(in.State)}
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
		func(ctx context.Context, in *listAttempts) (wire.List[wire.Attempt], error) {
			page, err := a.store.Attempts(ctx, in.id(), in.paging())
			return wire.NewList(page.Items, page.NextCursor, wire.NewAttempt), err
		})

	change(a, route{
		id: "retry-delivery", pattern: "POST /deliveries/{id}/retry", tag: tag, summary: "Send a delivery again now",
		description: "Body, webhook-id and key stay the same. It works in any state. " +
			"If the delivery was parked as key_forgotten, check first that the receiver does not hold the order.",
	}, func(_ call, in *actOnRecord) (store.Change[orders.Delivery], error) {
		return store.RetryDelivery(in.id()), nil
	}, as(http.StatusOK, wire.NewDelivery))
}
