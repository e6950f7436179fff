package store

import "semel/orders"

// AppendEvent makes an event of any type, as if the order had changed.
func AppendEvent(eventType orders.EventType, order orders.Order) Change[orders.Order] {
	return Change[orders.Order]{func(tx *tx) (orders.Order, error) { return order, appendEvent(tx, eventType, order) }}
}
