package store

import (
	"context"
	"errors"
	"time"

	"semel/orders"
	"semel/orders/integration"
	"semel/store/internal/sqlite"
)

// Aftermath returns what the owner has to see after a restore.
func (s *Store) Aftermath(ctx context.Context) (integration.RestoreReview, error) {
	return read(ctx, s.db, func(c *sqlite.Conn) (integration.RestoreReview, error) { return getAftermath(c, s.db.Now()) })
}

func getAftermath(c *sqlite.Conn, now time.Time) (a integration.RestoreReview, _ error) {
	settings, err := getSettings(c)
	if err != nil {
		return a, err
	}
	zone, err := settings.Zone()
	if err != nil {
		return a, err
	}
	destinations, err := sqlite.All(c, destinationColumns, selectDestination+`where `+ordinaryOrStripe+`order by number`)
	for i := 0; err == nil && i < len(destinations); i++ {
		var run sqlite.Numbered[Run]
		run, _, err = sqlite.Find(c, runColumns, selectRun+`where r.destination_number = ? and r.started_at >= ? and r.state != 'running' order by r.started_at desc limit 1`,
			destinations[i].Number, sqlite.Millis(settings.RestoredAt))
		a.Comparisons = append(a.Comparisons, integration.LastComparison{Destination: destinations[i].Record, Run: run.Record.Reconciliation})
	}
	if err == nil {
		a.Numbers, err = nextNumbers(c, now.In(zone).Year())
	}
	if err == nil {
		a.Pending, err = get(c, "count", sqlite.Single[int64], `select count(*) from deliveries where state = 'pending'`)
	}
	if err != nil {
		return a, err
	}
	credits, err := changedSinceRestore(c, reducesInvoice)
	a.Credits = len(credits)
	return a, err
}

const reducesInvoice = `o.invoice_id != '' and e.type in ('order.refunded', 'order.cancelled')`

// changedSinceRestore reads the events from the newest back, to the last that is older than the restore.
func changedSinceRestore(c *sqlite.Conn, condition string) ([]string, error) {
	return sqlite.All(c, sqlite.Single[string], `
		select /* Scans: back to the restore. */ distinct o.id from events e cross join orders o on o.number = e.order_number
		where e.number > coalesce((select number from events where created_at < (select waits_since from settings) order by number desc limit 1), 0)
			and `+condition+` order by o.number`)
}

// DeclareRestored starts the steps after a restore that Semel did not see.
func DeclareRestored() Change[struct{}] {
	return func(tx *tx) (struct{}, error) {
		return struct{}{}, markRestored(tx.Conn, tx.now)
	}
}

// markRestored puts all that is older in doubt, even if an earlier restore was never resumed.
func markRestored(c *sqlite.Conn, now time.Time) error {
	return c.Exec(`update settings set restored_at = ?1, waits_since = iif(waits_since > 0, waits_since, ?1)`, sqlite.Millis(now))
}

// Resume ends the wait after a restore. The credit notes that have waited may have been issued before it, which only the owner knows.
func Resume(issueCredits bool) Change[struct{}] {
	return func(tx *tx) (done struct{}, _ error) {
		settings, err := getSettings(tx.Conn)
		if err != nil || settings.RestoredAt.IsZero() {
			return done, err
		}
		aftermath, err := getAftermath(tx.Conn, tx.now)
		if err == nil {
			err = aftermath.CheckResumable()
		}
		if err != nil {
			return done, err
		}
		paid, paidErr := changedSinceRestore(tx.Conn, `e.type = 'order.paid'`)
		credited, creditedErr := changedSinceRestore(tx.Conn, reducesInvoice)
		if err := errors.Join(paidErr, creditedErr, doubtThePast(tx, settings.RestoredAt)); err != nil {
			return done, err
		}
		if !issueCredits {
			credited = nil
		}
		err = errors.Join(forEachOrder(tx, paid, invoiceOnPayment), forEachOrder(tx, credited, credit))
		tx.orderID, tx.wakeOutbox = "", true
		return done, err
	}
}

// doubtThePast allows for what may have happened after the backup: any waiting delivery may have arrived, and any order been paid.
func doubtThePast(tx *tx, restoredAt time.Time) error {
	return errors.Join(
		tx.Exec(`update deliveries set reached_at = created_at where state in ('pending', 'parked') and reached_at = 0 and created_at < ?`, sqlite.Millis(restoredAt)),
		tx.Exec(`update orders set hold_until = 0 where hold_until > 0 and +created_at < ?`, sqlite.Millis(restoredAt)),
		tx.Exec(`update settings set waits_since = 0`))
}

func forEachOrder(tx *tx, ids []string, work func(*tx, orders.Order) error) error {
	for _, id := range ids {
		order, err := getOrder(tx.Conn, id)
		if err == nil {
			err = work(tx, order)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
