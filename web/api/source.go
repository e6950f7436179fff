package api

import (
	"context"
	"net/http"

	"semel/orders/integration"
	"semel/orders/wire"
	"semel/store"
	"semel/store/integrationdb"
)

type postSource struct {
	Body wire.SourceInput
}

func (a *api) sourceRoutes() {
	const tag = "Sources"

	change(a, route{
		id: "add-source", pattern: "POST /sources", tag: tag, summary: "Add a source of incoming webhooks",
		description: "It posts to /hooks/{id}, outside this API's base, signed by Standard Webhooks. Keep the secret: no other call shows it.",
		statuses:    []int{http.StatusCreated},
	}, func(_ call, in *postSource) (store.Change[integration.Source], error) {
		source, err := integration.NewSource(in.Body.Name, in.Body.DestinationID)
		return integrationdb.AddSource(source), err
	}, as(http.StatusCreated, wire.NewSourceWithSecret))

	view(a, route{id: "list-sources", pattern: "GET /sources", tag: tag, summary: "List sources"},
		func(ctx context.Context, in *Paged) (wire.List[wire.Source], error) {
			page, err := a.store.Sources(ctx, in.paging())
			return wire.NewList(page.Items, page.NextCursor, wire.NewSource), err
		})

	view(a, route{
		id: "list-arrivals", pattern: "GET /sources/{id}/events", tag: tag, summary: "List what came from a source",
		description: "The first page also holds, beyond its limit, the last ten that were rejected since the shop started.",
	}, func(ctx context.Context, in *pagedByID) (wire.List[wire.Arrival], error) {
		page, err := a.store.IncomingHooks(ctx, in.id(), in.paging())
		return wire.NewList(page.Items, page.NextCursor, wire.NewArrival), err
	})

	change(a, route{
		id: "rotate-source-secret", pattern: "POST /sources/{id}/secret", tag: tag, summary: "Give a source a new secret",
		description: "During the overlap, the old secret is accepted too.",
	}, func(_ call, in *withBody[wire.RotationInput]) (store.Change[integration.Source], error) {
		overlap, err := in.Body.Duration()
		return integrationdb.RotateSourceSecret(in.id(), overlap), err
	}, as(http.StatusOK, wire.NewSourceWithSecret))

	change(a, route{
		id: "remove-source", pattern: "DELETE /sources/{id}", tag: tag, summary: "Remove a source",
		statuses: []int{http.StatusNoContent},
	}, func(_ call, in *ByID) (store.Change[integration.Source], error) {
		return integrationdb.RemoveSource(in.id()), nil
	}, as(http.StatusNoContent, wire.NewSource))
}
