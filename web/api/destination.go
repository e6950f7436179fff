package api

import (
	"context"
	"net/http"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/orders/wire"
	"semel/store"
	"semel/store/integrationdb"
)

type postDestination struct {
	Body wire.DestinationInput
}

func queuedOf(batch integrationdb.Batch) wire.Queued { return wire.Queued(batch) }

func (a *api) destinationRoutes() {
	const tag = "Destinations"

	change(a, route{
		id: "add-destination", pattern: "POST /destinations", tag: tag, summary: "Add a destination",
		description: "It receives the events that happen from now on. Keep the secret: no other call shows it.",
		statuses:    []int{http.StatusCreated},
	}, func(_ call, in *postDestination) (store.Change[integration.Destination], error) {
		edit, err := in.Body.Edit()
		return integrationdb.AddDestination(orders.NewID(), edit), err
	}, as(http.StatusCreated, wire.NewDestinationWithSecret))

	change(a, route{
		id: "patch-destination", pattern: "PATCH /destinations/{id}", tag: tag, summary: "Change, pause or resume a destination",
		description: "Its pending deliveries are tried at once with the new settings.",
		refusals:    []check.Code{check.WrongKind, check.PasswordNeeded},
	}, func(_ call, in *withBody[wire.DestinationPatch]) (store.Change[integration.Destination], error) {
		edit, err := in.Body.Edit()
		return integrationdb.EditDestination(in.id(), edit), err
	}, as(http.StatusOK, wire.NewDestination))

	change(a, route{
		id: "remove-destination", pattern: "DELETE /destinations/{id}", tag: tag, summary: "Remove a destination",
		description: "Its unfinished deliveries are skipped, and its open findings dismissed. They can all still be read.",
		statuses:    []int{http.StatusNoContent}, refusals: []check.Code{check.WrongKind},
	}, func(_ call, in *ByID) (store.Change[struct{}], error) {
		return integrationdb.RemoveDestination(in.id()), nil
	}, asRemoved)

	change(a, route{
		id: "rotate-secret", pattern: "POST /destinations/{id}/secret", tag: tag, summary: "Give a destination a new secret",
		description: "During the overlap, calls carry a signature for the old secret too.",
	}, func(_ call, in *withBody[wire.RotationInput]) (store.Change[integration.Destination], error) {
		overlap, err := in.Body.Duration()
		return integrationdb.RotateSecret(in.id(), overlap), err
	}, as(http.StatusOK, wire.NewDestinationWithSecret))

	change(a, route{
		id: "test-destination", pattern: "POST /destinations/{id}/test", tag: tag, summary: "Send a test event",
		description: "Its type is destination.test, it holds no order, and it is tried once. The answer is its delivery.",
		statuses:    []int{http.StatusAccepted}, refusals: []check.Code{check.DestinationPaused},
	}, on(integrationdb.TestDestination), as(http.StatusAccepted, wire.NewDelivery))

	change(a, route{
		id: "retry-since", pattern: "POST /destinations/{id}/retry", tag: tag, summary: "Retry all unfinished deliveries since a time",
		description: "Those parked as key_forgotten are left: each needs a look at the receiver first.",
	}, func(_ call, in *withBody[wire.SinceInput]) (store.Change[integrationdb.Batch], error) {
		return integrationdb.RetrySince(in.id(), in.Body.Since), nil
	}, as(http.StatusOK, queuedOf))

	change(a, route{
		id: "backfill", pattern: "POST /destinations/{id}/backfill", tag: tag, summary: "Send earlier orders",
		description: "Queues the subscribed events that it was never given, of the orders placed since a time that are not cancelled. " +
			"They go oldest first, one at a time.",
	}, func(_ call, in *withBody[wire.SinceInput]) (store.Change[integrationdb.Batch], error) {
		return integrationdb.Backfill(in.id(), in.Body.Since), nil
	}, as(http.StatusOK, queuedOf))

	view(a, route{id: "get-destination", pattern: "GET /destinations/{id}", tag: tag, summary: "Read a destination"},
		func(ctx context.Context, in *ByID) (wire.Destination, error) {
			destination, err := a.store.Destination(ctx, in.id())
			return wire.NewDestination(destination), err
		})

	view(a, route{id: "list-destinations", pattern: "GET /destinations", tag: tag, summary: "List destinations"},
		func(ctx context.Context, in *Paged) (wire.List[wire.Destination], error) {
			page, err := a.store.Destinations(ctx, in.paging())
			return wire.NewList(page.Items, page.NextCursor, wire.NewDestination), err
		})
}
