package orderdb

import (
	"context"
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

// ordersOfBuyer narrows the orders down by a search, since email addresses have no index. The oldest comes first.
func ordersOfBuyer(c *sqlite.Conn, email string) ([]orders.Order, error) {
	rows, err := findOrders(c, orders.OrderFilter{Search: email}, NumberRange{1, math.MaxInt64}, math.MaxInt)
	if err != nil {
		return nil, err
	}
	slices.Reverse(rows)
	isAnotherBuyers := func(o orders.Order) bool { return !strings.EqualFold(o.Customer.Email, email) }
	return slices.DeleteFunc(sqlite.Records(rows), isAnotherBuyers), nil
}

// cartsOfBuyer returns a buyer's carts that were never ordered.
func cartsOfBuyer(c *sqlite.Conn, email string) ([]checkout.Cart, error) {
	type candidate struct{ visitor, id, email string }
	rows, err := sqlite.All(c, func(r *candidate) []any { return []any{&r.visitor, &r.id, &r.email} }, `
		select visitor, id, details ->> '$.customer.email' from carts indexed by carts_by_age
		where updated_at > 0 and details is not null and not exists (select 1 from orders where cart_id = carts.id)`)
	if err != nil {
		return nil, err
	}
	var carts []checkout.Cart
	for _, row := range rows {
		if !strings.EqualFold(row.email, email) {
			continue
		}
		cart, err := getCart(c, row.visitor, row.id)
		if err != nil {
			return nil, err
		}
		carts = append(carts, cart)
	}
	return carts, nil
}

func getOrderFile(c *sqlite.Conn, order orders.Order) (checkout.OrderFile, error) {
	timeline, err := ListEntries(c, order.Number, shopdb.Paging{Limit: math.MaxInt32})
	if err != nil {
		return checkout.OrderFile{}, err
	}
	invoices, err := invoicesOf(c, order.Number)
	if err != nil {
		return checkout.OrderFile{}, err
	}
	if err := loadRecords(c, &order); err != nil {
		return checkout.OrderFile{}, err
	}
	return checkout.OrderFile{Order: order, Timeline: timeline.Items, Invoices: invoices}, nil
}

// BuyerFile returns all that the shop holds under an email address.
func (s *Store) BuyerFile(ctx context.Context, email string) (checkout.BuyerFile, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (checkout.BuyerFile, error) {
		file := checkout.BuyerFile{Email: email}
		found, err := ordersOfBuyer(c, email)
		if err != nil {
			return file, err
		}
		for _, order := range found {
			orderFile, err := getOrderFile(c, order)
			if err != nil {
				return file, err
			}
			file.Orders = append(file.Orders, orderFile)
		}
		file.Carts, err = cartsOfBuyer(c, email)
		return file, err
	})
}

// EraseBuyer erases what a file lists, as far as nothing is under way for it, and marks the rest to be erased later.
// It returns how many of the shop's orders wait.
func EraseBuyer(file checkout.BuyerFile) shopdb.Change[int64] {
	return func(tx *shopdb.Tx) (int64, error) {
		for _, cart := range file.Carts {
			if err := tx.Exec(`update carts set details = null where id = ?`, cart.ID); err != nil {
				return 0, err
			}
			if err := tx.Exec(markUnwiped); err != nil {
				return 0, err
			}
		}
		for _, orderFile := range file.Orders {
			if err := tx.Exec(`update orders set erasure = 'wanted' where number = ? and erasure = ''`, orderFile.Order.Number); err != nil {
				return 0, err
			}
		}
		if _, err := eraseSome(tx); err != nil {
			return 0, err
		}
		return shopdb.Get(tx.Conn, "count", sqlite.Single[int64], `select count(*) from orders where erasure = 'wanted'`)
	}
}

// markUnwiped notes that the write-ahead log may still hold erased data.
// A reader can keep the log from being emptied, so every sweep tries again until it has been.
const markUnwiped = `update settings set unwiped = true`

// EraseWaiting erases the orders that were marked for erasure, once nothing is under way for them.
func (s *Store) EraseWaiting(ctx context.Context) error { return s.db.InBatches(ctx, eraseSome) }

func eraseSome(tx *shopdb.Tx) (int64, error) {
	ready, err := sqlite.All(tx.Conn, sqlite.Single[int64], `
		select number from orders o where erasure = 'wanted'
			and not exists (select 1 from deliveries d where order_number = o.number and (+state in ('pending', 'parked')
				or exists (select 1 from attempts where delivery_number = d.number and +outcome = '')))
			and not exists (select 1 from card_attempts where order_number = o.number and state = 'live') limit ?`, shopdb.SweepBatch)
	if err != nil {
		return 0, err
	}
	for _, number := range ready {
		for _, statement := range erasures {
			if err := tx.Exec(statement, number); err != nil {
				return 0, err
			}
		}
	}
	if len(ready) > 0 {
		if err := tx.Exec(markUnwiped); err != nil {
			return 0, err
		}
	}
	isUnwiped, err := sqlite.One(tx.Conn, sqlite.Single[bool], `select unwiped from settings`)
	if isUnwiped {
		tx.WipeLog(`update settings set unwiped = false`)
	}
	return int64(len(ready)), err
}

// erasures remove every copy of the personal data of order ?1. Mail needs none of its own, as it is written from these rows.
// They spare invoices, amounts, the country that the VAT follows, and the references that unique rules rest on.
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
