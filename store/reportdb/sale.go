package reportdb

import (
	"context"

	"semel/orders"
	"semel/orders/report"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

const saleFields = `line_id, rate, country, sku, name, orders, units, net, tax, counts_at`

func saleColumns(s *report.Sale) []any {
	return []any{&s.LineID, &s.Rate, &s.Country, &s.SKU, &s.Name, &s.Orders, &s.Units, &s.Net, &s.Tax, sqlite.Time(&s.At)}
}

// SaveSales books what an action has sold or taken back. It has to run before the action's takings are stored.
func SaveSales(tx *shopdb.Tx, before orders.Order, outcome orders.Outcome) (err error) {
	if outcome.Order.IsHistory || !report.IsAffected(before, outcome) {
		return nil
	}
	var earlier []report.Sale
	if before.ID != "" {
		if earlier, err = bookedSales(tx, before); err != nil {
			return err
		}
	}
	return insertSales(tx, outcome.Order, report.Book(outcome.Order, earlier, outcome.Takings, tx.Now))
}

// bookedSales returns an order's sales. One that is older than reports and has none yet gets those of its past first.
func bookedSales(tx *shopdb.Tx, order orders.Order) ([]report.Sale, error) {
	sales, err := sqlite.All(tx.Conn, saleColumns, `select `+saleFields+` from sales where order_number = ? order by number`, order.Number)
	if err != nil || len(sales) > 0 {
		return sales, err
	}
	if newest, err := newestUnbooked(tx.Conn); err != nil || order.Number > newest {
		return nil, err
	}
	columns := func(e *orders.TakingsEntry) []any { return []any{&e.Rate, &e.Net, &e.Tax, sqlite.Time(&e.At)} }
	entries, err := sqlite.All(tx.Conn, columns,
		`select rate, net, tax, counts_at from takings where order_number = ? order by number`, order.Number)
	if err != nil {
		return nil, err
	}
	sales = report.BookPast(order, entries)
	return sales, insertSales(tx, order, sales)
}

func insertSales(tx *shopdb.Tx, order orders.Order, sales []report.Sale) error {
	for _, s := range sales {
		err := tx.Exec(`insert into sales (order_number, coupon, channel, `+saleFields+`) values (?, ?, ?,  ?, ?, ?, ?, ?,  ?, ?, ?, ?, ?)`,
			order.Number, order.Coupon, order.Channel,
			s.LineID, int64(s.Rate), s.Country, s.SKU, s.Name, s.Orders, s.Units, s.Net, s.Tax, sqlite.Millis(s.At))
		if err != nil {
			return err
		}
	}
	return nil
}

func newestUnbooked(c *sqlite.Conn) (int64, error) {
	return sqlite.One(c, sqlite.Single[int64], `select unbooked_orders from settings`)
}

// AreReportsPending reports whether orders of an earlier format still lack their sales.
func (s *Store) AreReportsPending(ctx context.Context) (bool, error) {
	newest, err := shopdb.ReadOne(ctx, s.db, newestUnbooked)
	return newest > 0, err
}

// BookPastSales gives the orders of an earlier format their sales, the newest first. Two processes may do so at once.
func (s *Store) BookPastSales(ctx context.Context) error {
	for range sqlite.Steps(ctx) {
		if isPending, err := s.AreReportsPending(ctx); err != nil || !isPending {
			return err
		}
		if err := s.db.Write(ctx, s.bookPastBatch); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *Store) bookPastBatch(tx *shopdb.Tx) error {
	const batch = 100 // An order that is placed meanwhile waits for one batch.
	rows, err := sqlite.All(tx.Conn, sqlite.WithNumber(sqlite.Single[string]),
		`select number, id from orders where number <= (select unbooked_orders from settings) order by number desc limit ?`, batch)
	if err != nil {
		return err
	}
	var unbooked int64
	for _, row := range rows {
		order, err := s.getOrder(tx.Conn, row.Record)
		if err != nil {
			return err
		}
		if _, err := bookedSales(tx, order); err != nil {
			return err
		}
		unbooked = row.Number - 1
	}
	return tx.Exec(`update settings set unbooked_orders = ?`, unbooked)
}
