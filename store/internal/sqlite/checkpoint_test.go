package sqlite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	. "semel/internal/testkit"
)

func TestTheLogStaysBoundedUnderReadersThatOverlap(t *testing.T) {
	n := setup(t)
	ctx, stop := context.WithCancel(t.Context())
	readers := Background(func() []bool {
		return AtOnce(readerCount, func(i int) bool {
			for ctx.Err() == nil {
				_, _ = Read(ctx, n.DB, func(c *Conn) (int64, error) { // It fails only once it is stopped.
					defer time.Sleep(time.Duration(20+i) * time.Millisecond)
					return One(c, Single[int64], `select count(*) from notes`)
				})
			}
			return true
		})
	})
	defer readers()
	defer stop()
	const maxLogBytes = maxLogPages * 4096
	var largest int64
	for range 3 * maxLogBytes >> 20 {
		OK(t, n.Write(ctx, func(tx *Tx) error {
			// A slow machine can keep a reader past the wait, which a real shop would sit out.
			n.writer.checkpoints.nextReset = time.Time{}
			return tx.Exec(`insert or replace into notes values ('x', randomblob(1 << 20))`)
		}))
		largest = max(largest, Must(os.Stat(n.path+"-wal")).Size())
	}
	Equal(t, fmt.Sprint("the log's ", largest, " bytes are within bounds"), largest < maxLogBytes*3/2, true)
}

func TestTheLogIsCopiedBesideTheWriterAndStartsAnew(t *testing.T) {
	n := setup(t)
	var last int64
	Await(t, "the log has started anew", func() bool {
		OK(t, n.Write(t.Context(), func(tx *Tx) error {
			return tx.Exec(`insert or replace into notes values ('x', randomblob(1 << 18))`)
		}))
		before := last
		OK(t, WithFile(t.Context(), n.path, "_busy_timeout=5000", func(c *Conn) error {
			log, err := checkpoint(c, "noop")
			last = log.pages
			return err
		}))
		return last > 0 && last < before
	})
	Equal(t, "it was kept for reuse, not cut off at its bound", Must(os.Stat(n.path+"-wal")).Size() > usualLogPages*4096, true)
}

func TestAFileThatAnotherProcessHoldsIsUnavailableForNow(t *testing.T) {
	n := setup(t)
	OK(t, n.Write(t.Context(), func(tx *Tx) error { return tx.Exec("pragma busy_timeout = 0") }))
	OK(t, WithFile(t.Context(), n.path, writerSettings, func(c *Conn) error {
		OK(t, c.Exec("begin immediate"))
		Equal(t, "it is overloaded", errors.Is(n.Write(t.Context(), addNote("a")), ErrOverloaded), true)
		return c.Exec("rollback")
	}))
	OK(t, n.Write(t.Context(), addNote("b")))
	Equal(t, "notes", n.names(), []string{"b"})
}

func TestACheckpointThatCannotSyncIsLoggedAndFailsThePingUntilOneCan(t *testing.T) {
	n := setup(t)
	var log bytes.Buffer
	pipe, other, err := os.Pipe() // It cannot be synced.
	OK(t, err)
	defer func() { OK(t, errors.Join(pipe.Close(), other.Close())) }()
	syncs := func(file *os.File) {
		OK(t, n.Write(t.Context(), func(tx *Tx) error {
			tx.AfterCommit(func() {
				tx.checkpoints.awaitCopy()
				tx.checkpoints.file = file
				tx.checkpoints.log = slog.New(slog.NewTextHandler(&log, nil))
			})
			return nil
		}))
	}
	syncs(pipe)
	Await(t, "the ping fails", func() bool {
		OK(t, n.Write(t.Context(), func(tx *Tx) error { return tx.Exec(`insert or replace into notes values ('x', randomblob(1 << 20))`) }))
		return errors.Is(n.Ping(t.Context(), ""), ErrDiskFull)
	})
	syncs(n.syncFile)
	Await(t, "the ping succeeds", func() bool { return n.Ping(t.Context(), "") == nil })
	OK(t, n.Write(t.Context(), addNote("after")))
	logged := []int{strings.Count(log.String(), "a checkpoint failed"), strings.Count(log.String(), "succeed again")}
	Equal(t, "what was logged", logged, []int{1, 1})
}
