package store

import (
	"context"
	"time"

	"semel/orders/integration"
)

func singleTime(at *time.Time) []any { return []any{timeColumn{at}} }

func ask(tx *tx, delivery *integration.Delivery, destination integration.Destination) (integration.LookUpRequest, error) {
	placedAt, err := get(tx.conn, "order", singleTime, `select created_at from orders where number = ?`, delivery.OrderNumber)
	return delivery.NewLookUp(destination, placedAt, tx.now), err
}

// FinishLookUp records what a destination's ledger showed, and returns the look-up as the rules judge it.
func (s *Store) FinishLookUp(ctx context.Context, deliveryID string, look integration.LookUp, schedule integration.Schedule) (judged integration.LookUp, err error) {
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
			row.number, delivery.LookUps, millis(judged.StartedAt), judged.Result, judged.Answer); err != nil {
			return err
		}
		if judged.Result == integration.LookUpFound {
			if err := resolveMissing(tx, delivery); err != nil {
				return err
			}
		}
		return followUp(tx, delivery, was)
	})
	return judged, err
}
