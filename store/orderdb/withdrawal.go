package orderdb

import (
	"context"

	"semel/orders"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

const selectWithdrawal = `
	select w.number, w.id, o.id, o.number, w.name, w.receipt_to, w.goods, w.created_at, w.handled_at, w.by_link, w.is_copied
	from withdrawals w join orders o on o.number = w.order_number `

var withdrawalColumns = sqlite.WithNumber(func(w *orders.Withdrawal) []any {
	return []any{
		&w.ID, &w.OrderID, &w.OrderNumber, &w.Name, &w.ReceiptTo, &w.Goods, sqlite.Time(&w.CreatedAt), sqlite.Time(&w.HandledAt),
		&w.ByLink, &w.IsCopied,
	}
})

// CheckWithdrawal refuses a request that names no order.
func (s *Store) CheckWithdrawal(ctx context.Context, request orders.WithdrawalRequest) error {
	_, err := shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (orders.Order, error) { return getClaimedOrder(c, request.Claim()) })
	return err
}

// Withdrawal returns a withdrawal by its id.
func (s *Store) Withdrawal(ctx context.Context, id string) (orders.Withdrawal, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (orders.Withdrawal, error) {
		row, err := shopdb.Get(c, "withdrawal", withdrawalColumns, selectWithdrawal+`where w.id = ?`, id)
		return row.Record, err
	})
}

// Withdrawals lists the withdrawals, newest first.
func (s *Store) Withdrawals(ctx context.Context, paging shopdb.Paging) (shopdb.Page[orders.Withdrawal], error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (shopdb.Page[orders.Withdrawal], error) {
		return shopdb.QueryPage(c, paging, withdrawalColumns, selectWithdrawal+`where w.number < ? order by w.number desc limit ?`)
	})
}

// OpenWithdrawals counts the withdrawals that nobody has marked as handled.
func (s *Store) OpenWithdrawals(ctx context.Context) (int64, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (int64, error) {
		return shopdb.Get(c, "count", sqlite.Single[int64], `select count(*) from withdrawals where handled_at = 0`)
	})
}

// HandleWithdrawal marks a withdrawal as handled.
func HandleWithdrawal(id string) shopdb.Change[struct{}] {
	return func(tx *shopdb.Tx) (struct{}, error) {
		return struct{}{}, tx.Exec(`update withdrawals set handled_at = ? where id = ? and handled_at = 0`, sqlite.Millis(tx.Now), id)
	}
}

func withdrawalsOf(c *sqlite.Conn, orderNumber int64) ([]orders.Withdrawal, error) {
	rows, err := sqlite.All(c, withdrawalColumns, selectWithdrawal+`where w.order_number = ? order by w.number`, orderNumber)
	return sqlite.Records(rows), err
}

func insertWithdrawal(tx *shopdb.Tx, orderNumber int64, w orders.Withdrawal) error {
	return tx.Exec(`
		insert into withdrawals (id, order_number, name, receipt_to, goods, created_at, by_link, is_copied) values (?, ?, ?, ?, ?, ?, ?, ?)
		on conflict (id) do nothing`,
		w.ID, orderNumber, w.Name, w.ReceiptTo, w.Goods, sqlite.Millis(w.CreatedAt), w.ByLink, w.IsCopied)
}

// Withdraw records a withdrawal. A repeat, under whatever key, gives the earlier one.
func Withdraw(request orders.WithdrawalRequest) shopdb.Change[orders.Withdrawal] {
	return func(tx *shopdb.Tx) (orders.Withdrawal, error) {
		order, err := getClaimedOrder(tx.Conn, request.Claim())
		if err != nil {
			return orders.Withdrawal{}, err
		}
		outcome, err := Act(order.ID, request)(tx)
		if err != nil {
			return orders.Withdrawal{}, err
		}
		return outcome.Withdrawals[0], nil
	}
}
