package api

import (
	"context"
	"net/http"

	"semel/orders"
	"semel/orders/wire"
	"semel/store"
)

type postDestination struct {
	Body wire.DestinationInput
}

type patchDestination struct {
	ByID

	Body wire.DestinationPatch
}

func (a *api) destinationRoutes() {
	const tag = "Destinations"

	change(a, route{
		id: "add-destination", pattern: "POST /destinations", tag: tag, summary: "Add a destination",
		description: "It receives the events that happen from now on. Keep the secret: no other call shows it.",
		statuses:    []int{http.StatusCreated},
	}, func(_ call, in *postDestination) (store.Change[orders.Destination], error) {
		edit, err := in.Body.Edit()
		return store.AddDestination(orders.NewID(), edit), err
	}, as(http.StatusCreated, wire.NewDestinationWithSecret))

	change(a, route{
		id: "patch-destination", pattern: "PATCH /destinations/{id}", tag: tag, summary: "Change, pause or resume a destination",
		description: "Its pending deliveries are tried at once with the new settings.",
	}, func(_ call, in *patchDestination) (store.Change[orders.Destination], error) {
		edit, err := in.Body.Edit()
		return store.EditDestination(in.id(), edit), err
	}, as(http.StatusOK, wire.NewDestination))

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
