package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"semel/orders/check"
)

// conn is one connection with its compiled statements, used by one goroutine at a time.
//
// Its methods take no context on purpose. The driver answers a cancelled
// context by interrupting the statement, and SQLite then rolls back the whole
// transaction, other callers' writes included.
type conn struct {
	raw      *sql.Conn
	ctx      context.Context
	prepared map[string]statement
	settings parsedSettings

	onPrepare func(query string)
	remembers bool // only the writer does
	memory    memory
}

type statement struct {
	*sql.Stmt
	outdatesMemory bool
}

func newConn(ctx context.Context, db *sql.DB) (*conn, error) {
	raw, err := db.Conn(ctx)
	return &conn{raw: raw, ctx: context.WithoutCancel(ctx), prepared: map[string]statement{}}, err
}

func (c *conn) close() error {
	var errs []error
	for _, statement := range c.prepared {
		errs = append(errs, statement.Close())
	}
	return errors.Join(append(errs, c.raw.Close())...)
}

// statement compiles a query once. The driver keeps no cache of its own.
func (c *conn) statement(query string) (s statement, err error) {
	s, known := c.prepared[query]
	if !known {
		if s.Stmt, err = c.raw.PrepareContext(c.ctx, query); err != nil {
			return s, err
		}
		s.outdatesMemory = outdatesMemory.MatchString(query)
		c.prepared[query] = s
		if c.onPrepare != nil {
			c.onPrepare(query)
		}
	}
	if s.outdatesMemory {
		c.memory.drop()
	}
	return s, nil
}

func (c *conn) run(query string, args []any) (sql.Result, error) {
	statement, err := c.statement(query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(c.ctx, args...)
}

func (c *conn) exec(query string, args ...any) error {
	_, err := c.run(query, args)
	return err
}

// change runs a statement and returns how many rows it changed.
func (c *conn) change(query string, args ...any) (int64, error) {
	result, err := c.run(query, args)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// insert runs a statement and returns the new row's number, or 0 if it added none.
func (c *conn) insert(query string, args ...any) (int64, error) {
	result, err := c.run(query, args)
	if err != nil {
		return 0, err
	}
	if added, err := result.RowsAffected(); err != nil || added == 0 {
		return 0, err
	}
	return result.LastInsertId()
}

// columns returns where the columns of a query's row go in a record.
type columns[T any] func(record *T) []any

// single is the columns of a query that has only one.
func single[T any](value *T) []any { return []any{value} }

// each hands over the rows of a query one by one.
func each[T any](c *conn, into columns[T], take func(T) error, query string, args ...any) error {
	statement, err := c.statement(query)
	if err != nil {
		return err
	}
	rows, err := statement.QueryContext(c.ctx, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for err == nil && rows.Next() {
		var record T
		if err = rows.Scan(into(&record)...); err == nil {
			err = take(record)
		}
	}
	return cmp.Or(err, rows.Err())
}

// all returns every row of a query.
func all[T any](c *conn, into columns[T], query string, args ...any) (records []T, _ error) {
	if err := each(c, into, func(record T) error { records = append(records, record); return nil }, query, args...); err != nil {
		return nil, err
	}
	return records, nil
}

// find returns the row of a query that has at most one.
func find[T any](c *conn, into columns[T], query string, args ...any) (record T, found bool, err error) {
	records, err := all(c, into, query, args...)
	if len(records) == 0 {
		return record, false, err
	}
	return records[0], true, err
}

// get is find for a record that should exist. Its kind names it in the refusal.
func get[T any](c *conn, kind string, into columns[T], query string, args ...any) (T, error) {
	record, found, err := find(c, into, query, args...)
	if err == nil && !found {
		err = check.Missing(kind)
	}
	return record, err
}

// read runs queries on one snapshot, beside the writer.
func read[T any](ctx context.Context, s *Store, queries func(*conn) (T, error)) (T, error) {
	return glance(ctx, s, func(c *conn) (value T, err error) {
		if err := c.exec("begin"); err != nil {
			return value, err
		}
		defer func() { err = cmp.Or(err, c.exec("rollback")) }()
		return queries(c)
	})
}

// glance is read for a single query, which is a snapshot by itself.
func glance[T any](ctx context.Context, s *Store, query func(*conn) (T, error)) (none T, _ error) {
	select {
	case c := <-s.readers:
		defer func() { s.readers <- c }()
		return query(c)
	case <-s.writer.stopped:
		return none, ErrClosed
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// exists returns a function that reports whether a query finds a row for some text.
func exists(c *conn, query string) func(string) (bool, error) {
	return func(text string) (bool, error) {
		_, found, err := find(c, single[int64], query, text)
		return found, err
	}
}

// onRecord is the change that runs a statement on one record, which has to exist.
func onRecord(kind, statement, name string) Change[struct{}] {
	return Change[struct{}]{func(tx *tx) (struct{}, error) {
		changed, err := tx.change(statement, name)
		if err == nil && changed == 0 {
			err = check.Missing(kind)
		}
		return struct{}{}, err
	}}
}
