package orderdb

import (
	"time"

	"semel/orders"
	"semel/orders/check"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// getClaimedOrder gives a wrong email the same answer as an unknown number, so that a stranger learns nothing.
func getClaimedOrder(c *sqlite.Conn, claim orders.GuestClaim) (orders.Order, error) {
	row, err := shopdb.Get(c, "order", orderColumns, selectOrder+`where number = ?`, claim.Number)
	if err != nil {
		return orders.Order{}, err
	}
	if !claim.Names(row.Record) {
		return orders.Order{}, check.Missing("order")
	}
	return row.Record, nil
}

// MailLink mails an order's link to its buyer.
func MailLink(claim orders.GuestClaim) shopdb.Change[orders.Outcome] {
	return func(tx *shopdb.Tx) (orders.Outcome, error) {
		order, err := getClaimedOrder(tx.Conn, claim)
		if err != nil {
			return orders.Outcome{}, err
		}
		return Act(order.ID, orders.MailLink{})(tx)
	}
}

func linksMailed(c *sqlite.Conn, orderNumber int64) ([]time.Time, error) {
	return sqlite.All(c, sqlite.SingleTime, `select created_at from events where order_number = ? and type = ? order by sequence`,
		orderNumber, orders.OrderLinkRequested)
}
