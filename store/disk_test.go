package store

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders"
)

func TestTheLogStaysBoundedUnderReadersThatOverlap(t *testing.T) {
	s := setup(t)
	ctx, stop := context.WithCancel(t.Context())
	readers := Background(func() []bool {
		return AtOnce(readerCount, func(i int) bool {
			for ctx.Err() == nil {
				_, _ = read(ctx, s.Store, func(c *conn) (orders.Settings, error) { // It fails only once it is stopped.
					defer time.Sleep(time.Duration(20+i) * time.Millisecond)
					return getSettings(c)
				})
			}
			return true
		})
	})
	defer readers()
	defer stop()
	// A slow machine can keep a reader past the wait, which a real shop would sit out.
	const maxLogBytes = maxLogPages * 4096
	var largest int64
	for range 3 * maxLogBytes >> 20 {
		OK(t, s.write(ctx, func(tx *tx) error {
			s.writer.checkpoints.nextReset = time.Time{}
			return tx.exec(`insert or replace into uploads values ('x', '', 0, randomblob(1 << 20))`)
		}))
		largest = max(largest, Must(os.Stat(s.file()+"-wal")).Size())
	}
	Equal(t, fmt.Sprint("the log's ", largest, " bytes are within bounds"), largest < maxLogBytes*3/2, true)
}

func TestTheLogIsCopiedBesideTheWriterAndStartsAnew(t *testing.T) {
	s := setup(t)
	var last int64
	Await(t, "the log has started anew", func() bool {
		OK(t, s.write(t.Context(), func(tx *tx) error {
			return tx.exec(`insert or replace into uploads values ('x', '', 0, randomblob(1 << 18))`)
		}))
		before := last
		OK(t, withFile(t.Context(), s.file(), checkerSettings, func(c *conn) error {
			log, err := checkpoint(c, "noop")
			last = log.pages
			return err
		}))
		return last > 0 && last < before
	})
	Equal(t, "it was kept for reuse, not cut off at its bound", Must(os.Stat(s.file()+"-wal")).Size() > usualLogPages*4096, true)
}

func TestAFileThatACommandHoldsIsUnavailableForNow(t *testing.T) {
	s := setup(t)
	OK(t, s.write(t.Context(), func(tx *tx) error { return tx.exec("pragma busy_timeout = 0") }))
	OK(t, withFile(t.Context(), s.file(), writerSettings, func(c *conn) error {
		OK(t, c.exec("begin immediate"))
		wantError(t, s.buy(key("k")).err, ErrOverloaded)
		return c.exec("rollback")
	}))
	OK(t, s.buy(key("k")).err)
	s.books.WantOrders(1)
}
