package admin

import (
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/tax"
	"semel/store/cataloguedb"
	view "semel/templates/admin"
)

func showCoupons(r *request) error {
	r.frame.Here.Path = view.CouponsPath
	found, err := r.store.Coupons(r.ctx(), r.paging())
	if err != nil {
		return err
	}
	return r.show(view.CouponsPage(r.frame, found.Items, found.NextCursor))
}

func showCoupon(r *request) error {
	r.frame.Here.Path = view.CouponPath(r.id())
	coupon, err := r.store.Coupon(r.ctx(), r.id())
	if err != nil {
		return err
	}
	return r.show(view.CouponPage(r.frame, coupon))
}

func (r *request) coupon(code string) (catalogue.Coupon, check.Invalid) {
	e := r.entry()
	percent, isShare := catalogue.ParseShare(tax.PlainPercent(r.field("percent")))
	e.checkRead("percent", isShare)
	coupon := catalogue.Coupon{
		Code: catalogue.CouponCode(code), Amount: e.amount("amount"), Percent: percent, Minimum: e.amount("minimum"), Valid: e.period(), MaxUses: e.count("max_uses"),
	}
	// An empty field is no limit. A 0 may be meant as none.
	e.checkRead("max_uses", coupon.MaxUses > 0)
	return coupon, e.with(coupon.Check())
}

func addCoupon(r *request) error {
	coupon, mistakes := r.coupon(r.field("code"))
	return save(r, showCoupons, mistakes, cataloguedb.AddCoupon(coupon), view.CouponsPath, "stored")
}

func editCoupon(r *request) error {
	coupon, mistakes := r.coupon(r.id())
	return save(r, showCoupon, mistakes, cataloguedb.SaveCoupon(coupon), view.CouponsPath, "stored")
}

func removeCoupon(r *request) error {
	return save(r, showCoupons, nil, cataloguedb.RemoveCoupon(r.id()), view.CouponsPath, "removed")
}
