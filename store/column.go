package store

import (
	"cmp"
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"math"
	"time"

	"semel/orders/calendar"
)

// millis is a time as it is stored. The zero time is 0.
func millis(at time.Time) int64 {
	if at.IsZero() {
		return 0
	}
	return at.UnixMilli()
}

// untilOf is a period's end as it is stored, also if it has none.
func untilOf(period calendar.Period) int64 { return cmp.Or(millis(period.Until), math.MaxInt64) }

// timeColumn reads what millis wrote.
type timeColumn struct{ into *time.Time }

func (c timeColumn) Scan(stored any) error {
	var number sql.NullInt64
	err := number.Scan(stored)
	if *c.into = (time.Time{}); number.Int64 > 0 {
		*c.into = time.UnixMilli(number.Int64).UTC()
	}
	return err
}

// nullIfEmpty keeps absent text out of foreign keys and unique indexes.
func nullIfEmpty(text string) driver.Value {
	if text == "" {
		return nil
	}
	return text
}

// hashToken may be a fast hash, as a token is too random to be guessed from it.
func hashToken(token string) []byte {
	hash := sha256.Sum256([]byte(token))
	return hash[:]
}

// jsonColumn reads and writes a value as JSON text.
type jsonColumn[T any] struct{ value *T }

func asJSON[T any](value *T) jsonColumn[T] { return jsonColumn[T]{value} }

func (c jsonColumn[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(c.value)
	return string(text), err
}

func (c jsonColumn[T]) Scan(stored any) error {
	var text sql.NullString
	if err := text.Scan(stored); err != nil || !text.Valid {
		return err
	}
	return json.Unmarshal([]byte(text.String), c.value)
}

// jsonOrNull writes a value that may be absent.
func jsonOrNull[T any](value *T) driver.Value {
	if value == nil {
		return nil
	}
	return asJSON(value)
}

// shapedColumn reads JSON of one of the API's shapes, which no later version may change, and converts it.
type shapedColumn[Shape, T any] struct {
	into    *T
	convert func(Shape) T
}

func via[Shape, T any](into *T, convert func(Shape) T) shapedColumn[Shape, T] {
	return shapedColumn[Shape, T]{into, convert}
}

func (c shapedColumn[Shape, T]) Scan(stored any) error {
	var shape Shape
	err := asJSON(&shape).Scan(stored)
	*c.into = c.convert(shape)
	return err
}
