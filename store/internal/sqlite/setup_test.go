package sqlite

import (
	"log/slog"
	"path/filepath"
	"testing"

	. "semel/internal/testkit"
)

// notebook is a file with one table of notes.
type notebook struct {
	*DB

	t    *testing.T
	path string
}

func setup(t *testing.T) notebook {
	t.Helper()
	t.Parallel()
	return openNotebook(t)
}

func openNotebook(t *testing.T) notebook {
	t.Helper()
	path := filepath.Join(t.TempDir(), "notes.db")
	schema := Schema{
		Migrations: []Migration{func(c *Conn) error { return c.Exec(`create table notes (name text primary key, content blob)`) }},
	}
	db := Must(Open(t.Context(), path, Options{Schema: schema, Log: slog.New(slog.DiscardHandler)}))
	t.Cleanup(func() { OK(t, db.Close()) })
	return notebook{db, t, path}
}

func addNote(name string) func(*Tx) error {
	return func(tx *Tx) error { return tx.Exec(`insert into notes (name) values (?)`, name) }
}

func (n notebook) names() []string {
	return Must(Read(n.t.Context(), n.DB, func(c *Conn) ([]string, error) {
		return All(c, Single[string], `select name from notes order by name`)
	}))
}

// queueInOneBatch queues writes behind one that waits, and then lets them all run in its transaction.
func (n notebook) queueInOneBatch(writes ...func(*Tx) error) (jobs []*job) {
	gate := NewGate()
	gate.Arm()
	n.writer.queue <- newJob(passing(gate))
	gate.AwaitArrival(n.t)
	defer gate.Open()
	for _, work := range writes {
		j := newJob(work)
		n.writer.queue <- j
		jobs = append(jobs, j)
	}
	return jobs
}

func passing(gate *Gate) func(*Tx) error {
	return func(*Tx) error {
		gate.Pass()
		return nil
	}
}

// failures runs writes in one batch, and says which have failed.
func (n notebook) failures(writes ...func(*Tx) error) (failed []bool) {
	for _, j := range n.queueInOneBatch(writes...) {
		failed = append(failed, n.writer.await(j) != nil)
	}
	return failed
}
