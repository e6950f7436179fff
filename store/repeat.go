package store

import (
	"context"
	"sync"
	"time"

	"semel/orders/integration"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

const (
	// maxRepeatsListed is how many of one key's repeats are kept. All are counted.
	maxRepeatsListed = 100
	// maxRepeatsBuffered bounds memory and the length of a flush. Beyond it, a key that is not buffered yet goes unlisted.
	maxRepeatsBuffered = 5000
)

// repeatBuffer holds repeats until the next flush, so that a replay stays a
// read. A kill loses a few seconds of them, and nothing else.
type repeatBuffer struct {
	// flushing keeps a reader from seeing a repeat both here and in the file, or in neither.
	flushing sync.RWMutex

	mutex   sync.Mutex
	pending pendingRepeats
}

type keyName struct{ scope, key string }

type repeatList struct {
	listed []integration.Repeat
	count  int64
}

type pendingRepeats struct {
	counts integration.Counts
	byKey  map[keyName]repeatList
	listed int
}

// add notes a repeat. A first request that its own retry has overtaken also ends as a repeat: it counts as blocked, but not as a retry.
func (b *repeatBuffer) add(key Key, repeat integration.Repeat, wasFirst bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	p, name, counts := &b.pending, keyName{key.Scope, key.Value}, repeat.Counts()
	if wasFirst {
		p.counts.DuplicatesBlocked += counts.DuplicatesBlocked
		return
	}
	p.counts.Add(counts)
	list, known := p.byKey[name]
	room := p.listed < maxRepeatsBuffered
	if !known && !room {
		return
	}
	list.count++
	if room && len(list.listed) < maxRepeatsListed {
		list.listed = append(list.listed, repeat)
		p.listed++
	}
	if p.byKey == nil {
		p.byKey = map[keyName]repeatList{}
	}
	p.byKey[name] = list
}

func (b *repeatBuffer) counts() integration.Counts {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.pending.counts
}

func (b *repeatBuffer) of(name keyName) repeatList {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.pending.byKey[name]
}

// readWithRepeats is [shopdb.Read] for queries that add the buffered repeats to the stored ones.
func readWithRepeats[T any](ctx context.Context, s *Store, queries func(*sqlite.Conn) (T, error)) (T, error) {
	s.repeats.flushing.RLock()
	defer s.repeats.flushing.RUnlock()
	return shopdb.Read(ctx, s.db, queries)
}

// flushRepeats stores the buffer in one write. If that fails, the counts wait for the next.
func (s *Store) flushRepeats(ctx context.Context) error {
	b := &s.repeats
	b.flushing.Lock()
	defer b.flushing.Unlock()
	b.mutex.Lock()
	taken := b.pending
	b.pending = pendingRepeats{}
	b.mutex.Unlock()
	if taken.counts == (integration.Counts{}) {
		return nil
	}

	err := s.db.Write(ctx, func(tx *shopdb.Tx) error {
		tx.Counts = taken.counts
		for name, list := range taken.byKey {
			if err := saveRepeats(tx, name, list); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.pending.counts.Add(taken.counts)
	}
	return err
}

func saveRepeats(tx *shopdb.Tx, name keyName, list repeatList) error {
	type row struct {
		id, before int64
		createdAt  time.Time
	}
	key, found, err := sqlite.Find(tx.Conn, func(r *row) []any { return []any{&r.id, &r.before, sqlite.Time(&r.createdAt)} },
		`select id, repeats, created_at from keys where scope = ? and key = ?`, name.scope, name.key)
	if err != nil || !found {
		return err
	}
	list = list.since(key.createdAt)
	for i, repeat := range list.listed {
		position := key.before + int64(i)
		if position >= maxRepeatsListed {
			break
		}
		if err := tx.Exec(`insert or replace into repeats (key_id, position, verdict, status, created_at) values (?, ?, ?, ?, ?)`,
			key.id, position, repeat.Result, repeat.Status, sqlite.Millis(repeat.At)); err != nil {
			return err
		}
	}
	return tx.Exec(`update keys set repeats = repeats + ? where id = ?`, list.count, key.id)
}

// since drops the repeats from an earlier use of the key, before it expired or was freed.
func (l repeatList) since(createdAt time.Time) repeatList {
	for len(l.listed) > 0 && l.listed[0].At.Before(createdAt) {
		l.listed = l.listed[1:]
		l.count--
	}
	return l
}
