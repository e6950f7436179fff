package orderdb

import (
	"semel/orders"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

const selectPayment = `
	select p.number, p.id, o.id, p.amount, coalesce(p.reference, ''), p.by_card, p.created_at
	from payments p join orders o on o.number = p.order_number where p.order_number = ? `

var paymentColumns = sqlite.WithNumber(func(p *orders.Payment) []any {
	return []any{&p.ID, &p.OrderID, &p.Amount, &p.Reference, &p.ByCard, sqlite.Time(&p.CreatedAt)}
})

func paymentsOf(c *sqlite.Conn, orderNumber int64) ([]orders.Payment, error) {
	rows, err := sqlite.All(c, paymentColumns, selectPayment+`order by +p.number`, orderNumber)
	return sqlite.Records(rows), err
}

func savePayment(tx *shopdb.Tx, orderNumber int64, p orders.Payment) error {
	return tx.Exec(`
		insert into payments (id, order_number, amount, reference, by_card, created_at) values (?, ?, ?, ?, ?, ?)
		on conflict (id) do update set by_card = excluded.by_card`,
		p.ID, orderNumber, p.Amount, sqlite.NullIfEmpty(p.Reference), p.ByCard, sqlite.Millis(p.CreatedAt))
}
