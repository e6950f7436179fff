package store

import (
	"errors"
	"testing"

	. "semel/internal/testkit"
	"semel/orders/check"
)

// occupyWriter keeps the writer busy, so that the writes which follow queue up for one batch.
func (s *shop) occupyWriter() (release func()) {
	gate := NewGate()
	gate.Arm()
	go s.write(s.t.Context(), func(*tx) error { gate.Pass(); return nil }) //nolint:errcheck // It shares the fate of the writes that join its batch.
	gate.AwaitArrival(s.t)
	return gate.Open
}

// inOneBatch runs writes in order within one transaction, and returns how each went.
func (s *shop) inOneBatch(writes ...func(*tx) error) (errs []error) {
	release := s.occupyWriter()
	var jobs []*job
	for _, work := range writes {
		jobs = append(jobs, &job{work: work, done: make(chan struct{})})
		s.writer.queue <- jobs[len(jobs)-1]
	}
	release()
	for _, j := range jobs {
		errs = append(errs, s.writer.await(j))
	}
	return errs
}

func sellMug(tx *tx) error {
	_, err := placeOrder(tx, Draft("MUG", 1))
	return err
}

func failed(errs []error) (flags []bool) {
	for _, err := range errs {
		flags = append(flags, err != nil)
	}
	return flags
}

func TestTheWriterSyncsEveryCommit(t *testing.T) {
	s := setup(t)
	const full = "2"
	OK(t, s.write(t.Context(), func(tx *tx) error {
		for pragma, want := range map[string]string{"synchronous": full, "journal_mode": "wal", "foreign_keys": "1"} {
			Equal(t, pragma, Must(all(tx.conn, single[string], "pragma "+pragma)), []string{want})
		}
		return nil
	}))
	_, err := read(t.Context(), s.Store, func(c *conn) (int64, error) { return c.change(`delete from keys`) })
	Equal(t, "a reader's write is refused", err != nil, true)
}

func TestAWriteFailsAloneAndLeavesNoGap(t *testing.T) {
	s := setup(t)
	errs := s.inOneBatch(
		sellMug,
		func(tx *tx) error { return errors.Join(sellMug(tx), errors.New("broken")) },
		func(tx *tx) error { panic(sellMug(tx)) },
		sellMug,
	)
	Equal(t, "failures", failed(errs), []bool{false, true, true, false})
	Equal(t, "order numbers", s.books.Column(`select number from orders order by number`), []string{"1", "2"})
	Equal(t, "stock", s.books.Stock("MUG"), 8)
}

func TestNobodyIsAnsweredBeforeTheBatchIsCommitted(t *testing.T) {
	s := setup(t)
	release := s.occupyWriter()
	sale := &job{work: sellMug, done: make(chan struct{})}
	last := NewGate()
	last.Arm()
	s.writer.queue <- sale
	s.writer.queue <- &job{work: func(*tx) error { last.Pass(); return nil }, done: make(chan struct{})}
	release()

	last.AwaitArrival(t)
	select {
	case <-sale.done:
		t.Error("the sale was answered while its batch was open")
	default:
	}
	s.books.WantOrders(0)
	last.Open()
	OK(t, s.writer.await(sale))
	s.books.WantOrders(1)
}

// SQLite itself rolls a transaction back after some I/O errors.
func TestALostTransactionFailsItsWholeBatch(t *testing.T) {
	s := setup(t)
	errs := s.inOneBatch(sellMug, func(tx *tx) error { return errors.Join(tx.exec("rollback"), check.Missing("disk")) }, sellMug)
	Equal(t, "failures", failed(errs), []bool{true, true, true})
	Equal(t, "a neighbour takes the error for its own refusal", check.IsMissing(errs[0]), false)
	s.books.WantOrders(0)

	OK(t, s.buy(key("k")).err)
	s.books.WantOrders(1)
}

func TestAFullQueueShedsNewWorkButNotWorkThatHasBegun(t *testing.T) {
	s := setup(t)
	finish := s.stall(key("begun"))
	release := s.occupyWriter()
	for range queueLength {
		s.writer.queue <- &job{work: func(*tx) error { return nil }, done: make(chan struct{})}
	}
	wantError(t, s.buy(key("new")).err, ErrOverloaded)
	wantError(t, s.Ping(t.Context()), ErrOverloaded)
	begun := Background(finish)
	release()

	OK(t, begun().err)
	Equal(t, "the key that was shed", s.stateOf(key("new")), "none")
	s.books.WantOrders(1)
}
