package orderdb

import (
	"semel/orders"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// RecordPayment books money that was received for an order.
func RecordPayment(payment orders.Payment) shopdb.Change[orders.Event] {
	return func(tx *shopdb.Tx) (orders.Event, error) {
		return changeOrder(tx, payment.OrderID, func(order *orders.Order) (orders.Entry, error) { return pay(tx, order, payment) })
	}
}

func pay(tx *shopdb.Tx, order *orders.Order, payment orders.Payment) (orders.Entry, error) {
	// The reference comes first: the repeat of a full payment is a duplicate, not an excess.
	existing, taken, err := sqlite.Find(tx.Conn, sqlite.Single[string],
		`select id from payments where order_number = ? and reference = ?`, order.Number, payment.Reference)
	if err != nil {
		return orders.Entry{}, err
	}
	if taken {
		return orders.Entry{}, orders.ReferenceTaken(orders.Payment{ID: existing, OrderID: order.ID})
	}
	eventType, err := order.Pay(payment)
	if err != nil {
		return orders.Entry{}, err
	}
	payment.ID = orders.NewID()
	payment.CreatedAt = tx.Now
	tx.Counts.Takings += payment.Amount
	return orders.Entry{Type: eventType, Payment: &payment},
		tx.Exec(`insert into payments (id, order_number, amount, reference, by_card, created_at) values (?, ?, ?, ?, ?, ?)`,
			payment.ID, order.Number, payment.Amount, sqlite.NullIfEmpty(payment.Reference), payment.ByCard, sqlite.Millis(tx.Now))
}
