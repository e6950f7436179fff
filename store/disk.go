package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrDiskFull says that the disk takes no writes.
var ErrDiskFull = errors.New("the disk is full or failing")

const (
	// leastFreeBytes is room for the log to reach its usual size.
	leastFreeBytes = 16 << 20

	// maxLogBytes is well above where the log starts anew by itself, which it does only if no reader is in it just then.
	maxLogBytes = 64 << 20
	// A reader that outlasts the wait is a backup or a check, which is given some time.
	readersWait  = 100 * time.Millisecond
	readersPause = 5 * time.Second
)

func asDiskError(err error) error {
	const primaryCode = 0xff
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		if code := failure.Code() & primaryCode; code == sqlite3.SQLITE_FULL || code == sqlite3.SQLITE_IOERR {
			return fmt.Errorf("%w: %w", ErrDiskFull, err)
		}
	}
	return err
}

// Ping reports whether the shop can take orders. After the disk has refused a write, only one of an order's size shows that.
func (s *Store) Ping(ctx context.Context) error {
	if freeBytes(s.folder) < leastFreeBytes {
		return ErrDiskFull
	}
	if !s.writer.diskRefused.Load() {
		return s.admit(ctx, func(*tx) error { return nil })
	}
	err := s.admit(ctx, func(tx *tx) error {
		return tx.exec(`insert or replace into uploads (id, name, created_at, content) values ('probe', '', 0, randomblob(256 << 10))`)
	})
	s.writer.diskRefused.Store(err != nil)
	return err
}

// boundLog makes the log start anew, for which readers that overlap without end would leave no moment.
func (w *writer) boundLog() {
	if info, err := os.Stat(w.logFile); err != nil || info.Size() <= maxLogBytes || time.Now().Before(w.nextLogReset) {
		return
	}
	if !w.emptyLog() {
		w.nextLogReset = time.Now().Add(readersPause)
	}
}

// emptyLog waits only a moment for readers, as orders wait meanwhile. It reports whether it succeeded.
func (w *writer) emptyLog() bool {
	wait := func(d time.Duration) { _ = w.conn.exec(fmt.Sprint("pragma busy_timeout = ", d.Milliseconds())) } // It cannot fail.
	wait(readersWait)
	defer wait(busyTimeout)
	isBusy, err := get(w.conn, "log", func(busy *bool) []any { return []any{busy, new(int64), new(int64)} }, `pragma wal_checkpoint(truncate)`)
	return err == nil && !isBusy
}
