package cataloguedb

import (
	"context"
	"fmt"

	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

const selectCoupon = `select number, code, amount, percent, minimum, starts_at, ends_at, max_uses, uses from coupons `

var couponColumns = sqlite.WithNumber(func(c *catalogue.Coupon) []any {
	return []any{&c.Code, &c.Amount, &c.Percent, &c.Minimum, sqlite.Time(&c.Valid.From), sqlite.Time(&c.Valid.Until), &c.MaxUses, &c.Uses}
})

// FindCoupon returns the coupon with a code, or nil if there is none.
func FindCoupon(c *sqlite.Conn, code string) (*catalogue.Coupon, error) {
	row, found, err := sqlite.Find(c, couponColumns, selectCoupon+`where code = ?`, code)
	if !found {
		return nil, err
	}
	return &row.Record, err
}

// Coupon returns a coupon by its code.
func (s *Store) Coupon(ctx context.Context, code string) (catalogue.Coupon, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (catalogue.Coupon, error) { return getCoupon(c, code) })
}

func getCoupon(c *sqlite.Conn, code string) (catalogue.Coupon, error) {
	row, err := shopdb.Get(c, "coupon", couponColumns, selectCoupon+`where code = ?`, code)
	return row.Record, err
}

// CurrentCoupon reads a coupon as part of a change.
func CurrentCoupon(code string) shopdb.Change[catalogue.Coupon] {
	return func(tx *shopdb.Tx) (catalogue.Coupon, error) { return getCoupon(tx.Conn, code) }
}

// Coupons lists the coupons.
func (s *Store) Coupons(ctx context.Context, paging shopdb.Paging) (shopdb.Page[catalogue.Coupon], error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (shopdb.Page[catalogue.Coupon], error) {
		return shopdb.QueryPage(c, paging, couponColumns, selectCoupon+`where number < ? order by number desc limit ?`)
	})
}

// SaveCoupon creates or replaces a coupon. Its uses so far go on counting.
func SaveCoupon(coupon catalogue.Coupon) shopdb.Change[shopdb.Saved[catalogue.Coupon]] {
	return func(tx *shopdb.Tx) (saved shopdb.Saved[catalogue.Coupon], err error) {
		before, err := FindCoupon(tx.Conn, coupon.Code)
		if err != nil {
			return saved, err
		}
		saved.Record = coupon
		saved.Created = before == nil
		if before != nil {
			saved.Record.Uses = before.Uses
		}
		return saved, tx.Exec(`
			insert into coupons (code, amount, percent, minimum, starts_at, ends_at, max_uses) values (?1, ?2, ?3, ?4, ?5, ?6, ?7)
			on conflict (code) do update set amount = ?2, percent = ?3, minimum = ?4, starts_at = ?5, ends_at = ?6, max_uses = ?7`,
			coupon.Code, coupon.Amount, coupon.Percent, coupon.Minimum,
			sqlite.Millis(coupon.Valid.From), sqlite.Millis(coupon.Valid.Until), coupon.MaxUses)
	}
}

// AddCoupon is [SaveCoupon] that refuses to replace one.
func AddCoupon(coupon catalogue.Coupon) shopdb.Change[shopdb.Saved[catalogue.Coupon]] {
	return func(tx *shopdb.Tx) (shopdb.Saved[catalogue.Coupon], error) {
		saved, err := SaveCoupon(coupon)(tx)
		if err != nil {
			return saved, err
		}
		if !saved.Created {
			return saved, &check.Refusal{Code: check.NameTaken, Detail: fmt.Sprintf("There is a coupon %s already.", coupon.Code)}
		}
		return saved, nil
	}
}

// RemoveCoupon deletes a coupon. Orders keep its code and discount.
func RemoveCoupon(code string) shopdb.Change[struct{}] {
	return shopdb.OnRecord("coupon", `delete from coupons where code = ?`, code)
}
