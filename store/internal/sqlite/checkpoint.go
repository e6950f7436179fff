package sqlite

import (
	"fmt"
	"os"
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
)

// checkpointer moves SQLite's log into the file. SQLite would do that in a commit, while orders wait.
// Here most of it is copied beside the writer, which is left with only the last few commits.
// Its methods are the writer's to call. A checkpoint that fails loses nothing, and is tried again.
type checkpointer struct {
	writing, copying *Conn
	file             *os.File // SQLite syncs it only after a checkpoint that no commit has outrun

	copied              chan struct{} // nil unless a copy is under way
	lookedAt, nextReset time.Time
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
	case log.pages > maxLogPages && time.Now().After(k.nextReset):
		if !k.emptyLog() {
			k.nextReset = time.Now().Add(readersPause)
		}
	case log.pages > usualLogPages && k.copied == nil:
		k.copied = make(chan struct{})
		go k.copy(k.copied)
	}
}

func (k *checkpointer) copy(done chan<- struct{}) {
	defer close(done)
	for range 2 { // The second round has what was written during the first.
		_, _ = checkpoint(k.copying, "passive")
		_ = k.file.Sync()
	}
}

// catchUp follows a copy, so that the next commit starts the log anew.
func (k *checkpointer) catchUp() {
	k.copied = nil
	_, _ = checkpoint(k.writing, "passive")
}

func (k *checkpointer) awaitCopy() {
	if k.copied != nil {
		<-k.copied
		k.copied = nil
	}
}

// emptyLog waits only a moment for readers, as orders wait meanwhile. It reports whether it succeeded.
func (k *checkpointer) emptyLog() bool {
	k.awaitCopy()
	k.setBusyTimeout(readersWait)
	defer k.setBusyTimeout(busyTimeout)
	log, err := checkpoint(k.writing, "truncate")
	return err == nil && !log.isBusy
}

func (k *checkpointer) setBusyTimeout(timeout time.Duration) {
	_ = k.writing.Exec(fmt.Sprint("pragma busy_timeout = ", timeout.Milliseconds())) // It cannot fail.
}
