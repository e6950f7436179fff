package store

import (
	"context"
	"time"

	"semel/orders"
)

const (
	// sweepInterval can be long: a key counts as expired from its time on, swept or not.
	sweepInterval = time.Minute
	// sweepBatch keeps one sweep from holding up the orders queued behind it.
	sweepBatch = 500
)

type keyRow struct {
	orders.KeyRecord

	fingerprint []byte
	answer      Answer
	held        bool // under a lease that has not run out
}

// getKey reads a key as of now. A key does not expire under a holder whose lease still runs.
func getKey(c *conn, scope, key string, now time.Time) (keyRow, error) {
	row, err := get(c, "key", func(k *keyRow) []any {
		return []any{
			&k.Key, &k.State, &k.OrderID, timeColumn{&k.CreatedAt}, timeColumn{&k.ExpiresAt},
			&k.fingerprint, &k.answer.Status, &k.answer.Body, &k.held,
		}
	}, `
		select key, state, coalesce(order_id, ''), created_at, expires_at,
			fingerprint, coalesce(status, 0), answer, coalesce(lease_until, 0) > ?
		from keys where scope = ? and key = ?`, millis(now), scope, key)
	if !row.held && !row.ExpiresAt.After(now) {
		row.State = orders.KeyExpired
	}
	return row, err
}

// claimKey is one statement, so the database picks the winner. It takes a key
// that is new, expired, or left by a holder of the same request.
func claimKey(tx *tx, key Key, holder string, options Options) error {
	return fencedUnlessChanged(tx.change(`
		insert into keys (scope, key, fingerprint, state, holder, lease_until, created_at, expires_at)
		values (?, ?, ?, 'in_progress', ?, ?, ?, ?)
		on conflict (scope, key) do update set
			fingerprint = excluded.fingerprint, state = excluded.state, holder = excluded.holder,
			lease_until = excluded.lease_until, created_at = excluded.created_at, expires_at = excluded.expires_at,
			status = null, answer = null, order_id = null
		where coalesce(lease_until, 0) <= excluded.created_at
			and (expires_at <= excluded.created_at or (state = 'in_progress' and fingerprint = excluded.fingerprint))`,
		key.Scope, key.Value, key.Fingerprint, holder,
		millis(tx.now.Add(options.KeyLease)), millis(tx.now), millis(tx.now.Add(options.KeyTTL))))
}

// finishKey is the fence: if the key has another holder, it fails, and takes the write's effect with it.
func finishKey(tx *tx, key Key, holder string, result outcome) error {
	return fencedUnlessChanged(tx.change(`
		update keys set state = ?, status = ?, answer = ?, order_id = ?, holder = null, lease_until = null
		where scope = ? and key = ? and holder = ?`,
		string(result.state), result.answer.Status, result.answer.Body, nullIfEmpty(result.orderID),
		key.Scope, key.Value, holder))
}

func fencedUnlessChanged(rows int64, err error) error {
	if err == nil && rows == 0 {
		return errFenced
	}
	return err
}

func releaseKey(tx *tx, key Key, holder string) error {
	return tx.exec(`delete from keys where scope = ? and key = ? and holder = ?`, key.Scope, key.Value, holder)
}

func endLeases(tx *tx) error {
	return tx.exec(`update keys set lease_until = 0 where lease_until > 0`)
}

// KeyRecord returns the record of one of a scope's keys.
func (s *Store) KeyRecord(ctx context.Context, scope, key string) (orders.KeyRecord, error) {
	row, err := read(ctx, s, func(c *conn) (keyRow, error) { return getKey(c, scope, key, s.Now()) })
	return row.KeyRecord, err
}

// FreeKey forgets a refusal, so that its key can be used again.
func FreeKey(scope, key string) Change[orders.KeyRecord] {
	return Change[orders.KeyRecord]{func(tx *tx) (orders.KeyRecord, error) {
		row, err := getKey(tx.conn, scope, key, tx.now)
		if err != nil {
			return orders.KeyRecord{}, err
		}
		if err := row.CheckFreeable(); err != nil {
			return orders.KeyRecord{}, err
		}
		return row.KeyRecord, tx.exec(`delete from keys where scope = ? and key = ?`, scope, key)
	}}
}

// RunSweeper deletes expired keys until the context ends.
func (s *Store) RunSweeper(ctx context.Context) {
	for {
		if err := s.sweepKeys(ctx); err != nil && ctx.Err() == nil {
			s.options.Log.ErrorContext(ctx, "expired keys were not swept", "error", err)
		}
		select {
		case <-time.After(sweepInterval):
		case <-ctx.Done():
			return
		}
	}
}

func (s *Store) sweepKeys(ctx context.Context) error {
	for swept := int64(sweepBatch); swept == sweepBatch && ctx.Err() == nil; {
		err := s.write(ctx, func(tx *tx) (err error) {
			swept, err = tx.change(`
				delete from keys where id in (
					select id from keys where expires_at <= ?1 and coalesce(lease_until, 0) <= ?1 limit ?2)`,
				millis(tx.now), sweepBatch)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
