package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"semel/orders"
)

const (
	// queueLength bounds memory and waiting: a full queue is well under a second's work.
	queueLength = 1024
	// batchLength bounds how long the first write of a batch waits for the last. Longer
	// batches have all callers wait and then all run at once, while the writer stands idle.
	batchLength = 48
	// A command leaves the file alone for as long as it has held it, up to this. SQLite has no queue:
	// a server that waits for the lock only looks again now and then.
	longestCourtesy = 25 * time.Millisecond
)

// The reasons why a write was not started.
var (
	ErrOverloaded = errors.New("too many writes are waiting")
	ErrClosed     = errors.New("the shop is closed")
)

// IsUnavailable reports whether work was turned away or given up, rather than went wrong.
func IsUnavailable(err error) bool {
	return errors.Is(err, ErrOverloaded) || errors.Is(err, ErrClosed) || errors.Is(err, ErrDiskFull) || errors.Is(err, context.Canceled)
}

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
	counts  orders.Counts

	wakeOutbox     bool // it may have made a delivery due
	wakeReconciler bool
	endedToken     bool
	erased         bool // the log holds what must not be kept
}

// undo takes back all that this write has done so far.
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

// writer owns the only writing connection. It commits whatever has
// queued up as one batch, so that many writes share one sync.
type writer struct {
	conn     *conn
	now      func() time.Time
	clock    *clock
	log      *slog.Logger
	isGuest  bool // it is a command's, beside a server that may be waiting
	queue    chan *job
	stopping chan struct{}
	stopped  chan struct{}

	checkpoints checkpointer
	diskRefused atomic.Bool

	// clients holds those that have called, by their token's hash. No command ends a token, so this writer sees every end.
	// It then replaces the map, so that a look-up which was under way fills the old one.
	clients atomic.Pointer[sync.Map]

	outboxWake     chan struct{}
	reconcilerWake chan struct{}
}

func (s *Store) startWriter(c, copying *conn) *writer {
	c.remembers = true
	w := &writer{
		conn: c, now: s.Now, clock: s.clock, log: s.options.Log, isGuest: !s.options.Serving, checkpoints: checkpointer{writing: c, copying: copying, file: s.syncFile},
		queue:    make(chan *job, queueLength),
		stopping: make(chan struct{}), stopped: make(chan struct{}),
		outboxWake: make(chan struct{}, 1), reconcilerWake: make(chan struct{}, 1),
	}
	w.clients.Store(new(sync.Map))
	go w.run()
	return w
}

func (w *writer) stop() error {
	close(w.stopping)
	<-w.stopped
	w.checkpoints.awaitCopy()
	return errors.Join(w.checkpoints.copying.close(), w.conn.close())
}

func (w *writer) run() {
	defer close(w.stopped)
	for {
		select {
		case first := <-w.queue:
			began := time.Now()
			w.finish(first)
			if w.checkpoints.afterCommit(); w.isGuest {
				time.Sleep(min(time.Since(began), longestCourtesy))
			}
		case <-w.checkpoints.copied:
			w.checkpoints.catchUp()
		case <-w.stopping:
			if len(w.queue) == 0 {
				return
			}
		}
	}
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
	} else if sum.erased {
		w.checkpoints.emptyLog() // If a reader is in the way, later writes overwrite it.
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
		sum.counts.Add(tx.counts)
		sum.endedToken = sum.endedToken || tx.endedToken
		sum.erased = sum.erased || tx.erased
		sum.wakeOutbox = sum.wakeOutbox || tx.wakeOutbox
		sum.wakeReconciler = sum.wakeReconciler || tx.wakeReconciler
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

// await returns a queued job's outcome. It heeds no context: the job runs
// whether or not anyone waits, and its caller has to know how it went.
func (w *writer) await(j *job) error {
	select {
	case <-j.done:
	case <-w.stopped:
	}
	select {
	case <-j.done:
		return j.err
	default:
		return ErrClosed
	}
}

// admit runs new work, or refuses it at once if the queue is full.
func (s *Store) admit(ctx context.Context, work func(*tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	j := &job{work: work, done: make(chan struct{})}
	select {
	case s.writer.queue <- j:
		return s.writer.await(j)
	default:
		return ErrOverloaded
	}
}

// write runs work that was admitted earlier, or that the workers ration
// themselves. It waits for room, so that overload sheds only what has not begun.
func (s *Store) write(ctx context.Context, work func(*tx) error) error {
	j := &job{work: work, done: make(chan struct{})}
	select {
	case s.writer.queue <- j:
		return s.writer.await(j)
	case <-s.writer.stopped:
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}
