package store

import (
	"context"
	"time"

	"semel/orders"
	"semel/orders/integration"
	"semel/store/internal/sqlite"
)

// subscribersOf returns the numbers of the destinations that want an event.
func subscribersOf(c *sqlite.Conn, event *orders.Event) ([]int64, error) {
	isErased := event.Order.Erasure == orders.ErasureDone // Such a buyer has no address to write to.
	return sqlite.All(c, sqlite.Single[int64], `
		select number from destinations where instr(events, '"' || ? || '"') and not (? and kind = 'buyer_mail')`,
		string(event.Type), isErased)
}

func queueFor(tx *tx, subscribers []int64, event *orders.Event, eventNumber int64) (err error) {
	for i := 0; err == nil && i < len(subscribers); i++ {
		queued := newDelivery{id: orders.NewID(), order: event.Order.Number, destination: subscribers[i], event: eventNumber, sequence: event.Sequence}
		if event.Type == orders.OrderCreated {
			err = queued.insert(tx, integration.Pending)
		} else {
			err = queued.joinLine(tx)
		}
	}
	return err
}

// newDelivery is a delivery to be stored, with the row numbers of what it joins.
type newDelivery struct {
	id                                  string
	order, destination, event, sequence int64
}

func (d newDelivery) insert(tx *tx, state integration.DeliveryState) error {
	tx.wakeOutbox = true
	return tx.Exec(`
		insert into deliveries (id, order_number, destination_number, event_number, sequence, state, created_at, queued_at, waiting, due_at)
		values (?, ?, ?, ?, ?, ?, ?7, ?7, false, 0)`,
		d.id, d.order, d.destination, d.event, d.sequence, string(state), sqlite.Millis(tx.now))
}

// joinLine is insert for an order that may have other deliveries to the destination.
func (d newDelivery) joinLine(tx *tx) error {
	_, givenUp, err := sqlite.Find(tx.Conn, sqlite.Single[int64], `
		select number from deliveries
		where order_number = ? and destination_number = ? and sequence = 1 and +state = 'skipped' and replaced_by = ''
			and exists (select 1 from destinations where number = ?2 and `+ordinary+`)`, d.order, d.destination)
	if err != nil {
		return err
	}
	if givenUp {
		return d.insert(tx, integration.Skipped)
	}
	if err := d.insert(tx, integration.Pending); err != nil {
		return err
	}
	return lineUp(tx, d.id)
}

// lineUp keeps one order's events in order, after one of their deliveries has
// changed: an unfinished delivery waits if an earlier one is unfinished too.
// Only a refused mail holds nothing back: the next may be a receipt for another address.
// Storing that lets the dispatcher find due work by index, however long the backlog.
func lineUp(tx *tx, deliveryID string) error {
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

const selectDelivery = `
	select d.number, d.id, e.id, e.type, d.sequence, e.outward_key, coalesce(o.id, ''), coalesce(o.number, 0), t.id, t.name, d.created_at,
		o.erasure is 'done',
		d.state, d.park_reason, d.waiting, d.attempts, d.look_ups, d.last_outcome, d.document, d.replaced_by,
		d.queued_at, d.accepted_at, d.due_at, d.held_until, d.reached_at, d.missing_receipts, d.look_first
	from deliveries d
	join events e on e.number = d.event_number
	join destinations t on t.number = d.destination_number
	left join orders o on o.number = d.order_number `

var deliveryColumns = sqlite.WithNumber(func(d *integration.Delivery) []any {
	return []any{
		&d.ID, &d.EventID, &d.EventType, &d.Sequence, &d.Key, &d.OrderID, &d.OrderNumber, &d.DestinationID, &d.DestinationName, sqlite.Time(&d.CreatedAt),
		&d.Erased,
		&d.State, &d.ParkReason, &d.Waiting, &d.Attempts, &d.LookUps, &d.LastOutcome, &d.Document, &d.ReplacedBy,
		sqlite.Time(&d.QueuedAt), sqlite.Time(&d.AcceptedAt), sqlite.Time(&d.DueAt), sqlite.Time(&d.HeldUntil), sqlite.Time(&d.ReachedAt),
		&d.MissingReceipts, &d.LookFirst,
	}
})

func getDelivery(c *sqlite.Conn, id string) (sqlite.Numbered[integration.Delivery], error) {
	return get(c, "delivery", deliveryColumns, selectDelivery+`where d.id = ?`, id)
}

func saveDelivery(tx *tx, d *integration.Delivery) error {
	if err := tx.Exec(`
		update deliveries set state = ?, park_reason = ?, attempts = ?, look_ups = ?, last_outcome = ?, document = ?, replaced_by = ?,
			queued_at = ?, accepted_at = ?, due_at = ?, held_until = ?, reached_at = ?, missing_receipts = ?, look_first = ?
		where id = ?`,
		d.State, d.ParkReason, d.Attempts, d.LookUps, d.LastOutcome, d.Document, d.ReplacedBy,
		sqlite.Millis(d.QueuedAt), sqlite.Millis(d.AcceptedAt), sqlite.Millis(d.DueAt), sqlite.Millis(d.HeldUntil), sqlite.Millis(d.ReachedAt),
		d.MissingReceipts, d.LookFirst, d.ID); err != nil {
		return err
	}
	return lineUp(tx, d.ID)
}

// Delivery returns a delivery by its id.
func (s *Store) Delivery(ctx context.Context, id string) (integration.Delivery, error) {
	row, err := read(ctx, s.db, func(c *sqlite.Conn) (sqlite.Numbered[integration.Delivery], error) { return getDelivery(c, id) })
	return row.Record, err
}

// DeliveryFilter narrows a list of deliveries. Empty fields match all.
type DeliveryFilter struct {
	OrderID       string
	DestinationID string
	State         integration.DeliveryState

	queuedBy time.Time
}

// Deliveries lists deliveries.
func (s *Store) Deliveries(ctx context.Context, filter DeliveryFilter, paging Paging) (Page[integration.Delivery], error) {
	return read(ctx, s.db, func(c *sqlite.Conn) (Page[integration.Delivery], error) { return listDeliveries(c, filter, paging) })
}

func listDeliveries(c *sqlite.Conn, filter DeliveryFilter, paging Paging) (Page[integration.Delivery], error) {
	var where sqlite.Conditions
	from := `deliveries `
	switch {
	case filter.OrderID != "":
		where.AddIf(true, `order_number = (select number from orders where id = ?) and ? in ('', state)`, filter.OrderID, filter.State)
	case filter != DeliveryFilter{}:
		from += `indexed by deliveries_by_state `
		where.AddIf(true, `state`+sqlite.InList, sqlite.OneOrAll(filter.State, integration.DeliveryStates()))
	}
	where.AddIf(filter != DeliveryFilter{}, `destination_number in (select number from destinations where ? in ('', id))`, filter.DestinationID)
	where.AddIf(!filter.queuedBy.IsZero(), `queued_at <= ?`, sqlite.Millis(filter.queuedBy))
	return page(c, paging, deliveryColumns, selectDelivery+`where d.number in (
		select number from `+from+`where `+where.SQL+`number < ? order by number desc limit ?) order by d.number desc`, where.Args...)
}
