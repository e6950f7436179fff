package store

import (
	"time"

	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/integration"
	"semel/store/internal/sqlite"
)

// maxQueuedAtOnce keeps one call from holding up the orders behind it for more than a moment.
const maxQueuedAtOnce = 2000

// intervene applies a person's decision to a delivery, and returns it as it then stands.
func intervene(tx *tx, id string, decide func(*integration.Delivery, integration.Destination) error) (integration.Delivery, error) {
	row, err := getDelivery(tx.Conn, id)
	if err != nil {
		return integration.Delivery{}, err
	}
	delivery, was := &row.Record, row.Record.State
	destination, err := getDestination(tx.Conn, delivery.DestinationID)
	if err != nil {
		return integration.Delivery{}, err
	}
	if err := decide(delivery, destination); err != nil {
		return integration.Delivery{}, err
	}
	if err := followUp(tx, delivery, was); err != nil {
		return integration.Delivery{}, err
	}
	if err := stepIn(tx, destination.ID); err != nil {
		return integration.Delivery{}, err
	}
	tx.orderID = delivery.OrderID
	row, err = getDelivery(tx.Conn, id)
	return row.Record, err
}

// laterEvents selects the deliveries that stand behind the one whose id is ?1.
const laterEvents = `(order_number, destination_number) = (select order_number, destination_number from deliveries where id = ?1)
	and sequence > 1 and replaced_by = ''`

// requeueLaterEvents has the events behind an order.created sent after it: those that
// were skipped with it, or those that reached a destination which did not hold the order.
func requeueLaterEvents(tx *tx, deliveryID string, skipped bool) error {
	return tx.Exec(`
		update deliveries set state = 'pending', queued_at = ?2
		where iif(?3, state = 'skipped', state = 'delivered' or state = 'confirmed') and `+laterEvents, deliveryID, sqlite.Millis(tx.now), skipped)
}

// followUp saves a delivery that was in some state. If it is an order.created
// that was given up and no longer is, the order's later events return with it.
func followUp(tx *tx, d *integration.Delivery, was integration.DeliveryState) error {
	if d.EventType == orders.OrderCreated && was == integration.Skipped && d.State != integration.Skipped {
		if err := requeueLaterEvents(tx, d.ID, true); err != nil {
			return err
		}
	}
	return saveDelivery(tx, d)
}

// RetryDelivery has an event sent again now, with the same body and key.
func RetryDelivery(id string) Change[integration.Delivery] {
	return func(tx *tx) (integration.Delivery, error) {
		return intervene(tx, id, func(d *integration.Delivery, to integration.Destination) error { return d.Retry(to, tx.now) })
	}
}

// MarkArrived takes a person's word that a destination has a parked event.
func MarkArrived(id string) Change[integration.Delivery] {
	return func(tx *tx) (integration.Delivery, error) {
		return intervene(tx, id, func(d *integration.Delivery, _ integration.Destination) error { return d.MarkArrived(tx.now) })
	}
}

// SkipDelivery gives an event up. A destination that never gets an order has no use for its later events either,
// but a buyer has for later mail.
func SkipDelivery(id string) Change[integration.Delivery] {
	return func(tx *tx) (integration.Delivery, error) {
		return intervene(tx, id, func(d *integration.Delivery, to integration.Destination) error {
			switch err := d.Skip(); {
			case err == nil && to.Kind == integration.Stripe:
				return giveRefundUp(tx, d)
			case err != nil || d.EventType != orders.OrderCreated || to.Kind.IsMail():
				return err
			}
			return tx.Exec(`
				update deliveries set state = 'skipped', park_reason = '', due_at = 0
				where (+state = 'pending' or +state = 'parked') and `+laterEvents, id)
		})
	}
}

// ReissueDelivery replaces a refused event with one that holds the order as
// corrected, under a new key, for that destination alone. It returns the new delivery.
func ReissueDelivery(id string) Change[integration.Delivery] {
	return func(tx *tx) (integration.Delivery, error) {
		newID := orders.NewID()
		old, err := intervene(tx, id, func(d *integration.Delivery, _ integration.Destination) error { return d.Replace(newID) })
		if err != nil {
			return old, err
		}
		destination, err := getNumberedDestination(tx.Conn, old.DestinationID)
		if err != nil {
			return old, err
		}
		queued := newDelivery{id: newID, order: old.OrderNumber, destination: destination.Number, sequence: old.Sequence}
		if queued.event, err = reissueEvent(tx, old.EventID, old.OrderID); err != nil {
			return old, err
		}
		if err := queued.joinLine(tx); err != nil {
			return old, err
		}
		return intervene(tx, newID, func(d *integration.Delivery, to integration.Destination) error { d.InheritDoubt(old, to); return nil })
	}
}

// Batch says how much one call has queued.
type Batch struct {
	Deliveries int64
	More       bool // the call stopped at its limit
}

func batchOf[T any](rows []T) ([]T, Batch) {
	taken := rows[:min(len(rows), maxQueuedAtOnce)]
	return taken, Batch{Deliveries: int64(len(taken)), More: len(rows) > len(taken)}
}

// RetrySince has a destination's unfinished deliveries from some time on tried
// now. It leaves those that may make a second document: each needs a person's look.
func RetrySince(destinationID string, since time.Time) Change[Batch] {
	return func(tx *tx) (Batch, error) {
		destination, err := getNumberedDestination(tx.Conn, destinationID)
		if err != nil {
			return Batch{}, err
		}
		pending, err := tx.Change(`
			update deliveries set due_at = min(due_at, held_until)
			where state = 'pending' and +destination_number = ? and created_at >= ?`, destination.Number, sqlite.Millis(since))
		if err != nil {
			return Batch{}, err
		}
		parked, err := sqlite.All(tx.Conn, deliveryColumns, selectDelivery+`
			where d.state = 'parked' and d.park_reason != ? and +d.destination_number = ? and d.created_at >= ? order by d.number limit ?`,
			integration.ParkedKeyForgotten, destination.Number, sqlite.Millis(since), maxQueuedAtOnce+1)
		parked, batch := batchOf(parked)
		for i := 0; err == nil && i < len(parked); i++ {
			if err = parked[i].Record.Retry(destination.Record, tx.now); err == nil {
				err = saveDelivery(tx, &parked[i].Record)
			}
		}
		if err != nil {
			return Batch{}, err
		}
		batch.Deliveries += pending
		return batch, stepIn(tx, destinationID)
	}
}

// Backfill queues, for a destination, the events that it subscribes to and was
// never given, of the orders placed from some time on that are not cancelled.
func Backfill(destinationID string, since time.Time) Change[Batch] {
	return func(tx *tx) (Batch, error) {
		destination, err := getNumberedDestination(tx.Conn, destinationID)
		if err == nil {
			err = destination.Record.CheckOrdinary()
		}
		if err != nil {
			return Batch{}, err
		}
		period, _, err := rangesOf(tx.Conn, calendar.Period{From: since})
		if err != nil {
			return Batch{}, err
		}
		missed, err := sqlite.All(tx.Conn, func(d *newDelivery) []any { return []any{&d.order, &d.event, &d.sequence} }, `
			select o.number, e.number, e.sequence from orders o cross join events e on e.order_number = o.number
			where o.number >= ? and o.created_at >= ? and o.status != 'cancelled' and o.erasure = '' and e.reissue = 0 and instr(?, '"' || e.type || '"')
				and not exists (select 1 from deliveries where order_number = o.number and destination_number = ? and event_number = e.number)
			order by o.number, e.sequence limit ?`,
			period.first, sqlite.Millis(since), sqlite.AsJSON(&destination.Record.Events), destination.Number, maxQueuedAtOnce+1)
		missed, batch := batchOf(missed)
		for i := 0; err == nil && i < len(missed); i++ {
			missed[i].id, missed[i].destination = orders.NewID(), destination.Number
			err = missed[i].catchUp(tx)
		}
		return batch, err
	}
}

// catchUp is joinLine for an event whose successors may have gone out already.
func (d newDelivery) catchUp(tx *tx) error {
	if d.sequence > 1 {
		return d.joinLine(tx)
	}
	if err := d.insert(tx, integration.Pending); err != nil {
		return err
	}
	if err := requeueLaterEvents(tx, d.id, false); err != nil {
		return err
	}
	return lineUp(tx, d.id)
}
