package orderdb

import (
	"context"
	"crypto/subtle"
	"errors"
	"time"

	"semel/orders"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/tax"
	"semel/orders/wire"
	"semel/store/cataloguedb"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/settingsdb"
)

// PlaceOrder places an order that has no cart: an API client's, or one taken by hand.
func PlaceOrder(draft orders.Draft) shopdb.Change[orders.Order] {
	return func(tx *shopdb.Tx) (orders.Order, error) {
		if draft.ExternalRef != "" {
			existing, taken, err := sqlite.Find(tx.Conn, sqlite.Single[string],
				`select id from orders where client_id = ? and external_ref = ?`, draft.ClientID, draft.ExternalRef)
			if err != nil {
				return orders.Order{}, err
			}
			if taken {
				return orders.Order{}, orders.ExternalRefTaken(existing)
			}
		}
		return placeOrder(tx, draft)
	}
}

// getPricingFacts reads only what a draft or a cart needs: this is on every order's way.
func getPricingFacts(c *sqlite.Conn, items []orders.Item, coupon string, withMethods bool, now time.Time) (tariff orders.PricingFacts, err error) {
	tariff.At = now
	if tariff.Settings, err = settingsdb.GetSettings(c); err == nil {
		tariff.Offers, err = cataloguedb.FindOffers(c, items)
	}
	if err == nil && coupon != "" {
		tariff.Coupon, err = cataloguedb.FindCoupon(c, coupon)
	}
	if err == nil && withMethods {
		tariff.Methods, err = settingsdb.ListShippingMethods(c)
	}
	return tariff, err
}

// placeOrder stores an order with all that it causes: stock taken, its event, and that event's deliveries.
func placeOrder(tx *shopdb.Tx, draft orders.Draft) (order orders.Order, err error) {
	tariff, err := getPricingFacts(tx.Conn, draft.Items, draft.Coupon, draft.ShippingMethod != "", tx.Now)
	if err != nil {
		return order, err
	}
	if order, err = orders.Place(draft, tariff, tx.Key); err != nil {
		return order, err
	}
	if err := settingsdb.KeepTerms(tx, draft.Terms); err != nil {
		return order, err
	}
	if err := countUse(tx, &order, 1); err != nil {
		return order, err
	}
	if order.Number, err = insertOrder(tx, &order); err != nil {
		return order, err
	}
	if err := sellLines(tx, &order, tariff.Offers); err != nil {
		return order, err
	}
	tx.Counts.Orders++
	_, err = appendEvent(tx, orders.Entry{Type: orders.OrderCreated}, order)
	return order, err
}

func sellLines(tx *shopdb.Tx, order *orders.Order, offers map[string]catalogue.Offer) error {
	for position, line := range order.Lines {
		tracked := offers[line.SKU].Stock != nil
		err := tx.Exec(`
			insert into order_lines (order_number, position, sku, name, quantity, unit_price, vat_rate, took_stock) values (?, ?, ?, ?, ?, ?, ?, ?)`,
			order.Number, int64(position), line.SKU, line.Name, line.Quantity, line.UnitPrice, int64(line.VATRate), tracked)
		if err == nil && tracked {
			err = moveStock(tx, order.Number, line.SKU, -line.Quantity, catalogue.Sold)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// insertOrder returns the order's number: one more than the last, with no gap
// after an order that was rolled back.
func insertOrder(tx *shopdb.Tx, o *orders.Order) (int64, error) {
	address := o.ShippingAddress
	number, err := tx.Insert(`
		insert into orders (number, id, key, page_token, cart_id, client_id, external_ref, status, payment_status, fulfillment_status,
			customer_name, customer_email, line1, postal_code, city, province, country,
			billing, shipping_method, shipping_name, pickup, payment_method, coupon, terms_version, language, no_vat_note, taxed_abroad,
			currency, prices_include_vat, shipping, discount, total, paid, refunded, hold_until, search, created_at)
		values (`+orderNumberAfterJump+`, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		o.ID, o.Key, o.PageToken, sqlite.NullIfEmpty(o.CartID), sqlite.NullIfEmpty(o.ClientID), sqlite.NullIfEmpty(o.ExternalRef),
		string(o.Status), string(o.PaymentStatus()), string(o.FulfillmentStatus),
		o.Customer.Name, o.Customer.Email, address.Line1, address.PostalCode, address.City, address.Province, address.Country,
		sqlite.JSONOrNull(wire.NewBilling(o.Billing)), o.ShippingChoice.Code, o.ShippingChoice.Name, o.ShippingChoice.Pickup,
		string(o.PaymentMethod), o.Coupon, sqlite.NullIfEmpty(o.TermsVersion), o.Language, o.NoVATNote, o.TaxedAbroad,
		o.Currency, o.PricesIncludeVAT, o.Shipping, o.Discount, o.Total, o.Paid, o.Refunded, sqlite.Millis(o.HoldUntil), o.SearchText(), sqlite.Millis(o.CreatedAt))
	if err != nil {
		return 0, err
	}
	for _, vat := range o.VAT {
		if err := tx.Exec(`insert into order_vat (order_number, rate, net, tax, shipping, discount) values (?, ?, ?, ?, ?, ?)`,
			number, int64(vat.Rate), vat.Net, vat.Tax, vat.Shipping, vat.Discount); err != nil {
			return 0, err
		}
	}
	return number, nil
}

// changeOrder applies a rule to an order, and stores the order with the event
// that the rule returns. A rule that changed nothing returns the zero entry.
func changeOrder(tx *shopdb.Tx, id string, rule func(*orders.Order) (orders.Entry, error)) (orders.Event, error) {
	o, err := GetOrder(tx.Conn, id)
	if err != nil {
		return orders.Event{}, err
	}
	tx.OrderID = id
	entry, err := rule(&o)
	if err != nil || entry.Type == "" {
		return orders.Event{Order: o}, err
	}
	address := o.ShippingAddress
	if err := tx.Exec(`
		update orders set status = ?, payment_status = ?, fulfillment_status = ?, paid = ?, refunded = ?, invoice_number = ?, search = ?,
			refunding = ?, hold_until = ?, invoice_id = ?,
			customer_name = ?, customer_email = ?, line1 = ?, postal_code = ?, city = ?, province = ?, country = ?, billing = ?
		where number = ?`,
		o.Status, o.PaymentStatus(), o.FulfillmentStatus, o.Paid, o.Refunded, o.InvoiceNumber, o.SearchText(),
		o.Refunding, sqlite.Millis(o.HoldUntil), o.InvoiceID, o.Customer.Name, o.Customer.Email,
		address.Line1, address.PostalCode, address.City, address.Province, address.Country, sqlite.JSONOrNull(wire.NewBilling(o.Billing)), o.Number); err != nil {
		return orders.Event{}, err
	}
	event, err := appendEvent(tx, entry, o)
	if err == nil {
		err = drawConsequences(tx, event)
	}
	tx.EventID = event.ID
	return event, err
}

// drawConsequences does, in the same transaction, what must follow an event.
func drawConsequences(tx *shopdb.Tx, event orders.Event) error {
	switch event.Type {
	case orders.OrderPartiallyPaid:
		return recheckCard(tx, event.Order.Number)
	case orders.OrderPaid:
		return errors.Join(recheckCard(tx, event.Order.Number), InvoiceOnPayment(tx, event.Order))
	case orders.OrderCancelled:
		return errors.Join(recheckCard(tx, event.Order.Number), Credit(tx, event.Order))
	case orders.OrderRefunded, orders.OrderInvoiced:
		return Credit(tx, event.Order)
	default:
		return nil
	}
}

const selectOrder = `
	select number, number, id, key, page_token, coalesce(cart_id, ''), coalesce(client_id, ''), coalesce(external_ref, ''),
		status, fulfillment_status, customer_name, customer_email, line1, postal_code, city, province, country,
		billing, shipping_method, shipping_name, pickup, payment_method, coupon, coalesce(terms_version, ''), language, no_vat_note, taxed_abroad, erasure,
		currency, prices_include_vat, shipping, discount, total, paid, refunded, refunding, hold_until, invoice_number, invoice_id, created_at
	from orders `

var orderColumns = sqlite.WithNumber(func(o *orders.Order) []any {
	address := &o.ShippingAddress
	return []any{
		&o.Number, &o.ID, &o.Key, &o.PageToken, &o.CartID, &o.ClientID, &o.ExternalRef,
		&o.Status, &o.FulfillmentStatus, &o.Customer.Name, &o.Customer.Email,
		&address.Line1, &address.PostalCode, &address.City, &address.Province, &address.Country,
		sqlite.Via(&o.Billing, (*wire.Billing).Billing), &o.ShippingChoice.Code, &o.ShippingChoice.Name, &o.ShippingChoice.Pickup, &o.PaymentMethod, &o.Coupon, &o.TermsVersion, &o.Language, &o.NoVATNote, &o.TaxedAbroad, &o.Erasure,
		&o.Currency, &o.PricesIncludeVAT, &o.Shipping, &o.Discount, &o.Total, &o.Paid, &o.Refunded,
		&o.Refunding, sqlite.Time(&o.HoldUntil), &o.InvoiceNumber, &o.InvoiceID, sqlite.Time(&o.CreatedAt),
	}
})

func GetOrder(c *sqlite.Conn, id string) (orders.Order, error) {
	row, err := shopdb.Get(c, "order", orderColumns, selectOrder+`where id = ?`, id)
	if err != nil {
		return orders.Order{}, err
	}
	err = loadParts(c, &row.Record)
	return row.Record, err
}

func loadParts(c *sqlite.Conn, order *orders.Order) (err error) {
	if order.FulfillmentStatus != orders.Unfulfilled {
		if order.Shipment, err = getShipment(c, order); err != nil {
			return err
		}
	}
	order.Lines, err = sqlite.All(c, func(l *orders.Line) []any { return []any{&l.SKU, &l.Name, &l.Quantity, &l.UnitPrice, &l.VATRate} },
		`select sku, name, quantity, unit_price, vat_rate from order_lines where order_number = ? order by position`, order.Number)
	if err != nil {
		return err
	}
	order.VAT, err = sqlite.All(c, func(v *tax.VAT) []any { return []any{&v.Rate, &v.Net, &v.Tax, &v.Shipping, &v.Discount} },
		`select rate, net, tax, shipping, discount from order_vat where order_number = ? order by rate desc`, order.Number)
	return err
}

// Order returns an order by its id.
func (s *Store) Order(ctx context.Context, id string) (orders.Order, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (orders.Order, error) { return GetOrder(c, id) })
}

// OrderByPage returns the order that a page token opens.
func (s *Store) OrderByPage(ctx context.Context, token string) (orders.Order, error) {
	order, err := s.Order(ctx, orders.OrderIDOfPage(token))
	if err == nil && subtle.ConstantTimeCompare([]byte(order.PageToken), []byte(token)) == 0 {
		return orders.Order{}, check.Missing("order")
	}
	return order, err
}
