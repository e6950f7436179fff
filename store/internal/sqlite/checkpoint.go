package sqlite

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync/atomic"
	"time"
)

const (
	// usualLogPages are 12 MB, so that one checkpoint stands for many rewrites of the same page.
	usualLogPages = 3000
	// maxLogPages, 64 MB, are reached only if a reader is in the log whenever it could start anew.
	maxLogPages = 16_000
	lookEvery   = 20 * time.Millisecond
	// A reader that outlasts the wait is a backup or a check, which is given some time.
	readersWait  = 100 * time.Millisecond
	readersPause = 5 * time.Second
	// failurePause keeps a failing disk from being asked at every commit.
	failurePause = time.Second
)

// checkpointer moves SQLite's log into the file. SQLite would do that in a commit, while orders wait.
// Here most of it is copied beside the writer, which is left with only the last few commits.
// Its methods are the writer's to call. After a checkpoint has failed, the log keeps all that was committed, and grows until one succeeds.
type checkpointer struct {
	writing, copying *Conn
	file             *os.File // SQLite syncs it only after a checkpoint that no commit has outrun

	log *slog.Logger

	copied                         chan error // nil unless a copy is under way
	lookedAt, nextReset, nextRetry time.Time

	failure atomic.Pointer[error] // of the last checkpoint; nil if it succeeded
}

type logState struct {
	isBusy        bool
	pages, copied int64
}

func checkpoint(c *Conn, mode string) (logState, error) {
	columns := func(l *logState) []any { return []any{&l.isBusy, &l.pages, &l.copied} }
	return One(c, columns, `pragma wal_checkpoint(`+mode+`)`)
}

func (k *checkpointer) afterCommit() {
	if time.Since(k.lookedAt) < lookEvery {
		return
	}
	k.lookedAt = time.Now()
	switch log, _ := checkpoint(k.writing, "noop"); {
	case k.lookedAt.Before(k.nextRetry):
	case log.pages > maxLogPages && k.lookedAt.After(k.nextReset):
		if !k.emptyLog() {
			k.nextReset = time.Now().Add(readersPause)
		}
	case (log.pages > usualLogPages || k.failure.Load() != nil) && k.copied == nil:
		k.copied = make(chan error, 1)
		go func(copied chan<- error) { copied <- k.copy() }(k.copied)
	}
}

func (k *checkpointer) copy() error {
	for range 2 { // The second round has what was written during the first.
		if _, err := checkpoint(k.copying, "passive"); err != nil {
			return err
		}
		if err := k.file.Sync(); err != nil {
			return err
		}
	}
	return nil
}

// catchUp follows a copy, so that the next commit starts the log anew.
func (k *checkpointer) catchUp(copyErr error) {
	k.copied = nil
	if copyErr == nil {
		_, copyErr = checkpoint(k.writing, "passive")
	}
	k.note(copyErr)
}

func (k *checkpointer) awaitCopy() {
	if k.copied != nil {
		k.catchUp(<-k.copied)
	}
}

// note keeps how a checkpoint has ended, and logs only a change in that.
func (k *checkpointer) note(err error) {
	if errors.Is(asUnavailable(err), ErrOverloaded) {
		return // Another process was in the way, which says nothing of the disk.
	}
	if err == nil {
		if k.failure.Swap(nil) != nil {
			k.log.Info("checkpoints succeed again")
		}
		return
	}
	k.nextRetry = time.Now().Add(failurePause)
	if k.failure.Swap(&err) == nil {
		k.log.Error("a checkpoint failed; the log grows until one succeeds", "error", err)
	}
}

// CheckpointFailure returns why the log could not be moved into the file, or nil.
func (db *DB) CheckpointFailure() error {
	if failure := db.writer.checkpoints.failure.Load(); failure != nil {
		return fmt.Errorf("%w: %w", ErrDiskFull, *failure)
	}
	return nil
}

// emptyLog waits only a moment for readers, as orders wait meanwhile. It reports whether it succeeded.
func (k *checkpointer) emptyLog() bool {
	k.awaitCopy()
	k.setBusyTimeout(readersWait)
	defer k.setBusyTimeout(busyTimeout)
	log, err := checkpoint(k.writing, "truncate")
	if !log.isBusy {
		k.note(err)
	}
	return err == nil && !log.isBusy
}

func (k *checkpointer) setBusyTimeout(timeout time.Duration) {
	_ = k.writing.Exec(fmt.Sprint("pragma busy_timeout = ", timeout.Milliseconds())) // It cannot fail.
}
