package orderdb

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"semel/orders"
	"semel/orders/checkout"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// StatusErased marks a key whose answer is gone.
const StatusErased = 410

// ordersOfBuyer finds candidates as a search does, since there is no index of addresses.
func ordersOfBuyer(c *sqlite.Conn, email string) ([]orders.Order, error) {
	rows, err := findOrders(c, orders.OrderFilter{Search: email}, numberRange{1, math.MaxInt64}, math.MaxInt)
	slices.Reverse(rows)
	return slices.DeleteFunc(sqlite.Records(rows), func(o orders.Order) bool { return !strings.EqualFold(o.Customer.Email, email) }), err
}

// cartsOfBuyer returns those that were never ordered.
func cartsOfBuyer(c *sqlite.Conn, email string) (carts []checkout.Cart, _ error) {
	rows, err := sqlite.All(c, func(r *[3]string) []any { return []any{&r[0], &r[1], &r[2]} }, `
		select visitor, id, details ->> '$.customer.email' from carts indexed by carts_by_age
		where updated_at > 0 and details is not null and not exists (select 1 from orders where cart_id = carts.id)`)
	for i := 0; err == nil && i < len(rows); i++ {
		if strings.EqualFold(rows[i][2], email) {
			var cart checkout.Cart
			cart, err = getCart(c, rows[i][0], rows[i][1])
			carts = append(carts, cart)
		}
	}
	return carts, err
}

// BuyerFile returns all that the shop holds under an email address.
func (s *Store) BuyerFile(ctx context.Context, email string) (checkout.BuyerFile, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (file checkout.BuyerFile, _ error) {
		found, err := ordersOfBuyer(c, email)
		for i := 0; err == nil && i < len(found); i++ {
			timeline, timelineErr := ListEntries(c, found[i].Number, shopdb.Paging{Limit: math.MaxInt32})
			invoices, invoicesErr := invoicesOf(c, found[i].Number)
			err = errors.Join(timelineErr, invoicesErr, loadRecords(c, &found[i]))
			file.Orders = append(file.Orders, checkout.OrderFile{Order: found[i], Timeline: timeline.Items, Invoices: invoices})
		}
		file.Email = email
		if err == nil {
			file.Carts, err = cartsOfBuyer(c, email)
		}
		return file, err
	})
}

// EraseBuyer erases what a file lists, as far as nothing is under way for it, and marks the rest to be erased later.
// It returns how many of the shop's orders wait.
func EraseBuyer(file checkout.BuyerFile) shopdb.Change[int64] {
	return func(tx *shopdb.Tx) (_ int64, err error) {
		for i := 0; err == nil && i < len(file.Carts); i++ {
			err = errors.Join(tx.Exec(`update carts set details = null where id = ?`, file.Carts[i].ID), tx.Exec(markUnwiped))
		}
		for i := 0; err == nil && i < len(file.Orders); i++ {
			err = tx.Exec(`update orders set erasure = 'wanted' where number = ? and erasure = ''`, file.Orders[i].Order.Number)
		}
		if err == nil {
			_, err = eraseSome(tx)
		}
		if err != nil {
			return 0, err
		}
		return shopdb.Get(tx.Conn, "count", sqlite.Single[int64], `select count(*) from orders where erasure = 'wanted'`)
	}
}

// markUnwiped stays until the log has been emptied, which a reader can prevent. Every sweep then tries again.
const markUnwiped = `update settings set unwiped = true`

func (s *Store) EraseWaiting(ctx context.Context) error { return s.db.InBatches(ctx, eraseSome) }

func eraseSome(tx *shopdb.Tx) (int64, error) {
	ready, err := sqlite.All(tx.Conn, sqlite.Single[int64], `
		select number from orders o where erasure = 'wanted'
			and not exists (select 1 from deliveries d where order_number = o.number and (+state in ('pending', 'parked')
				or exists (select 1 from attempts where delivery_number = d.number and +outcome = '')))
			and not exists (select 1 from card_attempts where order_number = o.number and state = 'live') limit ?`, shopdb.SweepBatch)
	for _, number := range ready {
		for i := 0; err == nil && i < len(erasures); i++ {
			err = tx.Exec(erasures[i], number)
		}
	}
	if err == nil && len(ready) > 0 {
		err = tx.Exec(markUnwiped)
	}
	if err != nil {
		return 0, err
	}
	isUnwiped, err := sqlite.One(tx.Conn, sqlite.Single[bool], `select unwiped from settings`)
	if isUnwiped {
		tx.WipeLog(`update settings set unwiped = false`)
	}
	return int64(len(ready)), err
}

// erasures reach every copy of the buyer of order ?1, mail included, which is written from these. They spare invoices,
// amounts, the country that the VAT follows, and the references that unique rules rest on.
var erasures = []string{
	`update orders set erasure = 'done', customer_name = '', customer_email = '', line1 = '', postal_code = '', city = '', province = '',
		billing = null, search = '' where number = ?1`,
	`update carts set details = null where id = (select cart_id from orders where number = ?1)`,
	`update credits set reason = '' where order_number = ?1`,
	`update refunds set reason = '' where order_number = ?1`,
	`update payments set void_reason = '' where order_number = ?1`,
	`update shipments set tracking = '' where order_number = ?1`,
	`update withdrawals set name = '', receipt_to = '', goods = '' where order_number = ?1`,
	`update card_attempts set email = '', url = '', failure = '' where order_number = ?1`,
	`update attempts set answer = '', subject = '' where delivery_number in (select number from deliveries where order_number = ?1)`,
	`update look_ups set answer = '' where delivery_number in (select number from deliveries where order_number = ?1)`,
	`update events set body = cast(json_replace(
			json_patch(cast(body as text), '{"data": {"note": null, "order": {"erased": true, "billing": null, "customer": {"name": "", "email": ""},
				"shipping_address": {"line1": "", "postal_code": "", "city": "", "province": null}}}}'),
			'$.data.order.shipment.tracking', '',
			'$.data.withdrawal.name', '', '$.data.withdrawal.receipt_to', '', '$.data.withdrawal.goods', '',
			'$.data.credit.reason', '', '$.data.payment.void_reason', '') as blob)
		where order_number = ?1`,
	// The answers to sources and to Stripe hold nothing but "done".
	`update keys set status = 410, answer = null where state != 'in_progress' and actor_kind not in ('source', 'stripe') and id in (
		select k.id from orders o join keys k on k.key = o.key and +k.order_id = o.id where o.number = ?1
		union select id from keys indexed by keys_by_order where order_id = (select id from orders where number = ?1) and not placed)`,
}
