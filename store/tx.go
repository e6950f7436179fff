package store

import (
	"time"

	"semel/orders"
	"semel/orders/integration"
	"semel/store/internal/sqlite"
)

// tx is one write to the shop.
type tx struct {
	*sqlite.Tx

	effects

	now   time.Time
	clock *clock
	key   string // the caller's idempotency key, if the write has one
	actor orders.Actor
}

// effects are what a write says about itself as it goes.
type effects struct {
	orderID string // if it concerns one order
	eventID string // if it made an event
	counts  integration.Counts

	wakeOutbox     bool // it may have made a delivery due
	wakeReconciler bool
	endedToken     bool
}

// Undo takes back all that the write has done so far, and lets it go on.
func (tx *tx) Undo() error {
	tx.effects = effects{}
	return tx.Tx.Undo()
}

func (db *DB) asShopWrite(work func(*tx) error) func(*sqlite.Tx) error {
	return func(raw *sqlite.Tx) error {
		tx := &tx{Tx: raw, now: db.Now(), clock: db.Clock, actor: orders.Actor{Kind: orders.ByCommand}}
		if err := work(tx); err != nil {
			return err
		}
		tx.AfterCommit(func() { db.announce(tx.effects) })
		return addCounts(tx.Conn, tx.now, tx.counts)
	}
}

func (db *DB) announce(committed effects) {
	if committed.endedToken {
		db.forgetClients()
	}
	if committed.wakeOutbox {
		wake(db.outboxWake)
	}
	if committed.wakeReconciler {
		wake(db.reconcilerWake)
	}
}

func wake(worker chan<- struct{}) {
	select {
	case worker <- struct{}{}:
	default:
	}
}

// addCounts is part of a write, so that counts are exactly as durable as what they count.
func addCounts(c *sqlite.Conn, at time.Time, counts integration.Counts) error {
	if counts == (integration.Counts{}) {
		return nil
	}
	return c.Exec(`
		insert into hourly_counts (hour, orders, takings, retries, duplicates_blocked) values (?, ?, ?, ?, ?)
		on conflict (hour) do update set orders = orders + excluded.orders, takings = takings + excluded.takings,
			retries = retries + excluded.retries, duplicates_blocked = duplicates_blocked + excluded.duplicates_blocked`,
		sqlite.Millis(at.Truncate(time.Hour)), counts.Orders, counts.Takings, counts.Retries, counts.DuplicatesBlocked)
}
