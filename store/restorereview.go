package store

import (
	"context"
	"errors"
	"time"

	"semel/orders"
	"semel/orders/integration"
	"semel/store/integrationdb"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/orderdb"
	"semel/store/settingsdb"
)

// RestoreReview returns what the owner has to see after a restore.
func (s *Store) RestoreReview(ctx context.Context) (integration.RestoreReview, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (integration.RestoreReview, error) { return getRestoreReview(c, s.db.Now()) })
}

func getRestoreReview(c *sqlite.Conn, now time.Time) (a integration.RestoreReview, _ error) {
	settings, err := settingsdb.GetSettings(c)
	if err != nil {
		return a, err
	}
	zone, err := settings.Zone()
	if err != nil {
		return a, err
	}
	destinations, err := sqlite.All(c, integrationdb.DestinationColumns, integrationdb.SelectDestination+`where `+shopdb.IsOrdinaryOrStripe+`order by number`)
	for i := 0; err == nil && i < len(destinations); i++ {
		var run sqlite.Numbered[integrationdb.Run]
		run, _, err = sqlite.Find(c, integrationdb.RunColumns, integrationdb.SelectRun+`where r.destination_number = ? and r.started_at >= ? and r.state != 'running' order by r.started_at desc limit 1`,
			destinations[i].Number, sqlite.Millis(settings.RestoredAt))
		a.Comparisons = append(a.Comparisons, integration.LastComparison{Destination: destinations[i].Record, Run: run.Record.Reconciliation})
	}
	if err == nil {
		a.Numbers, err = orderdb.NextNumbers(c, now.In(zone).Year())
	}
	if err == nil {
		a.Pending, err = shopdb.Get(c, "count", sqlite.Single[int64], `select count(*) from deliveries where state = 'pending'`)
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
	return func(tx *shopdb.Tx) (struct{}, error) {
		return struct{}{}, settingsdb.MarkRestored(tx.Conn, tx.Now)
	}
}

// Resume ends the wait after a restore. The credit notes that have waited may have been issued before it, which only the owner knows.
func Resume(issueCredits bool) Change[struct{}] {
	return func(tx *shopdb.Tx) (done struct{}, _ error) {
		settings, err := settingsdb.GetSettings(tx.Conn)
		if err != nil || settings.RestoredAt.IsZero() {
			return done, err
		}
		aftermath, err := getRestoreReview(tx.Conn, tx.Now)
		if err == nil {
			err = aftermath.CheckResumable()
		}
		if err != nil {
			return done, err
		}
		paid, paidErr := changedSinceRestore(tx.Conn, `e.type = 'order.paid'`)
		credited, creditedErr := changedSinceRestore(tx.Conn, reducesInvoice)
		if err := errors.Join(paidErr, creditedErr, allowForForgottenWork(tx, settings.RestoredAt)); err != nil {
			return done, err
		}
		for _, id := range paid {
			if _, err := orderdb.Act(id, orders.ResumeInvoicing{Invoice: true})(tx); err != nil {
				return done, err
			}
		}
		for i := 0; issueCredits && err == nil && i < len(credited); i++ {
			_, err = orderdb.Act(credited[i], orders.ResumeInvoicing{CreditNote: true})(tx)
		}
		tx.OrderID = ""
		tx.WakeOutbox = true
		return done, err
	}
}

// allowForForgottenWork allows for what may have happened after the backup: any waiting delivery may have arrived, and any order been paid.
func allowForForgottenWork(tx *shopdb.Tx, restoredAt time.Time) error {
	return errors.Join(
		tx.Exec(`update deliveries set reached_at = created_at where state in ('pending', 'parked') and reached_at = 0 and created_at < ?`, sqlite.Millis(restoredAt)),
		tx.Exec(`update orders set hold_until = 0 where hold_until > 0 and +created_at < ?`, sqlite.Millis(restoredAt)),
		tx.Exec(`update settings set waits_since = 0`))
}
