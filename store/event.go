package store

import (
	"encoding/json"
	"fmt"

	"semel/orders"
	"semel/orders/wire"
)

// appendEvent records what happened to an order, and queues it for every
// destination that subscribes to it, in the transaction of its cause.
func appendEvent(tx *tx, eventType orders.EventType, order orders.Order) (err error) {
	event := orders.Event{ID: orders.NewID(), Type: eventType, Sequence: 1, At: tx.now, Order: order}
	if eventType != orders.OrderCreated {
		event.Sequence, err = get(tx.conn, "event", single[int64], `select max(sequence) + 1 from events where order_number = ?`, order.Number)
		if err != nil {
			return err
		}
	}
	eventNumber, err := insertEvent(tx, &event)
	if err != nil {
		return err
	}
	return queueDeliveries(tx, &event, eventNumber)
}

// insertEvent reserves the event's outward key. The unique constraint decides which.
func insertEvent(tx *tx, event *orders.Event) (int64, error) {
	body, err := json.Marshal(wire.NewEvent(*event))
	if err != nil {
		return 0, err
	}
	for _, key := range event.OutwardKeys() {
		number, err := tx.insert(`
			insert into events (id, order_number, sequence, type, outward_key, body, created_at) values (?, ?, ?, ?, ?, ?, ?)
			on conflict (outward_key) do nothing`,
			event.ID, event.Order.Number, event.Sequence, string(event.Type), key, body, millis(event.At))
		if err != nil || number != 0 {
			return number, err
		}
	}
	return 0, fmt.Errorf("no outward key is free for event %s", event.ID)
}
