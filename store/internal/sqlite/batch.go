package sqlite

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
)

// Tx is one write's view of the transaction that it shares with its batch.
// It has a savepoint of its own, so that it can fail alone.
type Tx struct {
	*Conn

	checkpoints *checkpointer
	afterCommit []func()
}

// AfterCommit has a function run once the write is durable, before its caller is answered. It must not write.
func (tx *Tx) AfterCommit(run func()) { tx.afterCommit = append(tx.afterCommit, run) }

// WipeLog has the log emptied after the commit, as it holds old copies of what was deleted.
// A reader can prevent that. Only if none does, a statement is run before any other write.
func (tx *Tx) WipeLog(onceWiped string) {
	tx.AfterCommit(func() {
		if tx.checkpoints.emptyLog() {
			_ = tx.Exec(onceWiped) // If it fails, the caller takes the log for unwiped, and asks again.
		}
	})
}

// Undo takes back all that the write has done so far, and lets it go on.
func (tx *Tx) Undo() error {
	tx.afterCommit = nil
	return tx.Exec("rollback to write")
}

// runBatch commits a job with whatever queues up meanwhile, and only then answers their callers.
func (w *writer) runBatch(first *job) {
	batch := []*job{first}
	afterCommit, err := w.commit(&batch)
	if err != nil {
		// SQLite may have rolled back already, in which case this fails harmlessly.
		_ = w.conn.Exec("rollback")
	}
	for _, run := range afterCommit {
		run()
	}
	for _, j := range batch {
		j.err = asUnavailable(cmp.Or(err, j.err))
		if errors.Is(j.err, ErrDiskFull) && !w.diskRefused.Swap(true) {
			w.log.Error("the disk refuses writes", "error", j.err)
		}
		close(j.done)
	}
}

func (w *writer) commit(batch *[]*job) (afterCommit []func(), _ error) {
	if err := w.conn.Exec("begin immediate"); err != nil {
		return nil, fmt.Errorf("begin: %w", err)
	}
	for i := 0; i < len(*batch); i++ {
		tx := &Tx{Conn: w.conn, checkpoints: w.checkpoints}
		if err := (*batch)[i].run(tx); err != nil {
			// Going on would let the next savepoint start, and commit, a transaction of its own.
			return nil, fmt.Errorf("the transaction was lost: %w", err)
		}
		afterCommit = append(afterCommit, tx.afterCommit...)
		for len(w.queue) > 0 && len(*batch) < batchLength {
			*batch = append(*batch, <-w.queue)
		}
	}
	if err := w.conn.Exec("commit"); err != nil {
		return nil, fmt.Errorf("commit: %w", err)
	}
	return afterCommit, nil
}

// run keeps the job's own error in the job. It returns one only if the transaction itself is gone.
func (j *job) run(tx *Tx) error {
	if err := tx.Exec("savepoint write"); err != nil {
		return err
	}
	j.err = tx.attempt(j.work)
	if j.err == nil {
		return tx.Exec("release write")
	}
	err := tx.Undo()
	switch {
	case err == nil:
		return tx.Exec("release write")
	case errors.Is(asUnavailable(j.err), ErrDiskFull):
		return j.err
	default:
		// The job's error goes in as text: its neighbours must not take it for their own.
		return fmt.Errorf("%s: %w", j.err.Error(), err)
	}
}

// attempt fails a write in which any statement has failed, whatever its work has made of that error.
func (tx *Tx) attempt(work func(*Tx) error) (err error) {
	tx.inWrite = true
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
		if tx.firstError != nil && !errors.Is(err, tx.firstError) {
			err = tx.firstError
		}
		tx.inWrite = false
		tx.firstError = nil
	}()
	return work(tx)
}
