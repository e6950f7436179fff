package customerdb

import (
	"cmp"
	"context"
	"time"

	"semel/orders"
	"semel/orders/customer"
	"semel/orders/party"
	"semel/orders/wire"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// gatherBatch is small, as an order that is placed meanwhile waits for one batch.
const gatherBatch = 200

// placed is what is gathered of an order.
type placed struct {
	party.Details

	number     int64
	customerID string
	isErased   bool
	at         time.Time
}

func placedColumns(p *placed) []any {
	a := &p.ShippingAddress
	return []any{
		&p.number, &p.customerID, &p.isErased, sqlite.Time(&p.at), &p.Customer.Name, &p.Customer.Email, &p.Customer.Phone,
		&a.Name, &a.Company, &a.Line1, &a.Line2, &a.PostalCode, &a.City, &a.Province, &a.Country, sqlite.Via(&p.Billing, (*wire.Billing).Billing),
	}
}

func isBehind(ctx context.Context, db *shopdb.DB) (bool, error) {
	return shopdb.ReadOne(ctx, db, func(c *sqlite.Conn) (bool, error) {
		return sqlite.One(c, sqlite.Single[bool], `select exists (select 1 from orders where number > (select last_gathered from settings))`)
	})
}

// GatherOrders gives every order to its customer. After an upgrade, that takes a while.
func (s *Store) GatherOrders(ctx context.Context) error {
	for range sqlite.Steps(ctx) {
		if behind, err := isBehind(ctx, s.db); err != nil || !behind {
			return err
		}
		if err := s.db.Write(ctx, gatherSome); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// CatchUp gathers the orders of the last few seconds, so that a read can count them.
func CatchUp(ctx context.Context, db *shopdb.DB) error {
	if behind, err := isBehind(ctx, db); err != nil || !behind {
		return err
	}
	return db.Write(ctx, gatherSome)
}

func gatherSome(tx *shopdb.Tx) error {
	batch, err := sqlite.All(tx.Conn, placedColumns, `
		select number, customer_id, erasure != '', created_at, customer_name, customer_email, phone,
			recipient, company, line1, line2, postal_code, city, province, country, billing
		from orders where number > (select last_gathered from settings) order by number limit ?`, gatherBatch)
	if err != nil || len(batch) == 0 {
		return err
	}
	for _, order := range batch {
		if err := gather(tx, order); err != nil {
			return err
		}
	}
	return tx.Exec(`update settings set last_gathered = ?`, batch[len(batch)-1].number)
}

// gather goes by the customer in whose name an order was placed, or else by its email. It never changes a record.
func gather(tx *shopdb.Tx, order placed) error {
	if order.isErased {
		return nil
	}
	number, err := sqlite.One(tx.Conn, sqlite.Single[int64], `
		select coalesce((select number from customers where document is not null and number = `+NumberOfID+`),
			(select customer_number from customer_emails where email = ?), 0)`, order.customerID, customer.EmailKey(order.Customer.Email))
	if err != nil || (number == 0 && order.Customer.Email == "") {
		return err
	}
	if number == 0 {
		record := customer.Gather(order.Details)
		record.CreatedAt = order.at
		saved, err := save(tx, record)
		if err != nil {
			return err
		}
		number = saved.Number
	}
	return tx.Exec(`insert into customer_orders (order_number, customer_number) values (?, ?)`, order.number, number)
}

// Regather follows the correction of a guest's email.
func Regather(tx *shopdb.Tx, before, after orders.Order) error {
	isSame := customer.EmailKey(before.Customer.Email) == customer.EmailKey(after.Customer.Email)
	if before.ID == "" || after.CustomerID != "" || isSame {
		return nil
	}
	isGathered, err := sqlite.One(tx.Conn, sqlite.Single[bool], `select last_gathered >= ? from settings`, after.Number)
	if err != nil || !isGathered {
		return err
	}
	order := placed{Details: after.Details, number: after.Number, isErased: after.Erasure != "", at: after.CreatedAt}
	return cmp.Or(Release(tx, after.Number), gather(tx, order))
}

// Release takes an order from its customer. A record that was only gathered goes with its last order.
func Release(tx *shopdb.Tx, orderNumber int64) error {
	number, _, err := sqlite.Find(tx.Conn, sqlite.Single[int64],
		`delete from customer_orders where order_number = ? returning customer_number`, orderNumber)
	return cmp.Or(err, tx.Exec(`
		delete from customers where number = ?1 and is_gathered and document is not null
			and not exists (select 1 from customer_orders where customer_number = ?1)`, number))
}

// Of returns the customer under whom an order is gathered, or the zero customer.
func Of(c *sqlite.Conn, orderNumber int64) (customer.Customer, error) {
	found, _, err := sqlite.Find(c, columns,
		selectCustomer+`number = (select customer_number from customer_orders where order_number = ?)`, orderNumber)
	return found.Record, err
}

// CustomerOf returns the customer under whom an order is gathered, or the zero customer.
func (s *Store) CustomerOf(ctx context.Context, orderNumber int64) (customer.Customer, error) {
	if err := CatchUp(ctx, s.db); err != nil {
		return customer.Customer{}, err
	}
	return shopdb.ReadOne(ctx, s.db, func(c *sqlite.Conn) (customer.Customer, error) { return Of(c, orderNumber) })
}

// WithEmail returns the customer who has an address, or the zero customer.
func WithEmail(c *sqlite.Conn, email string) (customer.Customer, error) {
	found, err := byEmail(c, email)
	return found.Record, err
}

// Erase empties a record, and those that were merged into it. Their ids stay, so that a restore can erase them again.
func Erase(tx *shopdb.Tx, id string) error {
	found, err := byID(tx.Conn, id)
	if err != nil || found.Number == 0 {
		return err
	}
	ids, err := sqlite.All(tx.Conn, sqlite.Single[string],
		`update customers set `+setBlank+`, merged_into = null where number = ?1 or merged_into = ?1 returning id`, found.Number)
	for _, id := range ids {
		err = cmp.Or(err,
			tx.Exec(`
				update keys /* Scans: keys expire, and erasures are rare. */ set status = 410, answer = null
				where state != 'in_progress' and instr(answer, cast(? as blob))`, id),
			tx.Exec(`
				update attempts set answer = '' where delivery_number in (
					select d.number from deliveries d cross join events e on e.number = d.event_number
					where d.order_number is null and instr(e.body, cast(? as blob)))`, id))
	}
	return cmp.Or(err,
		endSignIns(tx, found.Number),
		tx.Exec(`delete from customer_emails where customer_number = ?`, found.Number),
		tx.Exec(`delete from customer_orders where customer_number = ?`, found.Number))
}
