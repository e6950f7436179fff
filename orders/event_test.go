package orders_test

import (
	"testing"

	. "semel/internal/testkit"
	"semel/orders"
)

func TestOutwardKeys(t *testing.T) {
	t.Parallel()
	keys := func(eventType orders.EventType, key string) []string {
		return orders.Event{Entry: orders.Entry{ID: "event", Type: eventType}, Order: orders.Order{ID: "order", Key: key}}.OutwardKeys()
	}
	Equal(t, "order.created", keys(orders.OrderCreated, "click"), []string{"click", "order"})
	Equal(t, "a later event", keys(orders.OrderPaid, "click"), []string{"event"})
	for _, key := range []string{"", " click", "click ", `"click"`} {
		Equal(t, "a key that a header would change", keys(orders.OrderCreated, key), []string{"order"})
	}
}
