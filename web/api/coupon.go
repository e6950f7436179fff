package api

import (
	"context"
	"net/http"

	"semel/orders/catalogue"
	"semel/orders/wire"
	"semel/store"
	"semel/store/cataloguedb"
)

type putCoupon struct {
	ByCode

	Body wire.CouponInput
}

func (a *api) couponRoutes() {
	const tag = "Selling"

	change(a, route{
		id: "put-coupon", pattern: "PUT /coupons/{code}", tag: tag, summary: "Create or replace a coupon",
		description: "Letter case does not count in a code. Uses so far go on counting.", statuses: []int{http.StatusOK, http.StatusCreated},
	}, func(_ call, in *putCoupon) (store.Change[store.Saved[catalogue.Coupon]], error) {
		coupon, err := in.Body.Coupon(in.Code)
		return cataloguedb.SaveCoupon(coupon), err
	}, asSaved(wire.NewCoupon))

	view(a, route{id: "get-coupon", pattern: "GET /coupons/{code}", tag: tag, summary: "Read a coupon"},
		func(ctx context.Context, in *ByCode) (wire.Coupon, error) {
			coupon, err := a.store.Coupon(ctx, catalogue.CouponCode(in.Code))
			return wire.NewCoupon(coupon), err
		})

	view(a, route{id: "list-coupons", pattern: "GET /coupons", tag: tag, summary: "List coupons"},
		func(ctx context.Context, in *Paged) (wire.List[wire.Coupon], error) {
			page, err := a.store.Coupons(ctx, in.paging())
			return wire.NewList(page.Items, page.NextCursor, wire.NewCoupon), err
		})

	change(a, route{
		id: "remove-coupon", pattern: "DELETE /coupons/{code}", tag: tag, summary: "Remove a coupon",
		statuses: []int{http.StatusNoContent},
	}, func(_ call, in *ByCode) (store.Change[struct{}], error) {
		return cataloguedb.RemoveCoupon(catalogue.CouponCode(in.Code)), nil
	}, asRemoved)
}
