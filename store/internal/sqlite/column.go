package sqlite

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"time"
)

// Millis is a time as it is stored. The zero time is 0.
func Millis(at time.Time) int64 {
	if at.IsZero() {
		return 0
	}
	return at.UnixMilli()
}

// Time reads into a time what [Millis] wrote.
func Time(into *time.Time) sql.Scanner { return timeColumn{into} }

type timeColumn struct{ into *time.Time }

func (c timeColumn) Scan(stored any) error {
	var number sql.NullInt64
	err := number.Scan(stored)
	*c.into = time.Time{}
	if number.Int64 > 0 {
		*c.into = time.UnixMilli(number.Int64).UTC()
	}
	return err
}

// NullIfEmpty keeps absent text out of foreign keys and unique indexes.
func NullIfEmpty(text string) driver.Value {
	if text == "" {
		return nil
	}
	return text
}

// JSONColumn reads and writes a value as JSON text.
type JSONColumn[T any] struct{ value *T }

// AsJSON stands for a value in a statement or a row.
func AsJSON[T any](value *T) JSONColumn[T] { return JSONColumn[T]{value} }

// Value implements [driver.Valuer].
func (c JSONColumn[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(c.value)
	return string(text), err
}

// Scan implements [sql.Scanner]. Null leaves the value as it is.
func (c JSONColumn[T]) Scan(stored any) error {
	var text sql.NullString
	if err := text.Scan(stored); err != nil || !text.Valid {
		return err
	}
	return json.Unmarshal([]byte(text.String), c.value)
}

// JSONOrNull writes a value that may be absent.
func JSONOrNull[T any](value *T) driver.Value {
	if value == nil {
		return nil
	}
	return AsJSON(value)
}

// ShapedColumn is JSON whose stored shape is kept apart from the type that it is read into.
type ShapedColumn[Shape, T any] struct {
	into    *T
	convert func(Shape) T
}

// Via reads JSON of a shape, and converts it.
func Via[Shape, T any](into *T, convert func(Shape) T) ShapedColumn[Shape, T] {
	return ShapedColumn[Shape, T]{into, convert}
}

// Scan implements [sql.Scanner].
func (c ShapedColumn[Shape, T]) Scan(stored any) error {
	var shape Shape
	err := AsJSON(&shape).Scan(stored)
	*c.into = c.convert(shape)
	return err
}

// SingleTime is the columns of a query that has only a time.
func SingleTime(at *time.Time) []any { return []any{timeColumn{at}} }
