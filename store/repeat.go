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

// add notes a repeat, and returns how many the buffer holds of its key. With no room for the key, it returns its own size.
// A first request that its own retry has overtaken also ends as a repeat: it counts as blocked, but not as a retry.
func (b *repeatBuffer) add(key Key, repeat integration.Repeat, wasFirst bool) int64 {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	p, name, counts := &b.pending, keyName{key.Scope, key.Value}, repeat.Counts()
	if wasFirst {
		p.counts.DuplicatesBlocked += counts.DuplicatesBlocked
		return 0
	}
	p.counts.Add(counts)
	list, known := p.byKey[name]
	room := p.listed < maxRepeatsBuffered
	if !known && !room {
		return maxRepeatsBuffered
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
	return list.count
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
		if err := tx.ExpectMuch(); err != nil {
			return err
		}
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

// repeatedKey is what the repeats of a key need of its row.
type repeatedKey struct {
	id, repeats int64
	createdAt   time.Time
}

func findRepeatedKey(c *sqlite.Conn, name keyName) (repeatedKey, bool, error) {
	return sqlite.Find(c, func(k *repeatedKey) []any { return []any{&k.id, &k.repeats, sqlite.Time(&k.createdAt)} },
		`select id, repeats, created_at from keys where scope = ? and key = ?`, name.scope, name.key)
}

func saveRepeats(tx *shopdb.Tx, name keyName, list repeatList) error {
	key, found, err := findRepeatedKey(tx.Conn, name)
	if err != nil || !found {
		return err
	}
	list = list.since(key.createdAt)
	for i, repeat := range list.listed {
		position := key.repeats + int64(i)
		if position >= maxRepeatsListed {
			break
		}
		err := tx.Exec(`insert or replace into repeats (key_id, position, verdict, status, summary, created_at) values (?, ?, ?, ?, ?, ?)`,
			key.id, position, repeat.Result, repeat.Status, storedSummary(repeat.Summary), sqlite.Millis(repeat.At))
		if err != nil {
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

// repeatsOf returns a key's first repeats, stored or still buffered, and how many it has had in all.
func (s *Store) repeatsOf(c *sqlite.Conn, name keyName) (listed []integration.Repeat, count int64, _ error) {
	key, _, err := findRepeatedKey(c, name)
	if err != nil {
		return nil, 0, err
	}
	columns := func(r *integration.Repeat) []any {
		return []any{sqlite.Time(&r.At), &r.Result, &r.Status, summaryColumn(&r.Summary)}
	}
	listed, err = sqlite.All(c, columns, `
		select created_at, verdict, status, summary from repeats where key_id = ? and position < ? and created_at >= ? order by position`,
		key.id, key.repeats, sqlite.Millis(key.createdAt))
	buffered := s.repeats.of(name).since(key.createdAt)
	listed = append(listed, buffered.listed...)
	return listed[:min(len(listed), maxRepeatsListed)], key.repeats + buffered.count, err
}
