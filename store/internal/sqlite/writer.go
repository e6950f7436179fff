package sqlite

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// queueLength bounds memory and waiting: a full queue is well under a second's work.
	queueLength = 1024
	// batchLength bounds how long the first write of a batch waits for the last. Longer
	// batches have all callers wait and then all run at once, while the writer stands idle.
	batchLength = 48
)

// The reasons why a write was not started.
var (
	ErrOverloaded = errors.New("too many writes are waiting")
	ErrClosed     = errors.New("the shop is closed")
)

// writer owns the only writing connection. It commits whatever has
// queued up as one batch, so that many writes share one sync.
type writer struct {
	conn     *Conn
	log      *slog.Logger
	yields   bool
	queue    chan *job
	stopping chan struct{}
	stopped  chan struct{}

	checkpoints *checkpointer
	diskRefused atomic.Bool
}

// job is one write.
type job struct {
	work func(*Tx) error
	err  error
	done chan struct{}
}

func newJob(work func(*Tx) error) *job { return &job{work: work, done: make(chan struct{})} }

func startWriter(checkpoints *checkpointer, options Options) *writer {
	w := &writer{
		conn:        checkpoints.writing,
		log:         options.Log,
		yields:      options.Yields,
		queue:       make(chan *job, queueLength),
		stopping:    make(chan struct{}),
		stopped:     make(chan struct{}),
		checkpoints: checkpoints,
	}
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
			for jobs := []*job{first}; len(jobs) > 0; {
				began := time.Now()
				jobs = w.runBatch(jobs)
				// On one core, the writer and its last caller would hand the core back and forth, and all others starve.
				runtime.Gosched()
				w.checkpoints.afterCommit()
				if w.yields {
					yield(began)
				}
			}
		case err := <-w.checkpoints.copied:
			w.checkpoints.catchUp(err)
		case <-w.stopping:
			if len(w.queue) == 0 {
				return
			}
		}
	}
}

// await returns a queued job's error. It heeds no context: the job runs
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

// Admit runs new work, or refuses it at once if the queue is full.
func (db *DB) Admit(ctx context.Context, work func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	j := newJob(work)
	select {
	case db.writer.queue <- j:
		return db.writer.await(j)
	default:
		return ErrOverloaded
	}
}

// Write runs work that was admitted earlier, or that the workers ration
// themselves. It waits for room, so that overload sheds only what has not begun.
func (db *DB) Write(ctx context.Context, work func(*Tx) error) error {
	j := newJob(work)
	select {
	case db.writer.queue <- j:
		return db.writer.await(j)
	case <-db.writer.stopped:
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Queued returns how many writes wait for the writer, and how many may.
func (db *DB) Queued() (waiting, most int) { return len(db.writer.queue), queueLength }
