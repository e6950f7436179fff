package integrationdb

import (
	"cmp"
	"time"

	"semel/orders"
	"semel/orders/calendar"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/orderdb"
)

// Backfill queues, for a destination, the events that it subscribes to and was
// never given, of the orders placed from some time on that are not cancelled.
func Backfill(destinationID string, since time.Time) shopdb.Change[Batch] {
	return func(tx *shopdb.Tx) (Batch, error) {
		destination, err := getNumberedDestination(tx.Conn, destinationID)
		if err != nil {
			return Batch{}, err
		}
		if err := destination.Record.CheckOrdinary(); err != nil {
			return Batch{}, err
		}
		period, _, err := orderdb.RangesOf(tx.Conn, calendar.Period{From: since})
		if err != nil {
			return Batch{}, err
		}
		missed, err := sqlite.All(tx.Conn, queuedColumns, `
			select o.number, e.number, e.sequence from orders o cross join events e on e.order_number = o.number
			where o.number >= ? and o.created_at >= ? and o.status != 'cancelled' and o.erasure = ''
				and e.reissue = 0 and instr(?, '"' || e.type || '"')
				and not exists (select 1 from deliveries where order_number = o.number and destination_number = ? and event_number = e.number)
			order by o.number, e.sequence limit ?`,
			period.First, sqlite.Millis(since), sqlite.AsJSON(&destination.Record.Events), destination.Number, maxQueuedAtOnce+1)
		if err != nil {
			return Batch{}, err
		}
		missed, batch := batchOf(missed)
		numbers := []int64{}
		for _, delivery := range missed {
			numbers = append(numbers, delivery.Order)
			if err := insertLate(tx, delivery, destination.Number); err != nil {
				return Batch{}, err
			}
		}
		return batch, cmp.Or(withholdCancelled(tx, destination.Number, destinationID, since), recheckCorrections(tx, numbers))
	}
}

func queuedColumns(d *orderdb.QueuedDelivery) []any { return []any{&d.Order, &d.Event, &d.Sequence} }

func insertLate(tx *shopdb.Tx, delivery orderdb.QueuedDelivery, destinationNumber int64) error {
	delivery.ID = orders.NewID()
	delivery.Destination = destinationNumber
	return delivery.InsertLate(tx)
}

// withholdCancelled ends the wait of the events whose earlier order is not sent because it is cancelled.
// Its order.created is queued and withheld, so that a reopening sends it.
func withholdCancelled(tx *shopdb.Tx, destinationNumber int64, destinationID string, since time.Time) error {
	cancelled, err := sqlite.All(tx.Conn, queuedColumns, `
		select distinct o.number, e.number, e.sequence
		from deliveries d indexed by deliveries_by_state cross join orders o on o.number = d.order_number
		cross join events e on e.order_number = o.number and e.sequence = 1 and e.reissue = 0
		where d.state = 'pending' and d.destination_number = ? and d.waiting and `+orderdb.AwaitsOrder+`
			and o.status = 'cancelled' and o.created_at >= ?`, destinationNumber, sqlite.Millis(since))
	if err != nil {
		return err
	}
	for _, creation := range cancelled {
		if err := cmp.Or(insertLate(tx, creation, destinationNumber), orderdb.Withhold(tx, creation.Order, destinationID)); err != nil {
			return err
		}
	}
	return nil
}

// recheckCorrections is for orders that were queued as they once were: a destination may not hear of what was corrected since.
func recheckCorrections(tx *shopdb.Tx, orderNumbers []int64) error {
	corrected, err := sqlite.All(tx.Conn, sqlite.Single[string], `
		select id from orders o where number in (select value from json_each(?))
			and exists (select 1 from events where order_number = o.number and type = 'order.updated')`, sqlite.AsJSON(&orderNumbers))
	if err != nil {
		return err
	}
	return orderdb.ActOnEach(tx, corrected, orders.RecheckCorrection{})
}
