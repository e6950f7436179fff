package orderdb

import (
	"cmp"
	"context"
	"crypto/subtle"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/wire"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// Order returns an order by its id.
func (s *Store) Order(ctx context.Context, id string) (orders.Order, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (orders.Order, error) { return GetOrder(c, id) })
}

// OrderByPage returns the order that a page token opens.
func (s *Store) OrderByPage(ctx context.Context, token string) (orders.Order, error) {
	order, err := s.Order(ctx, orders.OrderIDOfPage(token))
	if err != nil {
		return order, err
	}
	if subtle.ConstantTimeCompare([]byte(order.PageToken), []byte(token)) == 0 {
		return orders.Order{}, check.Missing("order")
	}
	return order, nil
}

const selectOrder = `
	select number, number, id, key, page_token, coalesce(cart_id, ''), coalesce(client_id, ''), coalesce(external_ref, ''),
		(select max(sequence) from events where order_number = orders.number),
		status, fulfillment_status, customer_name, customer_email, line1, postal_code, city, province, country,
		billing, shipping_method, shipping_name, pickup,
		payment_method, coupon, coalesce(terms_version, ''), coalesce(withdrawal_version, ''), language, no_vat_note, taxed_abroad, erasure,
		currency, prices_include_vat, shipping, discount, total,
		hold_until, paid_announced, invoice_number, invoice_id, created_at
	from orders `

var orderColumns = sqlite.WithNumber(func(o *orders.Order) []any {
	address := &o.ShippingAddress
	return []any{
		&o.Number, &o.ID, &o.Key, &o.PageToken, &o.CartID, &o.ClientID, &o.ExternalRef,
		&o.Version,
		&o.Status, &o.FulfillmentStatus, &o.Customer.Name, &o.Customer.Email,
		&address.Line1, &address.PostalCode, &address.City, &address.Province, &address.Country,
		sqlite.Via(&o.Billing, (*wire.Billing).Billing), &o.ShippingChoice.Code, &o.ShippingChoice.Name, &o.ShippingChoice.Pickup,
		&o.PaymentMethod, &o.Coupon, &o.TermsVersion, &o.WithdrawalVersion, &o.Language, &o.NoVATNote, &o.TaxedAbroad, &o.Erasure,
		&o.Currency, &o.PricesIncludeVAT, &o.Shipping, &o.Discount, &o.Total,
		sqlite.Time(&o.HoldUntil), &o.PaidAnnounced, &o.InvoiceNumber, &o.InvoiceID, sqlite.Time(&o.CreatedAt),
	}
})

// GetOrder returns an order with its records.
func GetOrder(c *sqlite.Conn, id string) (orders.Order, error) {
	row, err := shopdb.Get(c, "order", orderColumns, selectOrder+`where id = ?`, id)
	if err != nil {
		return orders.Order{}, err
	}
	err = loadRecords(c, &row.Record)
	return row.Record, err
}

func loadRecords(c *sqlite.Conn, o *orders.Order) (err error) {
	if o.Lines, err = linesOf(c, o.Number); err != nil {
		return err
	}
	if o.VAT, err = vatOf(c, o.Number); err != nil {
		return err
	}
	if o.Payments, err = paymentsOf(c, o.Number); err != nil {
		return err
	}
	if o.Credits, err = creditsOf(c, o.Number); err != nil {
		return err
	}
	if o.Alerts, err = alertsOf(c, o.Number); err != nil {
		return err
	}
	if o.Refunds, err = refundsOf(c, o.Number); err != nil {
		return err
	}
	o.Shipment, err = shipmentOf(c, o)
	return err
}

// saveOrder writes an order's row, its lines, its shipment and its alerts. The sums and
// states in the row are copies of what the rules say, for lists to filter by.
func saveOrder(tx *shopdb.Tx, before, o orders.Order) error {
	if before.ID == "" {
		return cmp.Or(insertOrder(tx, o), saveLines(tx, before, o), saveEach(tx, o, o.VAT, insertVAT), saveAlerts(tx, before, o))
	}
	return cmp.Or(updateOrder(tx, o), saveLines(tx, before, o), saveShipment(tx, before, o), saveAlerts(tx, before, o))
}

func insertOrder(tx *shopdb.Tx, o orders.Order) error {
	address := o.ShippingAddress
	return tx.Exec(`
		insert into orders (number, id, key, page_token, cart_id, client_id, external_ref,
			status, payment_status, fulfillment_status,
			customer_name, customer_email, line1, postal_code, city, province, country,
			billing, shipping_method, shipping_name, pickup,
			payment_method, coupon, language, no_vat_note, taxed_abroad,
			terms_version, withdrawal_version,
			currency, prices_include_vat, shipping, discount, total,
			hold_until, search, created_at, due, to_ship, paid, refunded)
		values (?, ?, ?, ?, ?, ?, ?,  ?, ?, ?,  ?, ?, ?, ?, ?, ?, ?,  ?, ?, ?, ?,  ?, ?, ?, ?, ?,  ?, ?,  ?, ?, ?, ?, ?,  ?, ?, ?, ?, ?, 0, 0)`,
		o.Number, o.ID, o.Key, o.PageToken, sqlite.NullIfEmpty(o.CartID), sqlite.NullIfEmpty(o.ClientID), sqlite.NullIfEmpty(o.ExternalRef),
		string(o.Status), string(o.PaymentStatus()), string(o.FulfillmentStatus),
		o.Customer.Name, o.Customer.Email, address.Line1, address.PostalCode, address.City, address.Province, address.Country,
		sqlite.JSONOrNull(wire.NewBilling(o.Billing)), o.ShippingChoice.Code, o.ShippingChoice.Name, o.ShippingChoice.Pickup,
		string(o.PaymentMethod), o.Coupon, o.Language, o.NoVATNote, o.TaxedAbroad,
		sqlite.NullIfEmpty(o.TermsVersion), sqlite.NullIfEmpty(o.WithdrawalVersion),
		o.Currency, o.PricesIncludeVAT, o.Shipping, o.Discount, o.Total,
		sqlite.Millis(o.HoldUntil), o.SearchText(), sqlite.Millis(o.CreatedAt), o.Due(), o.HasGoodsToShip())
}

func updateOrder(tx *shopdb.Tx, o orders.Order) error {
	address := o.ShippingAddress
	return tx.Exec(`
		update orders set status = ?, payment_status = ?, fulfillment_status = ?,
			credited = ?, paid = ?, refunded = ?, refunding = ?, due = ?, to_ship = ?, paid_announced = ?,
			hold_until = ?, invoice_number = ?, invoice_id = ?, search = ?,
			customer_name = ?, customer_email = ?, line1 = ?, postal_code = ?, city = ?, province = ?, country = ?, billing = ?
		where number = ?`,
		o.Status, o.PaymentStatus(), o.FulfillmentStatus,
		o.Credited(), o.Paid(), o.Refunded(), o.Refunding(), o.Due(), o.HasGoodsToShip(), o.PaidAnnounced,
		sqlite.Millis(o.HoldUntil), o.InvoiceNumber, o.InvoiceID, o.SearchText(),
		o.Customer.Name, o.Customer.Email, address.Line1, address.PostalCode, address.City, address.Province, address.Country,
		sqlite.JSONOrNull(wire.NewBilling(o.Billing)), o.Number)
}

// recordsBefore returns some of an order's records of one kind, from the newest whose row number is below a cursor.
type recordsBefore[T any] func(c *sqlite.Conn, orderNumber, before int64, most int) ([]sqlite.Numbered[T], error)

// listOfOrder returns a page of an order's records.
func listOfOrder[T any](
	ctx context.Context, s *Store, orderID string, paging shopdb.Paging, find recordsBefore[T],
) (shopdb.Page[T], error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (shopdb.Page[T], error) {
		number, err := shopdb.Get(c, "order", sqlite.Single[int64], `select number from orders where id = ?`, orderID)
		if err != nil {
			return shopdb.Page[T]{}, err
		}
		return shopdb.ListPage(paging, func(before int64, most int) ([]sqlite.Numbered[T], error) { return find(c, number, before, most) })
	})
}
