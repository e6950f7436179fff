// Package shopdb holds what every subject of the store builds on: the open file, its clock, a write, and lists.
package shopdb

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"semel/orders/check"
	"semel/store/internal/sqlite"
)

// DB is a shop's open file, as every subject of the store uses it.
type DB struct {
	Engine *sqlite.DB // nil until the file is open
	Folder *Folder
	Clock  *Clock
	Log    *slog.Logger

	// Clients caches the API clients that have called, by their token's hash. Only the server revokes tokens, so it
	// sees every revocation. It then replaces the map, so that a look-up which was under way fills the old one.
	Clients atomic.Pointer[sync.Map]

	OutboxWake     chan struct{}
	ReconcilerWake chan struct{}
	ChannelsWake   chan struct{}
}

// New returns a DB without an engine. The caller sets that once the file is open.
func New(folder *Folder, clock *Clock, log *slog.Logger) *DB {
	db := &DB{
		Folder:         folder,
		Clock:          clock,
		Log:            log,
		OutboxWake:     make(chan struct{}, 1),
		ReconcilerWake: make(chan struct{}, 1),
		ChannelsWake:   make(chan struct{}, 1),
	}
	db.forgetClients()
	return db
}

// Now reads the shop's clock, at the precision with which times are stored.
func (db *DB) Now() time.Time { return db.Clock.now().UTC().Truncate(time.Millisecond) }

func (db *DB) forgetClients() { db.Clients.Store(new(sync.Map)) }

// Read runs queries on one snapshot, beside the writer.
func Read[T any](ctx context.Context, db *DB, queries func(*sqlite.Conn) (T, error)) (T, error) {
	return sqlite.Read(ctx, db.Engine, queries)
}

// ReadOne is [Read] for a single query, which is a snapshot by itself.
func ReadOne[T any](ctx context.Context, db *DB, query func(*sqlite.Conn) (T, error)) (T, error) {
	return sqlite.ReadOne(ctx, db.Engine, query)
}

// Admit runs new work, or refuses it at once if too many writes are waiting.
func (db *DB) Admit(ctx context.Context, work func(*Tx) error) error {
	return db.Engine.Admit(ctx, db.asShopWrite(work))
}

// Write waits for its turn, however long the queue is. It is for work that was admitted earlier, and for workers, which pace themselves.
func (db *DB) Write(ctx context.Context, work func(*Tx) error) error {
	return db.Engine.Write(ctx, db.asShopWrite(work))
}

// SweepBatch keeps one sweep from holding up the orders queued behind it.
const SweepBatch = 500

// InBatches repeats a write until it changes fewer than [SweepBatch] rows.
func (db *DB) InBatches(ctx context.Context, batch func(*Tx) (int64, error)) error {
	for range sqlite.Steps(ctx) {
		var changed int64
		err := db.Write(ctx, func(tx *Tx) (err error) {
			changed, err = batch(tx)
			return err
		})
		if err != nil || changed != SweepBatch {
			return err
		}
	}
	return nil
}

// Get returns a record that should exist. If it does not, the refusal calls it by its kind, such as "order".
func Get[T any](c *sqlite.Conn, kind string, into sqlite.Columns[T], query string, args ...any) (T, error) {
	record, found, err := sqlite.Find(c, into, query, args...)
	if err == nil && !found {
		err = check.Missing(kind)
	}
	return record, err
}
