package orderdb

import (
	"fmt"

	"semel/orders"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// moveStock changes a variant's stock for an order, if it is tracked. The rules
// have judged the stock already; a constraint stands behind them.
func moveStock(tx *shopdb.Tx, orderNumber int64, sku string, change int64, reason catalogue.StockReason) error {
	tracked, err := tx.Change(`update variants set stock = stock + ? where sku = ? and stock is not null`, change, sku)
	if err != nil || tracked == 0 {
		return err
	}
	return tx.Exec(`insert into stock_movements (sku, change, reason, order_number, created_at) values (?, ?, ?, ?, ?)`,
		sku, change, string(reason), orderNumber, sqlite.Millis(tx.Now))
}

// returnStock gives back what an order took and has not given back yet.
func returnStock(tx *shopdb.Tx, orderNumber int64) error {
	taken, err := restockable(tx.Conn, orderNumber)
	for i := 0; err == nil && i < len(taken); i++ {
		err = restock(tx, orderNumber, taken[i], catalogue.Cancelled)
	}
	return err
}

// restockable leaves out the variants that were untracked when they were ordered.
func restockable(c *sqlite.Conn, orderNumber int64) ([]orders.Item, error) {
	return sqlite.All(c, func(i *orders.Item) []any { return []any{&i.SKU, &i.Quantity} }, `
		select sku, sum(quantity - restocked) from order_lines where order_number = ? and took_stock and restocked < quantity
		group by sku order by min(position)`, orderNumber)
}

// restock gives goods back, and refuses more than the order holds. A SKU may stand on several lines.
func restock(tx *shopdb.Tx, orderNumber int64, item orders.Item, reason catalogue.StockReason) error {
	type line struct {
		position, held int64
		tookStock      bool
	}
	lines, err := sqlite.All(tx.Conn, func(l *line) []any { return []any{&l.position, &l.held, &l.tookStock} },
		`select position, quantity - restocked, took_stock from order_lines where order_number = ? and sku = ? order by position`, orderNumber, item.SKU)
	left := item.Quantity
	for i := 0; err == nil && i < len(lines); i++ {
		units := min(left, lines[i].held)
		left = left - units
		err = tx.Exec(`update order_lines set restocked = restocked + ? where order_number = ? and position = ?`, units, orderNumber, lines[i].position)
	}
	switch {
	case err != nil:
		return err
	case left > 0:
		return &check.Refusal{Code: check.RestockExceedsOrder, SKU: item.SKU, Detail: fmt.Sprintf("The order does not hold %d of %q that could go back.", item.Quantity, item.SKU)}
	case !lines[0].tookStock:
		return nil
	default:
		return moveStock(tx, orderNumber, item.SKU, item.Quantity, reason)
	}
}

// countUse counts an order that takes or gives back its coupon, if it has one.
func countUse(tx *shopdb.Tx, order *orders.Order, change int64) error {
	if order.Coupon == "" {
		return nil
	}
	// The code may have been removed and made anew since.
	return tx.Exec(`update coupons set uses = max(uses + ?, 0) where code = ?`, change, order.Coupon)
}
