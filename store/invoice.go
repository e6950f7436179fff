package store

import "semel/orders"

// RecordInvoice notes the number of an ERP's own invoice. That is a fact, so it is noted for a cancelled order too.
func RecordInvoice(orderID, number string) Change[orders.Event] {
	return Change[orders.Event]{func(tx *tx) (orders.Event, error) {
		return changeOrder(tx, orderID, func(order *orders.Order) (orders.Entry, error) {
			return orders.Entry{Type: orders.OrderInvoiced}, order.Invoice(number)
		})
	}}
}
