package store

import (
	"context"

	"semel/orders"
)

// queueDeliveries gives an event a delivery to each destination that subscribes to its type.
func queueDeliveries(tx *tx, event *orders.Event, eventNumber int64) error {
	subscribers, err := all(tx.conn, single[int64],
		`select number from destinations where instr(events, '"' || ? || '"')`, string(event.Type))
	if err != nil {
		return err
	}
	for _, destination := range subscribers {
		id := orders.NewID()
		if err := tx.exec(`
			insert into deliveries (id, order_number, destination_number, event_number, state, waiting) values (?, ?, ?, ?, 'pending', false)`,
			id, event.Order.Number, destination, eventNumber); err != nil {
			return err
		}
		if event.Sequence > 1 {
			if err := lineUp(tx, id); err != nil {
				return err
			}
		}
		tx.wakeOutbox = true
	}
	return nil
}

// lineUp keeps one order's events in order, after one of their deliveries has
// changed: an unfinished delivery waits if an earlier one is unfinished too.
// Storing that lets the dispatcher find due work by index, however long the backlog.
func lineUp(tx *tx, deliveryID string) error {
	return tx.exec(`
		update deliveries as d set waiting = not waiting
		where (order_number, destination_number) = (select order_number, destination_number from deliveries where id = ?)
			and waiting != ((state = 'pending' or state = 'parked') and exists (
				select 1 from deliveries earlier
				where earlier.order_number = d.order_number and earlier.destination_number = d.destination_number
					and earlier.event_number < d.event_number and (+earlier.state = 'pending' or +earlier.state = 'parked')))`,
		deliveryID)
}

const selectDelivery = `
	select d.number, d.id, e.id, e.type, o.id, t.id, e.created_at, d.state, d.park_reason, d.waiting, d.attempts,
		d.last_outcome, d.document, d.due_at, d.held_until, d.reached_at, d.missing_receipts
	from deliveries d
	join events e on e.number = d.event_number
	join orders o on o.number = d.order_number
	join destinations t on t.number = d.destination_number `

var deliveryColumns = withNumber(func(d *orders.Delivery) []any {
	return []any{
		&d.ID, &d.EventID, &d.EventType, &d.OrderID, &d.DestinationID, timeColumn{&d.CreatedAt},
		&d.State, &d.ParkReason, &d.Waiting, &d.Attempts, &d.LastOutcome, &d.Document,
		timeColumn{&d.DueAt}, timeColumn{&d.HeldUntil}, timeColumn{&d.ReachedAt}, &d.MissingReceipts,
	}
})

func getDelivery(c *conn, id string) (numbered[orders.Delivery], error) {
	return get(c, "delivery", deliveryColumns, selectDelivery+`where d.id = ?`, id)
}

func saveDelivery(tx *tx, d *orders.Delivery) error {
	if err := tx.exec(`
		update deliveries set state = ?, park_reason = ?, attempts = ?, last_outcome = ?, document = ?,
			due_at = ?, held_until = ?, reached_at = ?, missing_receipts = ?
		where id = ?`,
		d.State, d.ParkReason, d.Attempts, d.LastOutcome, d.Document,
		millis(d.DueAt), millis(d.HeldUntil), millis(d.ReachedAt), d.MissingReceipts, d.ID); err != nil {
		return err
	}
	return lineUp(tx, d.ID)
}

// Delivery returns a delivery by its id.
func (s *Store) Delivery(ctx context.Context, id string) (orders.Delivery, error) {
	row, err := read(ctx, s, func(c *conn) (numbered[orders.Delivery], error) { return getDelivery(c, id) })
	return row.record, err
}

// DeliveryFilter narrows a list of deliveries. Empty fields match all.
type DeliveryFilter struct {
	OrderID string
	State   orders.DeliveryState
}

// Deliveries lists deliveries.
func (s *Store) Deliveries(ctx context.Context, filter DeliveryFilter, paging Paging) (Page[orders.Delivery], error) {
	const tail = `d.number < ? order by d.number desc limit ?`
	return read(ctx, s, func(c *conn) (Page[orders.Delivery], error) {
		// Each filter has a statement of its own, so that each can use its index.
		switch {
		case filter.OrderID != "":
			return page(c, paging, deliveryColumns, selectDelivery+`where o.id = ? and ? in ('', d.state) and `+tail, filter.OrderID, filter.State)
		case filter.State != "":
			return page(c, paging, deliveryColumns, selectDelivery+`where d.state = ? and `+tail, filter.State)
		default:
			return page(c, paging, deliveryColumns, selectDelivery+`where `+tail)
		}
	})
}

// RetryDelivery has an event sent again now, with the same body and key.
func RetryDelivery(id string) Change[orders.Delivery] {
	return Change[orders.Delivery]{func(tx *tx) (orders.Delivery, error) {
		row, err := getDelivery(tx.conn, id)
		if err != nil {
			return orders.Delivery{}, err
		}
		delivery := row.record
		destination, err := getDestination(tx.conn, delivery.DestinationID)
		if err != nil {
			return delivery, err
		}
		delivery.Retry(destination, tx.now)
		if err := saveDelivery(tx, &delivery); err != nil {
			return delivery, err
		}
		if err := tx.exec(`update destinations set revision = revision + 1 where id = ?`, destination.ID); err != nil {
			return delivery, err
		}
		tx.orderID, tx.wakeOutbox = delivery.OrderID, true
		row, err = getDelivery(tx.conn, id)
		return row.record, err
	}}
}
