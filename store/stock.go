package store

import "semel/orders"

// recordStockCount explains a stock that was set by hand, so that a variant's
// movements always add up to it.
func recordStockCount(tx *tx, before, after orders.Variant) error {
	change := trackedUnits(after) - trackedUnits(before)
	if change == 0 {
		return nil
	}
	return tx.exec(`insert into stock_movements (sku, change, reason, created_at) values (?, ?, 'count', ?)`,
		after.SKU, change, millis(tx.now))
}

func trackedUnits(variant orders.Variant) int64 {
	if variant.Stock == nil {
		return 0
	}
	return *variant.Stock
}

// moveStock changes a variant's stock for an order, if it is tracked. The rules
// have judged the stock already; a constraint stands behind them.
func moveStock(tx *tx, orderNumber int64, sku string, change int64, reason string) error {
	tracked, err := tx.change(`update variants set stock = stock + ? where sku = ? and stock is not null`, change, sku)
	if err != nil || tracked == 0 {
		return err
	}
	return tx.exec(`insert into stock_movements (sku, change, reason, order_number, created_at) values (?, ?, ?, ?, ?)`,
		sku, change, reason, orderNumber, millis(tx.now))
}

// returnStock gives back what an order took, and nothing for a variant that was untracked then.
func returnStock(tx *tx, orderNumber int64) error {
	taken, err := all(tx.conn, func(i *orders.Item) []any { return []any{&i.SKU, &i.Quantity} },
		`select sku, quantity from order_lines where order_number = ? and took_stock order by position`, orderNumber)
	for i := 0; err == nil && i < len(taken); i++ {
		err = moveStock(tx, orderNumber, taken[i].SKU, taken[i].Quantity, "cancellation")
	}
	return err
}
