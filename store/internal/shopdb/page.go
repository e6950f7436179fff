package shopdb

import (
	"cmp"
	"iter"
	"math"
	"strconv"

	"semel/orders/calendar"
	"semel/orders/check"
	"semel/store/internal/sqlite"
)

// Paging asks for a part of a list, which runs from newest to oldest.
type Paging struct {
	Limit  int
	Cursor string // from the previous page; empty for the first
}

// Page is a part of a list.
type Page[T any] struct {
	Items      []T
	NextCursor string // empty on the last page
}

// QueryPage runs a query that ends in "number < ? order by number desc limit ?".
// A cursor is a row number, so rows that are added meanwhile shift nothing.
func QueryPage[T any](c *sqlite.Conn, paging Paging, into sqlite.Columns[sqlite.Numbered[T]], query string, args ...any) (Page[T], error) {
	return ListPage(paging, func(before int64, most int) ([]sqlite.Numbered[T], error) {
		return sqlite.All(c, into, query, append(args, before, most)...)
	})
}

// ListPage is [QueryPage] for a list that takes more than one query.
func ListPage[T any](paging Paging, list func(before int64, most int) ([]sqlite.Numbered[T], error)) (Page[T], error) {
	before := int64(math.MaxInt64)
	if paging.Cursor != "" {
		var err error
		if before, err = strconv.ParseInt(paging.Cursor, 10, 64); err != nil || before < 1 {
			return Page[T]{}, check.Invalid{{Field: "cursor", Fault: check.Malformed, Message: "must be the next_cursor of an earlier page"}}
		}
	}
	rows, err := list(before, paging.Limit+1)
	var found Page[T]
	if len(rows) > paging.Limit {
		rows = rows[:paging.Limit]
		found.NextCursor = strconv.FormatInt(rows[len(rows)-1].Number, 10)
	}
	found.Items = sqlite.Records(rows)
	return found, err
}

// Every yields the records of all the pages of a list. It holds no snapshot between them.
func Every[T any](list func(Paging) (Page[T], error)) iter.Seq2[T, error] {
	const length = 200
	return func(yield func(T, error) bool) {
		paging := Paging{Limit: length}
		for {
			found, err := list(paging)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, record := range found.Items {
				if !yield(record, nil) {
					return
				}
			}
			paging.Cursor = found.NextCursor
			if paging.Cursor == "" {
				return
			}
		}
	}
}

// UntilOf returns a period's end in stored form. An open end is the largest number.
func UntilOf(period calendar.Period) int64 { return cmp.Or(sqlite.Millis(period.Until), math.MaxInt64) }
