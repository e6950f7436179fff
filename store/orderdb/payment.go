package orderdb

import (
	"context"

	"semel/orders"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

const selectPayment = `
	select p.number, p.id, o.id, p.amount, coalesce(p.reference, ''), p.by_card, p.received_at, p.created_at, p.voided_at, p.void_reason
	from payments p join orders o on o.number = p.order_number where p.order_number = ? `

var paymentColumns = sqlite.WithNumber(func(p *orders.Payment) []any {
	return []any{
		&p.ID, &p.OrderID, &p.Amount, &p.Reference, &p.ByCard,
		sqlite.Time(&p.ReceivedAt), sqlite.Time(&p.CreatedAt), sqlite.Time(&p.VoidedAt), &p.VoidReason,
	}
})

func paymentsOf(c *sqlite.Conn, orderNumber int64) ([]orders.Payment, error) {
	rows, err := sqlite.All(c, paymentColumns, selectPayment+`order by p.number`, orderNumber)
	return sqlite.Records(rows), err
}

// Payments lists an order's payments, voided ones too.
func (s *Store) Payments(ctx context.Context, orderID string, paging shopdb.Paging) (shopdb.Page[orders.Payment], error) {
	find := func(c *sqlite.Conn, order, before int64, most int) ([]sqlite.Numbered[orders.Payment], error) {
		return sqlite.All(c, paymentColumns, selectPayment+`and p.number < ? order by p.number desc limit ?`, order, before, most)
	}
	return listOfOrder(ctx, s, orderID, paging, find)
}

func savePayment(tx *shopdb.Tx, orderNumber int64, p orders.Payment) error {
	return tx.Exec(`
		insert into payments (id, order_number, amount, reference, by_card, received_at, created_at, voided_at, void_reason)
		values (?, ?, ?, ?, ?, ?, ?, ?, ?)
		on conflict (id) do update set by_card = excluded.by_card, voided_at = excluded.voided_at, void_reason = excluded.void_reason`,
		p.ID, orderNumber, p.Amount, sqlite.NullIfEmpty(p.Reference), p.ByCard,
		sqlite.Millis(p.ReceivedAt), sqlite.Millis(p.CreatedAt), sqlite.Millis(p.VoidedAt), p.VoidReason)
}
