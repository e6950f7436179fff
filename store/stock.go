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

// takeStock takes what an order's line sells, if the variant is tracked. The
// rules have judged the stock already; a constraint stands behind them.
func takeStock(tx *tx, orderNumber int64, line orders.Line) error {
	tracked, err := tx.change(`update variants set stock = stock - ? where sku = ? and stock is not null`, line.Quantity, line.SKU)
	if err != nil || tracked == 0 {
		return err
	}
	return tx.exec(`insert into stock_movements (sku, change, reason, order_number, created_at) values (?, ?, 'sale', ?, ?)`,
		line.SKU, -line.Quantity, orderNumber, millis(tx.now))
}
