package cataloguedb

import (
	"context"

	"semel/orders/catalogue"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// EnterStock applies a change of stock that a person has entered.
func EnterStock(entry catalogue.StockEntry) shopdb.Change[catalogue.Variant] {
	return func(tx *shopdb.Tx) (catalogue.Variant, error) {
		before, err := GetOffer(tx.Conn, entry.SKU)
		if err != nil {
			return before.Variant, err
		}
		after, err := entry.Apply(before.Variant)
		if err != nil {
			return after, err
		}
		return saveVariant(tx, before.Variant, after, entry.Reason, entry.Note)
	}
}

// StockMovements lists the changes of a variant's stock.
func (s *Store) StockMovements(ctx context.Context, sku string, paging shopdb.Paging) (shopdb.Page[catalogue.StockMovement], error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (shopdb.Page[catalogue.StockMovement], error) {
		return shopdb.QueryPage(c, paging, sqlite.WithNumber(func(m *catalogue.StockMovement) []any {
			return []any{&m.Change, &m.Reason, &m.Note, &m.OrderID, &m.OrderNumber, sqlite.Time(&m.At)}
		}), `
			select m.id, change, reason, note, coalesce(o.id, ''), coalesce(o.number, 0), m.created_at
			from stock_movements m left join orders o on o.number = order_number
			where sku = ? and m.id < ? order by m.id desc limit ?`, sku)
	})
}

// LowStock returns the published variants that have at most some units, those with the fewest first.
func (s *Store) LowStock(ctx context.Context, units int64, limit int) ([]catalogue.Offer, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) ([]catalogue.Offer, error) {
		return sqlite.All(c, offerColumns, selectOffer+`/* Scans: an index of stock would slow every order down. */
			where v.stock <= ? and p.published order by v.stock, v.sku limit ?`, units, limit)
	})
}
