package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrDiskFull says that the disk takes no writes.
var ErrDiskFull = errors.New("the disk is full or failing")

// LeastFreeBytes is room for the log to reach its usual size.
const LeastFreeBytes = 16 << 20

// asUnavailable marks the errors that end by themselves.
func asUnavailable(err error) error {
	const primaryCode = 0xff
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() & primaryCode {
		case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
			return fmt.Errorf("%w: %w", ErrDiskFull, err)
		case sqlite3.SQLITE_BUSY: // Another process holds the file for long, as an import does.
			return fmt.Errorf("%w: %w", ErrOverloaded, err)
		}
	}
	return err
}

// Ping reports whether the file takes writes. After the disk has refused one,
// an empty write proves nothing, so the probe is run: a statement that needs room.
func (db *DB) Ping(ctx context.Context, probe string) error {
	if FreeBytes(db.syncFile.Name()) < LeastFreeBytes {
		return ErrDiskFull
	}
	if !db.writer.diskRefused.Load() {
		// Even this write has a failed checkpoint tried again.
		return cmp.Or(db.Admit(ctx, func(*Tx) error { return nil }), db.CheckpointFailure())
	}
	err := db.Admit(ctx, func(tx *Tx) error { return tx.Exec(probe) })
	db.writer.diskRefused.Store(err != nil)
	return cmp.Or(err, db.CheckpointFailure())
}
