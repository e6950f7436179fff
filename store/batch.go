package store

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"semel/orders"
	"semel/orders/integration"
)

// tx is one write's view of the transaction that it shares with its batch.
type tx struct {
	*conn

	effects

	now   time.Time
	clock *clock
	key   string // the caller's idempotency key, if the write has one
	actor orders.Actor
	alone bool // it has a savepoint
}

// effects are what a write says about itself as it goes.
type effects struct {
	orderID string // if it concerns one order
	eventID string // if it made an event
	counts  integration.Counts

	wakeOutbox     bool // it may have made a delivery due
	wakeReconciler bool
	endedToken     bool
	erased         bool // the log holds what must not be kept
}

func (e *effects) add(other effects) {
	e.counts.Add(other.counts)
	e.wakeOutbox, e.wakeReconciler = e.wakeOutbox || other.wakeOutbox, e.wakeReconciler || other.wakeReconciler
	e.endedToken, e.erased = e.endedToken || other.endedToken, e.erased || other.erased
}

// undo takes back all that this write has done so far. Without a savepoint, its error has the batch run again.
func (tx *tx) undo() error {
	if !tx.alone {
		return errNotAlone
	}
	tx.effects = effects{}
	return tx.exec("rollback to write")
}

// job is one write. Its work may run a second time, after the first was rolled back.
type job struct {
	work func(*tx) error
	err  error
	done chan struct{}
}

// finish commits a batch, and only then answers its callers and wakes the workers.
func (w *writer) finish(first *job) {
	batch := []*job{first}
	sum, err := w.commit(&batch, runTogether)
	if errors.Is(err, errNotAlone) {
		_ = w.conn.exec("rollback") // As below.
		sum, err = w.commit(&batch, runAlone)
	}
	if err != nil {
		// SQLite may have rolled back already, in which case this fails harmlessly.
		_ = w.conn.exec("rollback")
	} else if sum.erased && w.checkpoints.emptyLog() {
		_ = w.conn.exec(`update settings set unwiped = false`) // Or else it is emptied once more.
	}
	if sum.endedToken {
		w.clients.Store(new(sync.Map))
	}
	for _, j := range batch {
		if j.err = asUnavailable(cmp.Or(err, j.err)); errors.Is(j.err, ErrDiskFull) && !w.diskRefused.Swap(true) {
			w.log.Error("the disk refuses writes", "error", j.err)
		}
		close(j.done)
	}
	if sum.wakeOutbox {
		wake(w.outboxWake)
	}
	if sum.wakeReconciler {
		wake(w.reconcilerWake)
	}
}

func wake(worker chan<- struct{}) {
	select {
	case worker <- struct{}{}:
	default:
	}
}

// commit runs a batch, which takes in whatever is queued meanwhile.
func (w *writer) commit(batch *[]*job, run func(*tx, *job) error) (sum effects, err error) {
	if err := w.conn.exec("begin immediate"); err != nil {
		return sum, fmt.Errorf("begin: %w", err)
	}
	if err := checkMemory(w.conn); err != nil {
		return sum, err
	}
	for i := 0; i < len(*batch); i++ {
		tx := &tx{conn: w.conn, now: w.now(), clock: w.clock, actor: orders.Actor{Kind: orders.ByCommand}}
		if err := run(tx, (*batch)[i]); err != nil {
			// Going on would let the next savepoint start, and commit, a transaction of its own.
			return sum, fmt.Errorf("the transaction was lost: %w", err)
		}
		sum.add(tx.effects)
		for len(w.queue) > 0 && len(*batch) < batchLength {
			*batch = append(*batch, <-w.queue)
		}
	}
	if err := addCounts(w.conn, w.now(), sum.counts); err != nil {
		return sum, fmt.Errorf("count: %w", err)
	}
	if err := w.conn.exec("commit"); err != nil {
		return sum, fmt.Errorf("commit: %w", err)
	}
	return sum, nil
}

// errNotAlone has a batch run again, as one of its jobs must be undone.
var errNotAlone = errors.New("the write has no savepoint")

// runTogether spares a job its savepoint, which would copy every page that it touches.
func runTogether(tx *tx, j *job) error {
	if j.err = withoutPanic(tx, j.work); j.err != nil {
		return errNotAlone
	}
	return nil
}

// runAlone runs a job so that its failure spares the rest of the batch. It
// returns an error only if the transaction itself is gone.
func runAlone(tx *tx, j *job) error {
	tx.alone = true
	if err := tx.exec("savepoint write"); err != nil {
		return err
	}
	if j.err = withoutPanic(tx, j.work); j.err != nil {
		if err := tx.undo(); errors.Is(asUnavailable(j.err), ErrDiskFull) && err != nil {
			return j.err
		} else if err != nil {
			// The job's error goes in as text: its neighbours must not take it for their own outcome.
			return fmt.Errorf("%s: %w", j.err.Error(), err)
		}
	}
	return tx.exec("release write")
}

func withoutPanic(tx *tx, work func(*tx) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()
	return work(tx)
}
