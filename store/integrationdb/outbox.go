package integrationdb

import (
	"context"
	"time"

	"semel/orders/integration"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// OutboxWake signals after a commit that may have made a delivery due. It is for the one dispatcher.
func (s *Store) OutboxWake() <-chan struct{} { return s.db.OutboxWake }

// ActiveDestinations returns the destinations that are not paused. While the shop waits after a restore, that is only the owner's mail.
func (s *Store) ActiveDestinations(ctx context.Context) ([]integration.Destination, error) {
	rows, err := shopdb.ReadOne(ctx, s.db, func(c *sqlite.Conn) ([]sqlite.Numbered[integration.Destination], error) {
		return sqlite.All(c, DestinationColumns, SelectDestination+`
			where not paused and (kind = 'owner_mail' or (select waits_since = 0 from settings))`)
	})
	return sqlite.Records(rows), err
}

// Queued is a delivery that nothing but time holds back.
type Queued struct {
	DeliveryID string
	OrderID    string // empty for a test
	DueAt      time.Time
	Backfilled bool // it is of an earlier order
}

// Queue returns the head of a destination's queue: untried deliveries from the
// oldest on and earlier orders last, then the others by when they are due. A delivery that fails thus goes to the back.
func (s *Store) Queue(ctx context.Context, destinationID string, limit int) ([]Queued, error) {
	return shopdb.ReadOne(ctx, s.db, func(c *sqlite.Conn) ([]Queued, error) {
		return sqlite.All(c, func(q *Queued) []any { return []any{&q.DeliveryID, &q.OrderID, sqlite.Time(&q.DueAt), &q.Backfilled} }, `
			select d.id, coalesce(o.id, ''), d.due_at, d.backfilled
			from deliveries d indexed by deliveries_by_due left join orders o on o.number = d.order_number
			where d.destination_number = (select number from destinations where id = ?) and d.state = 'pending' and not d.waiting
			order by d.due_at, d.backfilled, d.number limit ?`, destinationID, limit)
	})
}

// EndBackoff makes a destination's deliveries due now, because it works again.
func (s *Store) EndBackoff(ctx context.Context, destinationID string) error {
	return s.db.Write(ctx, func(tx *shopdb.Tx) error { return endBackoff(tx, destinationID) })
}

// endBackoff keeps each delivery's hold: the pause that the receiver asked for, or needs to finish a call that timed out.
func endBackoff(tx *shopdb.Tx, destinationID string) error {
	tx.WakeOutbox = true
	return tx.Exec(`
		update deliveries indexed by deliveries_by_due set due_at = max(?1, held_until)
		where destination_number = (select number from destinations where id = ?2)
			and state = 'pending' and not waiting and due_at > ?1`, sqlite.Millis(tx.Now), destinationID)
}

// ResumeDeliveries closes the attempts that the previous server never finished,
// and ends every backoff: whatever was wrong may be why it was restarted.
func ResumeDeliveries(tx *shopdb.Tx) error {
	if err := interruptAttempts(tx); err != nil {
		return err
	}
	destinations, err := sqlite.All(tx.Conn, sqlite.Single[string], `select id from destinations`)
	if err != nil {
		return err
	}
	for _, id := range destinations {
		if err := endBackoff(tx, id); err != nil {
			return err
		}
	}
	return nil
}
