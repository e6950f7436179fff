package orderdb

import (
	"semel/orders"
	"semel/orders/integration"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// subscribersOf returns the numbers of the destinations that want an event.
func subscribersOf(c *sqlite.Conn, event *orders.Event) ([]int64, error) {
	return sqlite.All(c, sqlite.Single[int64], `
		select number from destinations where instr(events, '"' || ? || '"') and (? or kind != 'buyer_mail')`,
		string(event.Type), event.IsForBuyer())
}

func queueFor(tx *shopdb.Tx, subscribers []int64, event *orders.Event, eventNumber int64) (err error) {
	for _, subscriber := range subscribers {
		queued := QueuedDelivery{
			ID: orders.NewID(), Order: event.Order.Number, Destination: subscriber, Event: eventNumber, Sequence: event.Sequence,
		}
		if event.Type == orders.OrderCreated {
			err = queued.insert(tx, integration.Pending)
		} else {
			err = queued.Append(tx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// QueuedDelivery is a delivery to be stored, with the row numbers of what it joins.
type QueuedDelivery struct {
	ID                                  string
	Order, Destination, Event, Sequence int64
}

func (d QueuedDelivery) insert(tx *shopdb.Tx, state integration.DeliveryState) error {
	tx.WakeOutbox = true
	return tx.Exec(`
		insert into deliveries (id, order_number, destination_number, event_number, sequence, state, created_at, queued_at, waiting, due_at)
		values (?, ?, ?, ?, ?, ?, ?7, ?7, false, 0)`,
		d.ID, d.Order, d.Destination, d.Event, d.Sequence, string(state), sqlite.Millis(tx.Now))
}

// Append queues a delivery behind the order's others to the same destination. If order.created was skipped, so is this.
func (d QueuedDelivery) Append(tx *shopdb.Tx) error {
	_, givenUp, err := sqlite.Find(tx.Conn, sqlite.Single[int64], `
		select number from deliveries
		where order_number = ? and destination_number = ? and sequence = 1 and +state = 'skipped' and replaced_by = ''
			and exists (select 1 from destinations where number = ?2 and `+shopdb.IsOrdinary+`)`, d.Order, d.Destination)
	if err != nil {
		return err
	}
	if givenUp {
		return d.insert(tx, integration.Skipped)
	}
	if err := d.insert(tx, integration.Pending); err != nil {
		return err
	}
	return MarkWaiting(tx, d.ID)
}

// MarkWaiting keeps one order's events in order, after one of their deliveries has changed:
// an unfinished delivery waits if an earlier one is unfinished too.
// The flag is stored so that the dispatcher finds due work by index, however long the backlog.
// A refused mail holds nothing back, because the next may be a receipt for another address.
func MarkWaiting(tx *shopdb.Tx, deliveryID string) error {
	return tx.Exec(`
		update deliveries as d set waiting = not waiting
		where (order_number, destination_number) = (select order_number, destination_number from deliveries where id = ?)
			and waiting != ((state = 'pending' or state = 'parked') and exists (
				select 1 from deliveries earlier
				where earlier.order_number = d.order_number and earlier.destination_number = d.destination_number
					and earlier.sequence < d.sequence and (+earlier.state = 'pending' or (+earlier.state = 'parked'
						and (select kind from destinations where number = d.destination_number) not like '%mail'))))`,
		deliveryID)
}

// LaterEvents selects the deliveries that stand behind the one whose id is ?1.
const LaterEvents = `(order_number, destination_number) = (select order_number, destination_number from deliveries where id = ?1)
	and sequence > 1 and replaced_by = ''`

// RequeueLaterEvents has the events behind an order.created sent after it: those that
// were skipped with it, or those that reached a destination which did not hold the order.
func RequeueLaterEvents(tx *shopdb.Tx, deliveryID string, skipped bool) error {
	return tx.Exec(`
		update deliveries set state = 'pending', queued_at = ?2
		where iif(?3, state = 'skipped', state = 'delivered' or state = 'confirmed') and `+LaterEvents,
		deliveryID, sqlite.Millis(tx.Now), skipped)
}

// InsertLate is [QueuedDelivery.Append] for an event whose successors may have gone out already.
func (d QueuedDelivery) InsertLate(tx *shopdb.Tx) error {
	if d.Sequence > 1 {
		return d.Append(tx)
	}
	if err := d.insert(tx, integration.Pending); err != nil {
		return err
	}
	if err := RequeueLaterEvents(tx, d.ID, false); err != nil {
		return err
	}
	return MarkWaiting(tx, d.ID)
}
