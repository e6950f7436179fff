package store

import (
	"cmp"
	"context"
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

func getRestoreReview(c *sqlite.Conn, now time.Time) (review integration.RestoreReview, _ error) {
	settings, err := settingsdb.GetSettings(c)
	if err != nil {
		return review, err
	}
	zone, err := settings.Zone()
	if err != nil {
		return review, err
	}
	if review.Comparisons, err = comparisonsSince(c, settings.RestoredAt); err != nil {
		return review, err
	}
	if review.Series, err = reviewSeries(c, now.In(zone).Year()); err != nil {
		return review, err
	}
	columns := func(*struct{}) []any { return []any{&review.AreNumbersKnown, &review.IsCarriedOver} }
	if _, err := sqlite.One(c, columns, `select numbers_known_for = restored_at, carried_over_for = restored_at from settings`); err != nil {
		return review, err
	}
	if review.Pending, err = sqlite.One(c, sqlite.Single[int64], `select count(*) from deliveries where state = 'pending'`); err != nil {
		return review, err
	}
	credited, err := orderdb.OrdersAwaitingCreditNotes(c)
	review.Credits = len(credited)
	return review, err
}

func reviewSeries(c *sqlite.Conn, year int) (reviews []integration.SeriesReview, _ error) {
	numbers, err := orderdb.NextNumbers(c, year)
	if err != nil {
		return nil, err
	}
	for _, next := range numbers {
		known, err := orderdb.LastKnownNumber(c, next.Series)
		if err != nil {
			return nil, err
		}
		reviews = append(reviews, integration.SeriesReview{NextNumber: next, LastKnown: known})
	}
	return reviews, nil
}

// comparisonsSince returns each destination with its last finished reconciliation from some time on.
func comparisonsSince(c *sqlite.Conn, since time.Time) (comparisons []integration.LastComparison, _ error) {
	destinations, err := sqlite.All(c, integrationdb.DestinationColumns,
		integrationdb.SelectDestination+`where `+shopdb.IsOrdinaryOrStripe+`order by number`)
	if err != nil {
		return nil, err
	}
	for _, destination := range destinations {
		run, _, err := sqlite.Find(c, integrationdb.RunColumns, integrationdb.SelectRun+`
			where r.destination_number = ? and r.started_at >= ? and r.state != 'running' order by r.started_at desc limit 1`,
			destination.Number, sqlite.Millis(since))
		if err != nil {
			return nil, err
		}
		comparisons = append(comparisons, integration.LastComparison{Destination: destination.Record, Run: run.Record.Reconciliation})
	}
	return comparisons, nil
}

// paidSinceRestore reads the events from the newest back, to the last that is older than the restore.
func paidSinceRestore(c *sqlite.Conn) ([]string, error) {
	return sqlite.All(c, sqlite.Single[string], `
		select /* Scans: back to the restore. */ distinct o.id from events e cross join orders o on o.number = e.order_number
		where e.type in ('order.paid', 'order.reopened') and e.number > coalesce(
			(select number from events where created_at < (select waits_since from settings) order by number desc limit 1), 0)
		order by o.number`)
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
		review, err := getRestoreReview(tx.Conn, tx.Now)
		if err != nil {
			return done, err
		}
		if err := review.CheckResumable(); err != nil {
			return done, err
		}
		paid, err := paidSinceRestore(tx.Conn)
		if err != nil {
			return done, err
		}
		credited, err := orderdb.OrdersAwaitingCreditNotes(tx.Conn)
		if err != nil {
			return done, err
		}
		tx.WakeOutbox = true
		return done, cmp.Or(
			endWait(tx, settings.RestoredAt),
			orderdb.ActOnEach(tx, credited, orders.ResumeCreditNotes{IssuedBefore: !issueCredits}),
			orderdb.ActOnEach(tx, paid, orders.InvoiceIfPaid{}),
		)
	}
}

// endWait allows for what may have happened after the backup: any waiting delivery may have arrived, and any order been paid.
func endWait(tx *shopdb.Tx, restoredAt time.Time) error {
	at := sqlite.Millis(restoredAt)
	return cmp.Or(
		tx.Exec(`update deliveries set reached_at = created_at where state in ('pending', 'parked') and reached_at = 0 and created_at < ?`, at),
		tx.Exec(`update orders set hold_until = 0 where hold_until > 0 and +created_at < ?`, at),
		tx.Exec(`update settings set waits_since = 0`),
	)
}
