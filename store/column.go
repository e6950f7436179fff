package store

import (
	"cmp"
	"crypto/sha256"
	"math"

	"semel/orders/calendar"
	"semel/store/internal/sqlite"
)

// untilOf is a period's end as it is stored, also if it has none.
func untilOf(period calendar.Period) int64 { return cmp.Or(sqlite.Millis(period.Until), math.MaxInt64) }

// hashToken may be a fast hash, as a token is too random to be guessed from it.
func hashToken(token string) []byte {
	hash := sha256.Sum256([]byte(token))
	return hash[:]
}
