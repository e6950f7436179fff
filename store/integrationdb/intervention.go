package integrationdb

import (
	"cmp"
	"time"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/orderdb"
)

// maxQueuedAtOnce keeps one call from holding up the orders behind it for more than a moment.
const maxQueuedAtOnce = 2000

// intervene applies a person's decision to a delivery, and returns it as it then stands.
func intervene(tx *shopdb.Tx, id string, decide func(*integration.Delivery, integration.Destination) error) (integration.Delivery, error) {
	row, err := GetDelivery(tx.Conn, id)
	if err != nil {
		return integration.Delivery{}, err
	}
	delivery, was := &row.Record, row.Record.State
	destination, err := getPastDestination(tx.Conn, delivery.DestinationID)
	if err != nil {
		return integration.Delivery{}, err
	}
	if err := destination.CheckNotRemoved(); err != nil {
		return integration.Delivery{}, err
	}
	if err := decide(delivery, destination); err != nil {
		return integration.Delivery{}, err
	}
	if err := saveWithLaterEvents(tx, delivery, was); err != nil {
		return integration.Delivery{}, err
	}
	if err := markIntervention(tx, destination.ID); err != nil {
		return integration.Delivery{}, err
	}
	tx.OrderID = delivery.OrderID
	row, err = GetDelivery(tx.Conn, id)
	return row.Record, err
}

// redirect is [intervene] for a decision that changes what the destination is left with. The order's alerts follow that.
func redirect(tx *shopdb.Tx, id string, decide func(*integration.Delivery, integration.Destination) error) (integration.Delivery, error) {
	delivery, err := intervene(tx, id, decide)
	if err != nil || delivery.OrderID == "" || delivery.DestinationKind.IsService() {
		return delivery, err
	}
	err = recheckHandovers(tx, delivery.DestinationID, delivery.OrderID)
	row, readErr := GetDelivery(tx.Conn, id)
	return row.Record, cmp.Or(err, readErr)
}

func recheckHandovers(tx *shopdb.Tx, destinationID string, orderIDs ...string) error {
	for _, id := range orderIDs {
		if _, err := orderdb.Act(id, orders.RecheckHandover{DestinationID: destinationID})(tx); err != nil {
			return err
		}
	}
	if len(orderIDs) > 1 {
		tx.OrderID = "" // The write is about no single order.
	}
	return nil
}

// saveWithLaterEvents saves a delivery, given the state that it was in before.
// If a skipped order.created is no longer skipped, the order's later events are queued again too.
func saveWithLaterEvents(tx *shopdb.Tx, d *integration.Delivery, was integration.DeliveryState) error {
	if d.EventType == orders.OrderCreated && was == integration.Skipped && d.State != integration.Skipped {
		if err := orderdb.RequeueLaterEvents(tx, d.ID, true); err != nil {
			return err
		}
	}
	return saveDelivery(tx, d)
}

// RetryDelivery has an event sent again now, with the same body and key.
func RetryDelivery(id string) shopdb.Change[integration.Delivery] {
	return func(tx *shopdb.Tx) (integration.Delivery, error) {
		return redirect(tx, id, func(d *integration.Delivery, to integration.Destination) error { return d.Retry(to, tx.Now) })
	}
}

// MarkArrived records that a person has found a parked event at its destination.
func MarkArrived(id string) shopdb.Change[integration.Delivery] {
	return func(tx *shopdb.Tx) (integration.Delivery, error) {
		return intervene(tx, id, func(d *integration.Delivery, _ integration.Destination) error { return d.MarkArrived(tx.Now) })
	}
}

// SkipDelivery gives an event up. Skipping order.created skips the order's later events too,
// as they are of no use without it. Mail is the exception: each message stands by itself.
func SkipDelivery(id string) shopdb.Change[integration.Delivery] {
	return func(tx *shopdb.Tx) (integration.Delivery, error) {
		return redirect(tx, id, func(d *integration.Delivery, to integration.Destination) error {
			if err := d.Skip(); err != nil {
				return err
			}
			if to.Kind == integration.Stripe {
				return giveRefundUp(tx, d)
			}
			if d.EventType != orders.OrderCreated || to.Kind.IsMail() {
				return nil
			}
			return tx.Exec(`update deliveries set `+orderdb.SetSkipped+` where +state in ('pending', 'parked') and `+orderdb.LaterEvents, id)
		})
	}
}

// ReissueDelivery replaces a refused event with one that holds the order as corrected, under a new key, for that destination alone.
// The order's events that wait behind it are replaced too, as they hold what was corrected. It returns the first new delivery.
func ReissueDelivery(id string) shopdb.Change[integration.Delivery] {
	return func(tx *shopdb.Tx) (integration.Delivery, error) {
		refused, err := intervene(tx, id, func(d *integration.Delivery, _ integration.Destination) error { return d.CheckReissuable() })
		if err != nil {
			return refused, err
		}
		behind, err := sqlite.All(tx.Conn, sqlite.Single[string], `
			select id from deliveries where +state in ('pending', 'parked') and sequence > ?2 and `+orderdb.LaterEvents+` order by sequence`,
			id, refused.Sequence)
		if err != nil {
			return refused, err
		}
		replacement, err := replaceDelivery(tx, id)
		if err != nil {
			return refused, err
		}
		for _, later := range behind {
			if _, err := replaceDelivery(tx, later); err != nil {
				return refused, err
			}
		}
		return replacement, recheckHandovers(tx, refused.DestinationID, refused.OrderID)
	}
}

func replaceDelivery(tx *shopdb.Tx, id string) (integration.Delivery, error) {
	newID := orders.NewID()
	old, err := intervene(tx, id, func(d *integration.Delivery, _ integration.Destination) error { return d.Replace(newID) })
	if err != nil {
		return old, err
	}
	destination, err := getNumberedDestination(tx.Conn, old.DestinationID)
	if err != nil {
		return old, err
	}
	queued := orderdb.QueuedDelivery{ID: newID, Order: old.OrderNumber, Destination: destination.Number, Sequence: old.Sequence}
	if queued.Event, err = orderdb.ReissueEvent(tx, old.EventID, old.OrderID); err != nil {
		return old, err
	}
	if err := queued.Append(tx); err != nil {
		return old, err
	}
	return intervene(tx, newID, func(d *integration.Delivery, to integration.Destination) error {
		d.InheritDoubt(old, to)
		return nil
	})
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

// RetrySince retries a destination's unfinished deliveries that were created since a time.
// It leaves out those that may make a second document, as a person has to check each of them.
func RetrySince(destinationID string, since time.Time) shopdb.Change[Batch] {
	return func(tx *shopdb.Tx) (Batch, error) {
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
		parked, err := sqlite.All(tx.Conn, DeliveryColumns, SelectDelivery+`
			where d.state = 'parked' and d.park_reason != ? and +d.destination_number = ? and d.created_at >= ? order by d.number limit ?`,
			integration.ParkedKeyForgotten, destination.Number, sqlite.Millis(since), maxQueuedAtOnce+1)
		if err != nil {
			return Batch{}, err
		}
		parked, batch := batchOf(parked)
		for _, row := range parked {
			if err := row.Record.Retry(destination.Record, tx.Now); err != nil {
				return Batch{}, err
			}
			if err := saveDelivery(tx, &row.Record); err != nil {
				return Batch{}, err
			}
		}
		batch.Deliveries += pending
		return batch, markIntervention(tx, destinationID)
	}
}

// giveRefundUp frees the amount of a refund that a person no longer wants sent, unless Stripe may have made it.
func giveRefundUp(tx *shopdb.Tx, d *integration.Delivery) error {
	const openAttempt = `select 1 from attempts where outcome = '' and delivery_number = (select number from deliveries where id = ?)`
	isUnderWay, err := sqlite.Exists(tx.Conn, openAttempt)(d.ID)
	if err != nil {
		return err
	}
	if isUnderWay || !d.ReachedAt.IsZero() {
		return &check.Refusal{
			Code: check.RefundInDoubt, OrderID: d.OrderID,
			Detail: "Stripe may have made this refund. It is settled as soon as Stripe answers.",
		}
	}
	row, err := shopdb.Get(tx.Conn, "event", orderdb.EntryColumns, orderdb.SelectEntry+`where id = ?`, d.EventID)
	if err != nil {
		return err
	}
	refund := row.Record.Whole().Refund
	report := orders.RefundReport{
		RefundID: refund.ID, CardPayment: refund.CardPayment,
		State: orders.RefundFailed, Failure: "It was given up.",
	}
	_, err = orderdb.NoteRefunds([]orders.RefundReport{report})(tx)
	return err
}
