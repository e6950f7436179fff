package api

import (
	"context"
	"net/http"

	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/wire"
	"semel/store"
	"semel/store/settingsdb"
)

// ByCode is the path of a shipping method or a coupon.
type ByCode struct {
	Code string `path:"code"`
}

type putShippingMethod struct {
	ByCode

	Body wire.ShippingMethodInput
}

func (a *api) shippingRoutes() {
	const tag = "Selling"

	change(a, route{
		id: "put-shipping-method", pattern: "PUT /shipping-methods/{code}", tag: tag, summary: "Create or replace a shipping method",
		description: "A code holds lower-case letters, digits, dots, hyphens and underscores.",
		statuses:    []int{http.StatusOK, http.StatusCreated}, refusals: []check.Code{check.LimitReached},
	}, func(_ call, in *putShippingMethod) (store.Change[store.Saved[catalogue.ShippingMethod]], error) {
		method := in.Body.Method(in.Code)
		return settingsdb.SaveShippingMethod(method), method.Check().Err()
	}, asSaved(wire.NewShippingMethod))

	view(a, route{id: "list-shipping-methods", pattern: "GET /shipping-methods", tag: tag, summary: "List shipping methods"},
		func(ctx context.Context, in *Paged) (wire.List[wire.ShippingMethod], error) {
			page, err := a.store.ShippingMethodPage(ctx, in.paging())
			return wire.NewList(page.Items, page.NextCursor, wire.NewShippingMethod), err
		})

	change(a, route{
		id: "remove-shipping-method", pattern: "DELETE /shipping-methods/{code}", tag: tag, summary: "Remove a shipping method",
		statuses: []int{http.StatusNoContent},
	}, func(_ call, in *ByCode) (store.Change[struct{}], error) {
		return settingsdb.RemoveShippingMethod(in.Code), nil
	}, asRemoved)
}
