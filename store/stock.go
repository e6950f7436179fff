package store

import (
	"context"

	"semel/orders"
)

// EnterStock applies a person's word on a stock.
func EnterStock(entry orders.StockEntry) Change[orders.Variant] {
	return Change[orders.Variant]{func(tx *tx) (orders.Variant, error) {
		before, err := getOffer(tx.conn, entry.SKU)
		if err != nil {
			return before.Variant, err
		}
		after, err := entry.Apply(before.Variant)
		if err != nil {
			return after, err
		}
		return saveVariant(tx, before.Variant, after, entry.Reason, entry.Note)
	}}
}

// StockMovements lists those of a variant.
func (s *Store) StockMovements(ctx context.Context, sku string, paging Paging) (Page[orders.StockMovement], error) {
	return read(ctx, s, func(c *conn) (Page[orders.StockMovement], error) {
		return page(c, paging, withNumber(func(m *orders.StockMovement) []any {
			return []any{&m.Change, &m.Reason, &m.Note, &m.OrderID, &m.OrderNumber, timeColumn{&m.At}}
		}), `
			select m.id, change, reason, note, coalesce(o.id, ''), coalesce(o.number, 0), m.created_at
			from stock_movements m left join orders o on o.number = order_number
			where sku = ? and m.id < ? order by m.id desc limit ?`, sku)
	})
}

// LowStock returns the published variants that have at most some units, those with the fewest first.
func (s *Store) LowStock(ctx context.Context, units int64, most int) ([]orders.Offer, error) {
	return read(ctx, s, func(c *conn) ([]orders.Offer, error) {
		return all(c, offerColumns, selectOffer+`where v.stock <= ? and p.published order by v.stock, v.sku limit ?`, units, most)
	})
}

// moveStock changes a variant's stock for an order, if it is tracked. The rules
// have judged the stock already; a constraint stands behind them.
func moveStock(tx *tx, orderNumber int64, sku string, change int64, reason orders.StockReason) error {
	tracked, err := tx.change(`update variants set stock = stock + ? where sku = ? and stock is not null`, change, sku)
	if err != nil || tracked == 0 {
		return err
	}
	return tx.exec(`insert into stock_movements (sku, change, reason, order_number, created_at) values (?, ?, ?, ?, ?)`,
		sku, change, string(reason), orderNumber, millis(tx.now))
}

// returnStock gives back what an order took, and nothing for a variant that was untracked then.
func returnStock(tx *tx, orderNumber int64) error {
	taken, err := all(tx.conn, func(i *orders.Item) []any { return []any{&i.SKU, &i.Quantity} },
		`select sku, quantity from order_lines where order_number = ? and took_stock order by position`, orderNumber)
	for i := 0; err == nil && i < len(taken); i++ {
		err = moveStock(tx, orderNumber, taken[i].SKU, taken[i].Quantity, orders.PutBack)
	}
	return err
}
