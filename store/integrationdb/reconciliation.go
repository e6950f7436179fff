package integrationdb

import (
	"context"
	"errors"
	"time"

	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/integration"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// uploadLifetime leaves the owner time to choose the columns of an uploaded file.
const uploadLifetime = 24 * time.Hour

// Run is a reconciliation with what a worker needs to carry it out.
type Run struct {
	integration.Reconciliation

	UploadID string
	Layout   integration.Layout

	number, destinationNumber int64
	kind                      integration.DestinationKind
}

// storedLayout has a shape of its own, so that renaming a field of the rules cannot make it unreadable.
type storedLayout struct {
	Reference string `json:"reference"`
	Total     string `json:"total"`
	Document  string `json:"document"`
	Encoding  string `json:"encoding"`
	Decimal   string `json:"decimal"`
}

// SelectRun starts a query for runs, as r, with their destinations, as t.
const SelectRun = `
	select r.number, r.number, r.destination_number, t.kind, r.id, t.id, t.name,
		r.file_name, r.upload_id, r.layout, r.period_from, r.period_until,
		r.state, r.failure, r.documents, r.differences, r.tally, r.started_at, r.finished_at
	from reconciliations r join destinations t on t.number = r.destination_number `

// RunColumns scans a row of [SelectRun].
var RunColumns = sqlite.WithNumber(func(r *Run) []any {
	return []any{
		&r.number, &r.destinationNumber, &r.kind, &r.ID, &r.DestinationID, &r.DestinationName,
		&r.FileName, &r.UploadID, sqlite.AsJSON((*storedLayout)(&r.Layout)),
		sqlite.Time(&r.Period.From), sqlite.Time(&r.Period.Until), &r.State, &r.Failure, &r.Documents, &r.Differences,
		sqlite.AsJSON(&r.Tally), sqlite.Time(&r.StartedAt), sqlite.Time(&r.FinishedAt),
	}
})

func getRun(c *sqlite.Conn, id string) (Run, error) {
	row, err := shopdb.Get(c, "reconciliation", RunColumns, SelectRun+`where r.id = ?`, id)
	return row.Record, err
}

// RunRequest asks for a reconciliation: with the destination's own ledger, or with an export if it names a file.
type RunRequest struct {
	DestinationID string
	FileName      string
	UploadID      string
	Layout        integration.Layout
	Period        calendar.Period

	// Claimed says that the caller carries it out, rather than the server's worker.
	Claimed bool
}

// StartRun records a reconciliation.
func StartRun(request RunRequest) shopdb.Change[Run] {
	return func(tx *shopdb.Tx) (Run, error) { return startRun(tx, request) }
}

func startRun(tx *shopdb.Tx, r RunRequest) (Run, error) {
	destination, err := getNumberedDestination(tx.Conn, r.DestinationID)
	if err != nil {
		return Run{}, err
	}
	checkDestination := destination.Record.CheckReconcilable
	if r.FileName != "" {
		checkDestination = destination.Record.CheckOrdinary
	}
	if err := checkDestination(); err != nil {
		return Run{}, err
	}
	id := orders.NewID()
	tx.WakeReconciler = !r.Claimed
	if err := tx.Exec(`
		insert into reconciliations (
			id, destination_number, file_name, upload_id, layout, period_from, period_until, state, started_at, claimed_at)
		values (?, ?, ?, ?, ?, ?, ?, 'running', ?8, iif(?9, ?8, 0))`,
		id, destination.Number, r.FileName, r.UploadID, sqlite.AsJSON((*storedLayout)(&r.Layout)),
		sqlite.Millis(r.Period.From), sqlite.Millis(r.Period.Until), sqlite.Millis(tx.Now), r.Claimed); err != nil {
		return Run{}, err
	}
	return getRun(tx.Conn, id)
}

// StartDailyRuns records a reconciliation for each destination in use whose ledger has not been asked for a day, or since a restore.
func (s *Store) StartDailyRuns(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *shopdb.Tx) error {
		due, err := sqlite.All(tx.Conn, sqlite.Single[string], `
			select id from destinations t, settings
			where (reconcile_url != '' or kind in ('tryton', 'odoo', 'stripe')) and not paused and (created_at <= ?1 or waits_since > 0)
				and not exists (
					select 1 from reconciliations
					where destination_number = t.number and started_at > max(?1, restored_at - 1) and file_name = '')`,
			sqlite.Millis(tx.Now.Add(-integration.ReconcileEvery)))
		if err != nil {
			return err
		}
		for _, id := range due {
			if _, err := startRun(tx, RunRequest{DestinationID: id}); err != nil {
				return err
			}
		}
		return nil
	})
}

// ReconcilerWake signals after a commit that has recorded a run. It is for the one reconciler.
func (s *Store) ReconcilerWake() <-chan struct{} { return s.db.ReconcilerWake }

// ClaimRuns claims the oldest waiting run of each destination that has none under way.
func (s *Store) ClaimRuns(ctx context.Context) (runs []Run, err error) {
	err = s.db.Write(ctx, func(tx *shopdb.Tx) error {
		rows, err := sqlite.All(tx.Conn, RunColumns, SelectRun+`
			where r.number in (
				select min(number) from reconciliations indexed by reconciliations_running
				where state = 'running' group by destination_number having max(claimed_at) = 0)`)
		if err != nil {
			return err
		}
		runs = sqlite.Records(rows)
		for _, run := range runs {
			if err := tx.Exec(`update reconciliations set claimed_at = ? where number = ?`, sqlite.Millis(tx.Now), run.number); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return runs, nil
}

// FinishRun ends a run, as failed if there is a reason, and drops its copy of the ledger.
func (s *Store) FinishRun(ctx context.Context, run Run, failure string) (finished integration.Reconciliation, err error) {
	err = s.db.Write(ctx, func(tx *shopdb.Tx) error {
		state := integration.RunDone
		if failure != "" {
			state = integration.RunFailed
		}
		if err := tx.Exec(`update reconciliations set state = ?, failure = ?, finished_at = ? where number = ? and state = 'running'`,
			state, failure, sqlite.Millis(tx.Now), run.number); err != nil {
			return err
		}
		if err := tx.Exec(`delete from uploads where id = ?`, run.UploadID); err != nil {
			return err
		}
		if err := alertToFindings(tx, run); err != nil {
			return err
		}
		stored, err := getRun(tx.Conn, run.ID)
		finished = stored.Reconciliation
		return err
	})
	if err != nil {
		return finished, err
	}
	return finished, s.sweepLedgerRows(ctx)
}

// FailRunsClaimedBefore fails the unfinished runs that were claimed by a time, as whoever claimed them has stopped.
func FailRunsClaimedBefore(tx *shopdb.Tx, at time.Time) error {
	return tx.Exec(`
		update reconciliations set state = 'failed', failure = 'Semel stopped before the comparison was finished.', finished_at = ?
		where state = 'running' and claimed_at between 1 and ?`, sqlite.Millis(tx.Now), sqlite.Millis(at))
}

// SweepRuns ends the runs of commands that were killed, and deletes what runs leave behind.
func (s *Store) SweepRuns(ctx context.Context) error {
	err := s.db.Write(ctx, func(tx *shopdb.Tx) error {
		if err := FailRunsClaimedBefore(tx, tx.Now.Add(-integration.MaxRunTime-time.Minute)); err != nil {
			return err
		}
		return tx.Exec(`delete from uploads where created_at <= ?`, sqlite.Millis(tx.Now.Add(-uploadLifetime)))
	})
	return errors.Join(err, s.sweepLedgerRows(ctx))
}

func (s *Store) sweepLedgerRows(ctx context.Context) error {
	return s.db.InBatches(ctx, func(tx *shopdb.Tx) (int64, error) {
		return tx.Change(`
			delete from ledger_rows where rowid in (
				select l.rowid from reconciliations r cross join ledger_rows l on l.run_number = r.number
				where r.state != 'running' limit ?)`, shopdb.SweepBatch)
	})
}

// Reconciliation returns a run with the first of its findings.
func (s *Store) Reconciliation(ctx context.Context, id string) (integration.Reconciliation, []integration.Finding, error) {
	var run Run
	findings, err := shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (_ []sqlite.Numbered[findingRow], err error) {
		if run, err = getRun(c, id); err != nil {
			return nil, err
		}
		return sqlite.All(c, findingColumns, selectFinding+`
			join run_findings l on l.finding_number = f.number where l.run_number = ? order by f.number`, run.number)
	})
	return run.Reconciliation, findingsOf(sqlite.Records(findings)), err
}

// Reconciliations lists the runs.
func (s *Store) Reconciliations(ctx context.Context, paging shopdb.Paging) (shopdb.Page[Run], error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (shopdb.Page[Run], error) {
		return shopdb.QueryPage(c, paging, RunColumns, SelectRun+`where r.number < ? order by r.number desc limit ?`)
	})
}

// FailedRuns returns each destination's latest finished run, if it failed.
func (s *Store) FailedRuns(ctx context.Context) ([]Run, error) {
	rows, err := shopdb.Read(ctx, s.db, func(c *sqlite.Conn) ([]sqlite.Numbered[Run], error) {
		return sqlite.All(c, RunColumns, SelectRun+`
			where r.state = 'failed' and r.number in (
				select (
					select number from reconciliations where destination_number = d.number and state != 'running'
					order by started_at desc, number desc limit 1)
				from destinations d where not d.paused)`)
	})
	return sqlite.Records(rows), err
}
