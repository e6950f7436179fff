package store

import (
	"context"
	"fmt"

	"semel/orders"
	"semel/orders/catalogue"
	"semel/orders/check"
)

const selectCoupon = `select number, code, amount, percent, minimum, starts_at, ends_at, max_uses, uses from coupons `

var couponColumns = withNumber(func(c *catalogue.Coupon) []any {
	return []any{&c.Code, &c.Amount, &c.Percent, &c.Minimum, timeColumn{&c.Valid.From}, timeColumn{&c.Valid.Until}, &c.MaxUses, &c.Uses}
})

// findCoupon returns nil if there is none.
func findCoupon(c *conn, code string) (*catalogue.Coupon, error) {
	row, found, err := find(c, couponColumns, selectCoupon+`where code = ?`, code)
	if !found {
		return nil, err
	}
	return &row.record, err
}

// Coupon returns a coupon by its code.
func (s *Store) Coupon(ctx context.Context, code string) (catalogue.Coupon, error) {
	return read(ctx, s, func(c *conn) (catalogue.Coupon, error) {
		row, err := get(c, "coupon", couponColumns, selectCoupon+`where code = ?`, code)
		return row.record, err
	})
}

// Coupons lists the coupons.
func (s *Store) Coupons(ctx context.Context, paging Paging) (Page[catalogue.Coupon], error) {
	return read(ctx, s, func(c *conn) (Page[catalogue.Coupon], error) {
		return page(c, paging, couponColumns, selectCoupon+`where number < ? order by number desc limit ?`)
	})
}

// SaveCoupon creates or replaces a coupon. Its uses so far go on counting.
func SaveCoupon(coupon catalogue.Coupon) Change[Saved[catalogue.Coupon]] {
	return Change[Saved[catalogue.Coupon]]{func(tx *tx) (saved Saved[catalogue.Coupon], err error) {
		before, err := findCoupon(tx.conn, coupon.Code)
		if err != nil {
			return saved, err
		}
		if saved.Record, saved.Created = coupon, before == nil; before != nil {
			saved.Record.Uses = before.Uses
		}
		return saved, tx.exec(`
			insert into coupons (code, amount, percent, minimum, starts_at, ends_at, max_uses) values (?1, ?2, ?3, ?4, ?5, ?6, ?7)
			on conflict (code) do update set amount = ?2, percent = ?3, minimum = ?4, starts_at = ?5, ends_at = ?6, max_uses = ?7`,
			coupon.Code, coupon.Amount, coupon.Percent, coupon.Minimum, millis(coupon.Valid.From), millis(coupon.Valid.Until), coupon.MaxUses)
	}}
}

// AddCoupon is [SaveCoupon] that refuses to replace one.
func AddCoupon(coupon catalogue.Coupon) Change[Saved[catalogue.Coupon]] {
	return Change[Saved[catalogue.Coupon]]{func(tx *tx) (Saved[catalogue.Coupon], error) {
		saved, err := SaveCoupon(coupon).work(tx)
		if err == nil && !saved.Created {
			err = &check.Refusal{Code: check.NameTaken, Detail: fmt.Sprintf("There is a coupon %s already.", coupon.Code)}
		}
		return saved, err
	}}
}

// RemoveCoupon ends a coupon. Orders keep its code and discount.
func RemoveCoupon(code string) Change[struct{}] {
	return onRecord("coupon", `delete from coupons where code = ?`, code)
}

// countUse counts an order that takes or gives back its coupon, if it has one.
func countUse(tx *tx, order *orders.Order, change int64) error {
	if order.Coupon == "" {
		return nil
	}
	// The code may have been removed and made anew since.
	return tx.exec(`update coupons set uses = max(uses + ?, 0) where code = ?`, change, order.Coupon)
}
