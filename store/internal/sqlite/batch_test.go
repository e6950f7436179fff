package sqlite

import (
	"crypto/rand"
	"errors"
	"runtime"
	"testing"

	. "semel/internal/testkit"
)

var errBroken = errors.New("broken")

func TestTheWriterSyncsEveryCommit(t *testing.T) {
	n := setup(t)
	const full = "2"
	OK(t, n.Write(t.Context(), func(tx *Tx) error {
		for pragma, want := range map[string]string{"synchronous": full, "journal_mode": "wal", "foreign_keys": "1"} {
			Equal(t, pragma, Must(One(tx.Conn, Single[string], "pragma "+pragma)), want)
		}
		return nil
	}))
	_, err := Read(t.Context(), n.DB, func(c *Conn) (int64, error) { return c.Change(`delete from notes`) })
	Equal(t, "a reader's write is refused", err != nil, true)
}

func TestAWriteFailsAlone(t *testing.T) {
	n := setup(t)
	var told []string
	telling := func(name string, err error) func(*Tx) error {
		return func(tx *Tx) error {
			tx.AfterCommit(func() { told = append(told, name) })
			return errors.Join(addNote(name)(tx), err)
		}
	}
	panicking := func(tx *Tx) error { panic(addNote("c")(tx)) }
	failed := n.failures(telling("a", nil), telling("b", errBroken), panicking, telling("d", nil))
	Equal(t, "failures", failed, []bool{false, true, true, false})
	Equal(t, "notes", n.names(), []string{"a", "d"})
	Equal(t, "told after the commit", told, []string{"a", "d"})
}

func TestAWriteCannotCarryOnAfterAnError(t *testing.T) {
	n := setup(t)
	OK(t, n.Write(t.Context(), addNote("taken")))
	for name, fail := range map[string]func(*Tx) error{
		"a constraint": addNote("taken"),
		"bad SQL":      func(tx *Tx) error { return tx.Exec(`select nothing from nowhere`) },
		"a bad row": func(tx *Tx) error {
			_, err := One(tx.Conn, Single[int64], `select name from notes`)
			return err
		},
	} {
		var first, next, undo error
		err := n.Write(t.Context(), func(tx *Tx) error {
			OK(t, addNote("before")(tx))
			first = fail(tx)
			next = addNote("after")(tx)
			undo = tx.Undo()
			return nil
		})
		Equal(t, name+" fails", first != nil, true)
		for _, later := range []error{next, undo, err} {
			Equal(t, name+" answers all that follows", errors.Is(later, first), true)
		}
		Equal(t, "notes", n.names(), []string{"taken"})
	}
	OK(t, n.Write(t.Context(), addNote("the next write")))
}

func TestNobodyIsAnsweredBeforeTheBatchIsCommitted(t *testing.T) {
	n := setup(t)
	last := NewGate()
	last.Arm()
	first := n.queueInOneBatch(addNote("a"), passing(last))[0]

	last.AwaitArrival(t)
	select {
	case <-first.done:
		t.Error("the write was answered while its batch was open")
	default:
	}
	Equal(t, "notes before the commit", n.names(), nil)
	last.Open()
	OK(t, n.writer.await(first))
	Equal(t, "notes", n.names(), []string{"a"})
}

// A small server has one core. This test takes the others away, so it cannot run beside other tests.
func TestOnOneCoreCallersShareTheirCommits(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	n := openNotebook(t)
	const callers, writesEach = 32, 20
	commits := 0
	counting := func(tx *Tx) error {
		if tx.isFirst {
			commits++
		}
		return addNote(rand.Text())(tx)
	}
	OK(t, errors.Join(AtOnce(callers, func(int) (err error) {
		for range writesEach {
			err = errors.Join(err, n.Write(t.Context(), counting))
		}
		return err
	})...))
	if most := callers * writesEach / 4; commits > most {
		t.Errorf("%d writes took %d commits, want at most %d", callers*writesEach, commits, most)
	}
}

// SQLite itself rolls a transaction back after some errors, as it does here for "or rollback".
func TestALostTransactionFailsItsWholeBatchAndCommitsNothing(t *testing.T) {
	n := setup(t)
	carryingOn := func(tx *Tx) error {
		return errors.Join(tx.Exec(`insert or rollback into notes (name) values ('a')`), addNote("b")(tx), errBroken)
	}
	jobs := n.queueInOneBatch(addNote("a"), carryingOn, addNote("c"))
	for _, j := range jobs {
		err := n.writer.await(j)
		Equal(t, "it fails, and not with another write's error", err != nil && !errors.Is(err, errBroken), true)
	}
	Equal(t, "notes", n.names(), nil)
	OK(t, n.Write(t.Context(), addNote("d")))
}

func TestTheFirstWriteOfABatchFailsAloneToo(t *testing.T) {
	n := setup(t)
	gate := NewGate()
	gate.Arm()
	first := newJob(func(tx *Tx) error { return errors.Join(addNote("a")(tx), passing(gate)(tx), errBroken) })
	second := newJob(addNote("b"))
	n.writer.queue <- first
	gate.AwaitArrival(t)
	n.writer.queue <- second
	gate.Open()
	Equal(t, "the first fails", errors.Is(n.writer.await(first), errBroken), true)
	OK(t, n.writer.await(second))
	OK(t, n.Write(t.Context(), func(tx *Tx) error { return errors.Join(addNote("c")(tx), tx.Undo(), addNote("d")(tx)) }))
	Equal(t, "notes", n.names(), []string{"b", "d"})
}

func TestALargeWriteBeginsATransactionAndHoldsUpNoEarlierWrite(t *testing.T) {
	n := setup(t)
	working := NewGate()
	working.Arm()
	large := func(tx *Tx) error {
		if err := errors.Join(addNote("b")(tx), tx.ExpectMuch()); err != nil {
			return err
		}
		return passing(working)(tx)
	}
	jobs := n.queueInOneBatch(addNote("a"), large, addNote("c"))
	working.AwaitArrival(t)
	OK(t, n.writer.await(jobs[0]))
	Equal(t, "notes while it works", n.names(), []string{"a"})
	working.Open()
	OK(t, errors.Join(n.writer.await(jobs[1]), n.writer.await(jobs[2])))
	Equal(t, "notes", n.names(), []string{"a", "b", "c"})
}
