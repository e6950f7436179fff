package store

import (
	"context"
	"time"

	"semel/orders"
)

func singleTime(at *time.Time) []any { return []any{timeColumn{at}} }

func ask(tx *tx, delivery *orders.Delivery, destination orders.Destination) (orders.Question, error) {
	placedAt, err := get(tx.conn, "order", singleTime, `select created_at from orders where number = ?`, delivery.OrderNumber)
	return delivery.Ask(destination, placedAt, tx.now), err
}

// FinishLookUp records what a destination's ledger showed, and returns the look-up as the rules judge it.
func (s *Store) FinishLookUp(ctx context.Context, deliveryID string, look orders.LookUp, schedule orders.Schedule) (judged orders.LookUp, err error) {
	err = s.write(ctx, func(tx *tx) error {
		row, err := getDelivery(tx.conn, deliveryID)
		if err != nil {
			return err
		}
		delivery, was := &row.record, row.record.State
		lastAttemptEnded, _, err := find(tx.conn, singleTime,
			`select finished_at from attempts where delivery_number = ? and number = ?`, row.number, delivery.Attempts)
		if err != nil {
			return err
		}
		judged = delivery.ConcludeLookUp(look, lastAttemptEnded, schedule, tx.now)
		if err := tx.exec(`insert into look_ups (delivery_number, number, started_at, sighting, answer) values (?, ?, ?, ?, ?)`,
			row.number, delivery.LookUps, millis(judged.StartedAt), judged.Sighting, judged.Answer); err != nil {
			return err
		}
		if judged.Sighting == orders.Seen {
			if err := resolveMissing(tx, delivery); err != nil {
				return err
			}
		}
		return followUp(tx, delivery, was)
	})
	return judged, err
}
