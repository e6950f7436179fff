package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
)

// Conn is one connection with its compiled statements, used by one goroutine at a time.
//
// Its methods take no context on purpose. The driver answers a cancelled
// context by interrupting the statement, and SQLite then rolls back the whole
// transaction, other callers' writes included.
type Conn struct {
	ctx       context.Context
	prepare   func(context.Context, string) (*sql.Stmt, error)
	release   func() error
	prepared  map[string]*sql.Stmt
	onPrepare func(query string)

	// After an error SQLite may have ended the transaction, and a further statement would then be
	// committed by itself. So the first error of a write is kept, and answers all its later statements.
	inWrite    bool
	firstError error
}

func connect(ctx context.Context, db *sql.DB, onPrepare func(string)) (*Conn, error) {
	raw, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	return &Conn{
		ctx:       context.WithoutCancel(ctx),
		prepare:   raw.PrepareContext,
		release:   raw.Close,
		prepared:  map[string]*sql.Stmt{},
		onPrepare: onPrepare,
	}, nil
}

func (c *Conn) close() error {
	var errs []error
	for _, statement := range c.prepared {
		errs = append(errs, statement.Close())
	}
	return errors.Join(append(errs, c.release())...)
}

// note keeps a write's first error, and returns the error that it is given.
func (c *Conn) note(err error) error {
	if c.inWrite && c.firstError == nil {
		c.firstError = err
	}
	return err
}

// statement compiles a query once. The driver keeps no cache of its own.
func (c *Conn) statement(query string) (*sql.Stmt, error) {
	if c.firstError != nil {
		return nil, c.firstError
	}
	if statement, known := c.prepared[query]; known {
		return statement, nil
	}
	statement, err := c.prepare(c.ctx, query)
	if err != nil {
		return nil, c.note(err)
	}
	c.prepared[query] = statement
	if c.onPrepare != nil {
		c.onPrepare(query)
	}
	return statement, nil
}

func (c *Conn) run(query string, args []any) (sql.Result, error) {
	statement, err := c.statement(query)
	if err != nil {
		return nil, err
	}
	result, err := statement.ExecContext(c.ctx, args...)
	return result, c.note(err)
}

// Exec runs a statement.
func (c *Conn) Exec(query string, args ...any) error {
	_, err := c.run(query, args)
	return err
}

// Change runs a statement and returns how many rows it changed.
func (c *Conn) Change(query string, args ...any) (int64, error) {
	result, err := c.run(query, args)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// Insert runs a statement and returns the new row's number, or 0 if it added none.
func (c *Conn) Insert(query string, args ...any) (int64, error) {
	result, err := c.run(query, args)
	if err != nil {
		return 0, err
	}
	if added, err := result.RowsAffected(); err != nil || added == 0 {
		return 0, err
	}
	return result.LastInsertId()
}

// Columns returns where the columns of a query's row go in a record.
type Columns[T any] func(record *T) []any

// Single is the columns of a query that has only one.
func Single[T any](value *T) []any { return []any{value} }

// Each hands over the rows of a query one by one.
func Each[T any](c *Conn, into Columns[T], take func(T) error, query string, args ...any) error {
	statement, err := c.statement(query)
	if err != nil {
		return err
	}
	rows, err := statement.QueryContext(c.ctx, args...)
	if err != nil {
		return c.note(err)
	}
	defer rows.Close()
	for err == nil && rows.Next() {
		var record T
		if err = c.note(rows.Scan(into(&record)...)); err == nil {
			err = take(record)
		}
	}
	return cmp.Or(err, c.note(rows.Err()))
}

// All returns every row of a query.
func All[T any](c *Conn, into Columns[T], query string, args ...any) ([]T, error) {
	var records []T
	keep := func(record T) error {
		records = append(records, record)
		return nil
	}
	if err := Each(c, into, keep, query, args...); err != nil {
		return nil, err
	}
	return records, nil
}

// Find returns the row of a query that has at most one.
func Find[T any](c *Conn, into Columns[T], query string, args ...any) (record T, found bool, err error) {
	records, err := All(c, into, query, args...)
	if len(records) == 0 {
		return record, false, err
	}
	return records[0], true, err
}

// One returns the row of a query that always has one, such as a count.
func One[T any](c *Conn, into Columns[T], query string, args ...any) (T, error) {
	record, found, err := Find(c, into, query, args...)
	if err == nil && !found {
		err = sql.ErrNoRows
	}
	return record, err
}

// Exists returns a function that reports whether a query finds a row for some text.
func Exists(c *Conn, query string) func(string) (bool, error) {
	return func(text string) (bool, error) {
		_, found, err := Find(c, Single[int64], query, text)
		return found, err
	}
}
