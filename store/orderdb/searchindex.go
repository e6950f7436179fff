package orderdb

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"semel/orders/calendar"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// IndexOrders adds new orders to the indexes of words and hours. Doing so in each order's own write
// would cost several times as much: SQLite writes a piece of the word index at every savepoint.
func (s *Store) IndexOrders(ctx context.Context) error {
	if next, err := shopdb.Read(ctx, s.db, nextIndexBatch); err != nil || next.count == 0 {
		return err
	}
	return s.db.InBatches(ctx, func(tx *shopdb.Tx) (int64, error) {
		batch, err := nextIndexBatch(tx.Conn)
		if err != nil || batch.count == 0 {
			return 0, err
		}
		for _, statement := range indexings {
			if err := tx.Exec(statement, batch.first, batch.last); err != nil {
				return 0, err
			}
		}
		return batch.count, nil
	})
}

// RefreshWords gives orders of an earlier format the search text that they would have today, the newest first.
func (s *Store) RefreshWords(ctx context.Context) error {
	for range sqlite.Steps(ctx) {
		newest, err := shopdb.ReadOne(ctx, s.db, func(c *sqlite.Conn) (int64, error) {
			return sqlite.One(c, sqlite.Single[int64], `select stale_words from settings`)
		})
		if err != nil || newest == 0 {
			return err
		}
		if err := s.db.Write(ctx, func(tx *shopdb.Tx) error { return refreshWordsUpTo(tx, newest) }); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func refreshWordsUpTo(tx *shopdb.Tx, newest int64) error {
	const batch = 100 // An order that is placed meanwhile waits for one batch.
	numbers, err := sqlite.All(tx.Conn, sqlite.Single[int64],
		`select number from orders where number <= ? order by number desc limit ?`, newest, batch)
	if err != nil {
		return err
	}
	rows, err := ordersNumbered(tx.Conn, numbers)
	var stale int64
	for _, row := range rows {
		err = cmp.Or(err, tx.Exec(`update orders set search = ?1 where number = ?2 and search != ?1`, row.Record.SearchText(), row.Number))
		stale = row.Number - 1
	}
	return cmp.Or(err, tx.Exec(`update settings set stale_words = ?`, stale))
}

// indexBatch is a run of orders that are not indexed yet.
type indexBatch struct{ first, last, count int64 }

func nextIndexBatch(c *sqlite.Conn) (indexBatch, error) {
	return shopdb.Get(c, "orders", func(b *indexBatch) []any { return []any{&b.first, &b.last, &b.count} }, `
		select coalesce(min(number), 0), coalesce(max(number), 0), count(*)
		from (select number from orders where number > (select last_indexed from settings) order by number limit ?)`, shopdb.SweepBatch)
}

var indexings = []string{
	`insert into order_words (rowid, words) select number, search from orders where number between ?1 and ?2`,
	`insert into order_hours (hour, first, last)
		select created_at - created_at % 3600000, min(number), max(number) from orders where number between ?1 and ?2 group by 1
		on conflict (hour) do update set last = excluded.last`,
	`update settings set last_indexed = ?2`,
}

// NumberRange is a range of order numbers. It includes both its ends.
type NumberRange struct{ First, Last int64 }

func (r NumberRange) and(other NumberRange) NumberRange {
	return NumberRange{max(r.First, other.First), min(r.Last, other.Last)}
}

// hoursOf returns the start of a period's first hour, and its end.
func hoursOf(period calendar.Period) (from, until int64) {
	return sqlite.Millis(period.From.Truncate(time.Hour)), shopdb.UntilOf(period)
}

// RangesOf returns where a period's orders can lie: among those that are indexed, and among the newer ones.
func RangesOf(c *sqlite.Conn, period calendar.Period) (indexed, unindexed NumberRange, err error) {
	last, err := shopdb.Get(c, "settings", sqlite.Single[int64], `select last_indexed from settings`)
	indexed = NumberRange{1, last}
	unindexed = NumberRange{last + 1, math.MaxInt64}
	if err != nil || period == (calendar.Period{}) {
		return indexed, unindexed, err
	}
	from, until := hoursOf(period)
	indexed, err = shopdb.Get(c, "orders", func(r *NumberRange) []any { return []any{&r.First, &r.Last} },
		`select coalesce(min(first), ?), coalesce(max(last), 0) from order_hours where hour >= ? and hour < ?`, unindexed.First, from, until)
	return indexed, unindexed, err
}

// trigramQuery asks for each term's rarest trigram, and for the rarest few overall.
// A query is as slow as its commonest trigram is frequent, and ".com" is in nearly every order.
func trigramQuery(c *sqlite.Conn, terms []string) (string, error) {
	const (
		mostPerTerm = 24
		rarestKept  = 3
		sample      = 50 // The later its fiftieth order comes, the rarer a trigram is.
	)
	type trigram struct {
		quoted string // so that no text can be an operator
		term   int
		reach  int64
	}
	var trigrams []trigram
	for i, term := range terms {
		letters := []rune(term)
		for at := range min(len(letters)-2, mostPerTerm) {
			quoted := `"` + strings.ReplaceAll(string(letters[at:at+3]), `"`, `""`) + `"`
			reach, err := shopdb.Get(c, "orders", sqlite.Single[int64], `
				select coalesce((select rowid from order_words where order_words match ? limit 1 offset ?), ?)`, quoted, sample, math.MaxInt64)
			if err != nil {
				return "", err
			}
			trigrams = append(trigrams, trigram{quoted, i, reach})
		}
	}
	slices.SortFunc(trigrams, func(a, b trigram) int { return cmp.Compare(b.reach, a.reach) })
	var query []string
	asked := map[int]bool{}
	for rank, t := range trigrams {
		if rank < rarestKept || !asked[t.term] {
			query = append(query, t.quoted)
			asked[t.term] = true
		}
	}
	return strings.Join(query, " "), nil
}
