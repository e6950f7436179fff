package store

import (
	"context"

	"semel/orders"
	"semel/orders/check"
)

const selectWithdrawal = `
	select w.number, w.id, o.id, o.number, w.name, w.receipt_to, w.goods, w.created_at, w.handled_at
	from withdrawals w join orders o on o.number = w.order_number `

var withdrawalColumns = withNumber(func(w *orders.Withdrawal) []any {
	return []any{&w.ID, &w.OrderID, &w.OrderNumber, &w.Name, &w.ReceiptTo, &w.Goods, timeColumn{&w.CreatedAt}, timeColumn{&w.HandledAt}}
})

// findWithdrawal returns an order's last, or the zero withdrawal.
func findWithdrawal(c *conn, orderNumber int64) (orders.Withdrawal, error) {
	row, _, err := find(c, withdrawalColumns, selectWithdrawal+`where w.order_number = ? order by w.number desc limit 1`, orderNumber)
	return row.record, err
}

// orderToWithdrawFrom does not tell a wrong email from a number that no order has.
func orderToWithdrawFrom(c *conn, request orders.WithdrawalRequest) (orders.Order, error) {
	row, err := get(c, "order", orderColumns, selectOrder+`where number = ?`, request.OrderNumber)
	if err == nil && !request.Names(row.record) {
		return orders.Order{}, check.Missing("order")
	}
	return row.record, err
}

// CheckWithdrawal refuses a request that names no order.
func (s *Store) CheckWithdrawal(ctx context.Context, request orders.WithdrawalRequest) error {
	_, err := read(ctx, s, func(c *conn) (orders.Order, error) { return orderToWithdrawFrom(c, request) })
	return err
}

// Withdraw records a withdrawal. One that says nothing new, under whatever key, gives the earlier one.
func Withdraw(request orders.WithdrawalRequest) Change[orders.Withdrawal] {
	return Change[orders.Withdrawal]{func(tx *tx) (w orders.Withdrawal, _ error) {
		order, err := orderToWithdrawFrom(tx.conn, request)
		if err != nil {
			return w, err
		}
		earlier, err := all(tx.conn, withdrawalColumns, selectWithdrawal+`where w.order_number = ? order by w.number`, order.Number)
		if w = request.Repeats(records(earlier)); err != nil || w.ID != "" {
			tx.orderID = order.ID
			tx.counts.DuplicatesBlocked++
			return w, err
		}
		w = request.Withdrawal
		w.ID, w.OrderID, w.CreatedAt = orders.NewID(), order.ID, tx.now
		_, err = changeOrder(tx, order.ID, func(*orders.Order) (orders.Entry, error) {
			return orders.Entry{Type: orders.OrderWithdrawn, Withdrawal: &w},
				tx.exec(`insert into withdrawals (id, order_number, name, receipt_to, goods, created_at) values (?, ?, ?, ?, ?, ?)`,
					w.ID, order.Number, w.Name, w.ReceiptTo, w.Goods, millis(tx.now))
		})
		return w, err
	}}
}

// Withdrawal returns one by its id.
func (s *Store) Withdrawal(ctx context.Context, id string) (orders.Withdrawal, error) {
	return read(ctx, s, func(c *conn) (orders.Withdrawal, error) {
		row, err := get(c, "withdrawal", withdrawalColumns, selectWithdrawal+`where w.id = ?`, id)
		return row.record, err
	})
}

// Withdrawals lists them.
func (s *Store) Withdrawals(ctx context.Context, paging Paging) (Page[orders.Withdrawal], error) {
	return read(ctx, s, func(c *conn) (Page[orders.Withdrawal], error) {
		return page(c, paging, withdrawalColumns, selectWithdrawal+`where w.number < ? order by w.number desc limit ?`)
	})
}

// OpenWithdrawals counts those that nobody has marked as handled.
func (s *Store) OpenWithdrawals(ctx context.Context) (int64, error) {
	return read(ctx, s, func(c *conn) (int64, error) {
		return get(c, "count", single[int64], `select count(*) from withdrawals where handled_at = 0`)
	})
}

// HandleWithdrawal notes that a person has seen to one.
func HandleWithdrawal(id string) Change[struct{}] {
	return Change[struct{}]{func(tx *tx) (struct{}, error) {
		return struct{}{}, tx.exec(`update withdrawals set handled_at = ? where id = ? and handled_at = 0`, millis(tx.now), id)
	}}
}
