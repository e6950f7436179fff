package reconcile

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"sync"
	"time"

	"semel/orders/integration"
	"semel/orders/sheet"
	"semel/store"
	"semel/store/integrationdb"
)

const (
	// pollInterval bounds how late a daily run starts, or one that waited behind a command's.
	pollInterval = time.Minute
	// copyBatch keeps a long ledger out of memory, and from holding up orders.
	copyBatch = 250
)

// Reconciler carries out reconciliations.
type Reconciler struct {
	store   *store.Store
	ledgers Ledgers
	log     *slog.Logger
}

// New returns a reconciler.
func New(db *store.Store, ledgers Ledgers, log *slog.Logger) *Reconciler {
	return &Reconciler{store: db, ledgers: ledgers, log: log}
}

// Run starts the daily runs, and carries out those and the ones that people ask for, until the context ends.
func (r *Reconciler) Run(ctx context.Context) {
	var underWay sync.WaitGroup
	defer underWay.Wait()
	ended := make(chan struct{}, 1)
	for ctx.Err() == nil {
		dailyErr := r.store.StartDailyRuns(ctx)
		runs, err := r.store.ClaimRuns(ctx)
		if err := errors.Join(dailyErr, err); err != nil && ctx.Err() == nil {
			r.log.ErrorContext(ctx, "reconciliations could not be started", "error", err)
		}
		for _, run := range runs {
			underWay.Go(func() {
				if _, err := r.CarryOut(ctx, run); err != nil {
					r.log.ErrorContext(ctx, "a reconciliation's end could not be recorded", "reconciliation_id", run.ID, "error", err)
				}
				select {
				case ended <- struct{}{}:
				default:
				}
			})
		}
		select {
		case <-r.store.ReconcilerWake():
		case <-ended:
		case <-time.After(pollInterval):
		case <-ctx.Done():
		}
	}
}

// CarryOut takes a claimed run to its end. A ledger that cannot be read whole makes a failed run, not an error.
func (r *Reconciler) CarryOut(ctx context.Context, run integrationdb.Run) (integration.Reconciliation, error) {
	bounded, cancel := context.WithTimeout(ctx, integration.MaxRunTime)
	defer cancel()
	err := r.copyLedger(bounded, run)
	if err == nil {
		err = r.store.Compare(bounded, run)
	}
	var failure string
	switch {
	case err == nil:
	case ctx.Err() != nil:
		failure = "Semel stopped before the comparison was finished."
	case bounded.Err() != nil:
		failure = fmt.Sprintf("The comparison was not finished after %s.", integration.MaxRunTime)
	default:
		failure = err.Error()
	}
	finished, err := r.store.FinishRun(context.WithoutCancel(ctx), run, failure)
	if err == nil {
		// The reason for a failure is not logged: it may quote the far side's answer.
		r.log.InfoContext(ctx, "reconciliation ended", "reconciliation_id", run.ID, "destination_id", run.DestinationID,
			"state", finished.State, "documents", finished.Documents, "differences", finished.Differences)
	}
	return finished, err
}

func (r *Reconciler) copyLedger(ctx context.Context, run integrationdb.Run) error {
	var batch []integration.Document
	for document, err := range r.source(ctx, run) {
		if err != nil {
			return err
		}
		batch = append(batch, document)
		if len(batch) == copyBatch {
			if err := r.store.CopyLedger(ctx, run, batch); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	return r.store.CopyLedger(ctx, run, batch)
}

func (r *Reconciler) source(ctx context.Context, run integrationdb.Run) iter.Seq2[integration.Document, error] {
	if run.FileName == "" {
		destination, err := r.store.Destination(ctx, run.DestinationID)
		if err != nil {
			return failing(err)
		}
		return r.ledgers.documents(ctx, destination, destination.LedgerStart())
	}
	upload, err := r.store.Upload(ctx, run.UploadID)
	if err != nil {
		return failing(err)
	}
	settings, err := r.store.Settings(ctx)
	if err != nil {
		return failing(err)
	}
	return sheet.Ledger(upload.Content, run.Layout, settings.Currency)
}
