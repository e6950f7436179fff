package store

import (
	"context"
	"errors"
	"fmt"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrDiskFull says that the disk takes no writes.
var ErrDiskFull = errors.New("the disk is full or failing")

// leastFreeBytes is room for the log to reach its usual size.
const leastFreeBytes = 16 << 20

// asUnavailable marks the failures that pass.
func asUnavailable(err error) error {
	const primaryCode = 0xff
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() & primaryCode {
		case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
			return fmt.Errorf("%w: %w", ErrDiskFull, err)
		case sqlite3.SQLITE_BUSY: // A command is storing a large import.
			return fmt.Errorf("%w: %w", ErrOverloaded, err)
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
