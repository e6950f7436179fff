package integrationdb

import (
	"context"

	"semel/orders/integration"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

func newLookUp(tx *shopdb.Tx, delivery *integration.Delivery, destination integration.Destination) (integration.LookUpRequest, error) {
	placedAt, err := shopdb.Get(tx.Conn, "order", sqlite.SingleTime, `select created_at from orders where number = ?`, delivery.OrderNumber)
	return delivery.NewLookUp(destination, placedAt, tx.Now), err
}

// FinishLookUp records what a destination's ledger showed, and returns the look-up as the rules judge it.
func (s *Store) FinishLookUp(
	ctx context.Context, deliveryID string, look integration.LookUp, schedule integration.Schedule,
) (judged integration.LookUp, err error) {
	err = s.db.Write(ctx, func(tx *shopdb.Tx) error {
		row, err := GetDelivery(tx.Conn, deliveryID)
		if err != nil {
			return err
		}
		delivery, was := &row.Record, row.Record.State
		lastAttemptEnded, _, err := sqlite.Find(tx.Conn, sqlite.SingleTime,
			`select finished_at from attempts where delivery_number = ? and number = ?`, row.Number, delivery.Attempts)
		if err != nil {
			return err
		}
		judged = delivery.ConcludeLookUp(look, lastAttemptEnded, schedule, tx.Now)
		if err := tx.Exec(`insert into look_ups (delivery_number, number, started_at, sighting, answer) values (?, ?, ?, ?, ?)`,
			row.Number, delivery.LookUps, sqlite.Millis(judged.StartedAt), judged.Result, judged.Answer); err != nil {
			return err
		}
		if judged.Result == integration.LookUpFound {
			if err := resolveMissing(tx, delivery); err != nil {
				return err
			}
		}
		return saveWithLaterEvents(tx, delivery, was)
	})
	return judged, err
}
