package api

import (
	"context"
	"net/http"

	"semel/orders/access"
	"semel/orders/check"
	"semel/orders/wire"
	"semel/store"
)

type byKey struct {
	Key string `path:"key" doc:"Percent-encoded, without quotes."`
}

func (a *api) keyRoutes() {
	const tag = "Keys"

	view(a, route{id: "get-key", pattern: "GET /keys/{key}", tag: tag, summary: "Read the record of one of your keys"},
		func(ctx context.Context, in *byKey) (wire.Key, error) {
			record, err := a.store.KeyRecord(ctx, callOf(ctx).key.Scope, in.Key)
			return wire.NewKey(record), err
		})

	change(a, route{
		id: "free-key", pattern: "DELETE /keys/{key}", tag: tag, summary: "Free a failed key",
		description: "Lets a refused request run again under its key, say after restocking.",
		statuses:    []int{http.StatusNoContent}, refusals: []check.Code{check.KeyNotFailed},
	}, func(c call, in *byKey) (store.Change[access.KeyRecord], error) {
		return store.FreeKey(c.key.Scope, in.Key), nil
	}, as(http.StatusNoContent, wire.NewKey))
}
