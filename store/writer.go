package store

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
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
