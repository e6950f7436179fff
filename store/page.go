package store

import (
	"iter"
	"math"
	"strconv"

	"semel/orders/check"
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

// numbered is a record with the row number by which other rows refer to it.
type numbered[T any] struct {
	number int64
	record T
}

// withNumber is the columns of a query that starts with the row number.
func withNumber[T any](into columns[T]) columns[numbered[T]] {
	return func(n *numbered[T]) []any { return append([]any{&n.number}, into(&n.record)...) }
}

func records[T any](rows []numbered[T]) []T {
	found := make([]T, len(rows))
	for i, row := range rows {
		found[i] = row.record
	}
	return found
}

// page runs a query that ends in "number < ? order by number desc limit ?".
// A cursor is a row number, so rows that are added meanwhile shift nothing.
func page[T any](c *conn, paging Paging, into columns[numbered[T]], query string, args ...any) (Page[T], error) {
	return pageOf(paging, func(before int64, most int) ([]numbered[T], error) {
		return all(c, into, query, append(args, before, most)...)
	})
}

// pageOf is page for a list that takes more than one query.
func pageOf[T any](paging Paging, list func(before int64, most int) ([]numbered[T], error)) (Page[T], error) {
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
		found.NextCursor = strconv.FormatInt(rows[len(rows)-1].number, 10)
	}
	found.Items = records(rows)
	return found, err
}

// conditions builds the where clause of a list, so that each set of filters has a statement that can use its index.
type conditions struct {
	sql  string // each one followed by "and"
	args []any
}

func (w *conditions) addIf(applies bool, condition string, args ...any) {
	if applies {
		w.sql += condition + " and "
		w.args = append(w.args, args...)
	}
}

// inList is the condition that takes [oneOrAll].
const inList = ` in (select value from json_each(?))`

// oneOrAll names every value of a column that a filter leaves open, as SQLite can then use an index that starts with that column.
func oneOrAll[T ~string](one T, all []T) jsonColumn[[]T] {
	if one != "" {
		all = []T{one}
	}
	return asJSON(&all)
}

// every yields the records of all the pages of a list. It holds no snapshot between them.
func every[T any](list func(Paging) (Page[T], error)) iter.Seq2[T, error] {
	const length = 200
	return func(yield func(T, error) bool) {
		for paging := (Paging{Limit: length}); ; {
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
			if paging.Cursor = found.NextCursor; paging.Cursor == "" {
				return
			}
		}
	}
}
