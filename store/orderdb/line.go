package orderdb

import (
	"semel/orders"
	"semel/orders/tax"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

func linesOf(c *sqlite.Conn, orderNumber int64) ([]orders.Line, error) {
	columns := func(l *orders.Line) []any {
		return []any{&l.ID, &l.SKU, &l.Name, &l.Quantity, &l.UnitPrice, &l.VATRate, &l.TookStock, &l.Shipped}
	}
	return sqlite.All(c, columns, `
		select id, sku, name, quantity, unit_price, vat_rate, took_stock, shipped
		from order_lines where order_number = ? order by position`, orderNumber)
}

func saveLines(tx *shopdb.Tx, before, o orders.Order) error {
	for position, line := range o.Lines {
		if position < len(before.Lines) && line == before.Lines[position] {
			continue
		}
		err := tx.Exec(`
			insert into order_lines (order_number, position, id, sku, name, quantity, unit_price, vat_rate, took_stock, shipped)
			values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
			on conflict (order_number, position) do update set took_stock = excluded.took_stock, shipped = excluded.shipped`,
			o.Number, int64(position), line.ID, line.SKU, line.Name, line.Quantity, line.UnitPrice,
			int64(line.VATRate), line.TookStock, line.Shipped)
		if err != nil {
			return err
		}
	}
	return nil
}

func vatOf(c *sqlite.Conn, orderNumber int64) ([]tax.VAT, error) {
	columns := func(v *tax.VAT) []any { return []any{&v.Rate, &v.Net, &v.Tax, &v.Shipping, &v.Discount} }
	return sqlite.All(c, columns, `
		select rate, net, tax, shipping, discount from order_vat where order_number = ? order by rate desc`, orderNumber)
}

func insertVAT(tx *shopdb.Tx, orderNumber int64, vat tax.VAT) error {
	return tx.Exec(`insert into order_vat (order_number, rate, net, tax, shipping, discount) values (?, ?, ?, ?, ?, ?)`,
		orderNumber, int64(vat.Rate), vat.Net, vat.Tax, vat.Shipping, vat.Discount)
}

// shipmentOf returns nil if the order has none.
func shipmentOf(c *sqlite.Conn, o *orders.Order) (*orders.Shipment, error) {
	columns := func(s *orders.Shipment) []any {
		return []any{&s.ID, &s.Carrier, &s.Tracking, sqlite.Time(&s.CreatedAt)}
	}
	shipment, found, err := sqlite.Find(c, columns, `select id, carrier, tracking, created_at from shipments where order_number = ?`, o.Number)
	if !found {
		return nil, err
	}
	shipment.OrderID = o.ID
	return &shipment, err
}

func saveShipment(tx *shopdb.Tx, before, o orders.Order) error {
	if o.Shipment == nil || before.Shipment != nil {
		return nil
	}
	return tx.Exec(`insert into shipments (order_number, id, carrier, tracking, created_at) values (?, ?, ?, ?, ?)`,
		o.Number, o.Shipment.ID, o.Shipment.Carrier, o.Shipment.Tracking, sqlite.Millis(o.Shipment.CreatedAt))
}
