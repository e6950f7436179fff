package orders

import (
	"strings"
	"time"
)

// EventType names something that happened to an order.
type EventType string

// The event types that a destination can subscribe to.
const (
	OrderCreated   EventType = "order.created"
	OrderPaid      EventType = "order.paid"
	OrderShipped   EventType = "order.shipped"
	OrderCancelled EventType = "order.cancelled"
	OrderRefunded  EventType = "order.refunded"
	OrderInvoiced  EventType = "order.invoiced"
)

// EventTypes lists every type.
func EventTypes() []EventType {
	return []EventType{OrderCreated, OrderPaid, OrderShipped, OrderCancelled, OrderRefunded, OrderInvoiced}
}

// Event is a fact about an order, fixed when it happened.
type Event struct {
	ID       string
	Type     EventType
	Sequence int64 // counts one order's events from 1
	At       time.Time
	Order    Order
}

// OutwardKeys returns the idempotency keys under which the event may leave the
// shop, best first. It takes the first that no other event holds; the last is
// a new id, and so always free.
func (e Event) OutwardKeys() []string {
	switch {
	case e.Type != OrderCreated:
		return []string{e.ID}
	case survivesBare(e.Order.Key):
		return []string{e.Order.Key, e.Order.ID}
	default:
		return []string{e.Order.ID}
	}
}

// survivesBare reports whether a key reaches a receiver unchanged in a header
// without quotes. Outer spaces would be trimmed and outer quotes removed, which
// could turn it into another order's key.
func survivesBare(key string) bool {
	return key != "" && key == strings.TrimSpace(key) && !strings.HasPrefix(key, `"`)
}
