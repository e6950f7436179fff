package store

import (
	"context"
	"errors"
	"time"

	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/integration"
)

// uploadLifetime leaves time to choose the columns.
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

const selectRun = `
	select r.number, r.number, r.destination_number, t.kind, r.id, t.id, t.name, r.file_name, r.upload_id, r.layout, r.period_from, r.period_until,
		r.state, r.failure, r.documents, r.differences, r.started_at, r.finished_at
	from reconciliations r join destinations t on t.number = r.destination_number `

var runColumns = withNumber(func(r *Run) []any {
	return []any{
		&r.number, &r.destinationNumber, &r.kind, &r.ID, &r.DestinationID, &r.DestinationName, &r.FileName, &r.UploadID, asJSON((*storedLayout)(&r.Layout)),
		timeColumn{&r.Period.From}, timeColumn{&r.Period.Until}, &r.State, &r.Failure, &r.Documents, &r.Differences,
		timeColumn{&r.StartedAt}, timeColumn{&r.FinishedAt},
	}
})

func getRun(c *conn, id string) (Run, error) {
	row, err := get(c, "reconciliation", runColumns, selectRun+`where r.id = ?`, id)
	return row.record, err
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
func StartRun(request RunRequest) Change[Run] {
	return Change[Run]{func(tx *tx) (Run, error) { return startRun(tx, request) }}
}

func startRun(tx *tx, r RunRequest) (Run, error) {
	destination, err := getNumberedDestination(tx.conn, r.DestinationID)
	if err == nil && r.FileName == "" {
		err = destination.record.CheckReconcilable()
	} else if err == nil {
		err = destination.record.CheckOrdinary()
	}
	if err != nil {
		return Run{}, err
	}
	id := orders.NewID()
	tx.wakeReconciler = !r.Claimed
	if err := tx.exec(`
		insert into reconciliations (id, destination_number, file_name, upload_id, layout, period_from, period_until, state, started_at, claimed_at)
		values (?, ?, ?, ?, ?, ?, ?, 'running', ?8, iif(?9, ?8, 0))`,
		id, destination.number, r.FileName, r.UploadID, asJSON((*storedLayout)(&r.Layout)),
		millis(r.Period.From), millis(r.Period.Until), millis(tx.now), r.Claimed); err != nil {
		return Run{}, err
	}
	return getRun(tx.conn, id)
}

// StartDailyRuns records a reconciliation for each destination in use whose ledger has not been asked for a day, or since a restore.
func (s *Store) StartDailyRuns(ctx context.Context) error {
	return s.write(ctx, func(tx *tx) error {
		due, err := all(tx.conn, single[string], `
			select id from destinations t, settings where (reconcile_url != '' or kind in ('tryton', 'odoo', 'stripe')) and not paused and (created_at <= ?1 or waits_since > 0)
				and not exists (select 1 from reconciliations where destination_number = t.number and started_at > max(?1, restored_at - 1) and file_name = '')`,
			millis(tx.now.Add(-integration.ReconcileEvery)))
		for i := 0; err == nil && i < len(due); i++ {
			_, err = startRun(tx, RunRequest{DestinationID: due[i]})
		}
		return err
	})
}

// ReconcilerWake signals after a commit that has recorded a run. It is for the one reconciler.
func (s *Store) ReconcilerWake() <-chan struct{} { return s.writer.reconcilerWake }

// ClaimRuns claims the oldest waiting run of each destination that has none under way.
func (s *Store) ClaimRuns(ctx context.Context) (runs []Run, err error) {
	err = s.write(ctx, func(tx *tx) error {
		rows, err := all(tx.conn, runColumns, selectRun+`
			where r.number in (
				select min(number) from reconciliations indexed by reconciliations_running
				where state = 'running' group by destination_number having max(claimed_at) = 0)`)
		runs = records(rows)
		for i := 0; err == nil && i < len(runs); i++ {
			err = tx.exec(`update reconciliations set claimed_at = ? where number = ?`, millis(tx.now), runs[i].number)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return runs, nil
}

// FinishRun ends a run, as failed if there is a reason, and drops its copy of the ledger.
func (s *Store) FinishRun(ctx context.Context, run Run, failure string) (finished integration.Reconciliation, err error) {
	err = s.write(ctx, func(tx *tx) error {
		state := integration.RunDone
		if failure != "" {
			state = integration.RunFailed
		}
		if err := tx.exec(`update reconciliations set state = ?, failure = ?, finished_at = ? where number = ? and state = 'running'`,
			state, failure, millis(tx.now), run.number); err != nil {
			return err
		}
		if err := tx.exec(`delete from uploads where id = ?`, run.UploadID); err != nil {
			return err
		}
		if err := alertToFindings(tx, run); err != nil {
			return err
		}
		stored, err := getRun(tx.conn, run.ID)
		finished = stored.Reconciliation
		return err
	})
	if err != nil {
		return finished, err
	}
	return finished, s.sweepLedgerRows(ctx)
}

func failRunsClaimedBefore(tx *tx, at time.Time) error {
	return tx.exec(`
		update reconciliations set state = 'failed', failure = 'Semel stopped before the comparison was finished.', finished_at = ?
		where state = 'running' and claimed_at between 1 and ?`, millis(tx.now), millis(at))
}

// sweepRuns ends the runs of commands that were killed, and deletes what runs leave behind.
func (s *Store) sweepRuns(ctx context.Context) error {
	err := s.write(ctx, func(tx *tx) error {
		if err := failRunsClaimedBefore(tx, tx.now.Add(-integration.MaxRunTime-sweepInterval)); err != nil {
			return err
		}
		return tx.exec(`delete from uploads where created_at <= ?`, millis(tx.now.Add(-uploadLifetime)))
	})
	return errors.Join(err, s.sweepLedgerRows(ctx))
}

func (s *Store) sweepLedgerRows(ctx context.Context) error {
	return s.inBatches(ctx, func(tx *tx) (int64, error) {
		return tx.change(`
			delete from ledger_rows where rowid in (
				select l.rowid from reconciliations r cross join ledger_rows l on l.run_number = r.number where r.state != 'running' limit ?)`, sweepBatch)
	})
}

// Reconciliation returns a run with the first of its findings.
func (s *Store) Reconciliation(ctx context.Context, id string) (integration.Reconciliation, []integration.Finding, error) {
	var run Run
	findings, err := read(ctx, s, func(c *conn) (_ []numbered[findingRow], err error) {
		if run, err = getRun(c, id); err != nil {
			return nil, err
		}
		return all(c, findingColumns, selectFinding+`join run_findings l on l.finding_number = f.number where l.run_number = ? order by f.number`, run.number)
	})
	return run.Reconciliation, findingsOf(records(findings)), err
}

// Reconciliations lists the runs.
func (s *Store) Reconciliations(ctx context.Context, paging Paging) (Page[Run], error) {
	return read(ctx, s, func(c *conn) (Page[Run], error) {
		return page(c, paging, runColumns, selectRun+`where r.number < ? order by r.number desc limit ?`)
	})
}

// FailedRuns returns each destination's latest finished run, if it failed.
func (s *Store) FailedRuns(ctx context.Context) ([]Run, error) {
	rows, err := read(ctx, s, func(c *conn) ([]numbered[Run], error) {
		return all(c, runColumns, selectRun+`
			where r.state = 'failed' and r.number in (
				select (select number from reconciliations where destination_number = d.number and state != 'running' order by started_at desc, number desc limit 1)
				from destinations d where not d.paused)`)
	})
	return records(rows), err
}
