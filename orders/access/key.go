package access

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"semel/orders/check"
)

// MaxKeyLength is the most characters in an idempotency key.
const MaxKeyLength = 255

var (
	quotedKey   = regexp.MustCompile(`^"(?:[^"\\]|\\["\\])*"$`)
	unescapeKey = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
)

// ParseKey reads an idempotency key, either bare or as the quoted string of RFC 8941.
func ParseKey(text string) (key string, ok bool) {
	key = text
	if strings.HasPrefix(text, `"`) {
		if !quotedKey.MatchString(text) {
			return "", false
		}
		key = unescapeKey.Replace(text[1 : len(text)-1])
	}
	unprintable := func(r rune) bool { return r < ' ' || r > '~' }
	return key, key != "" && len(key) <= MaxKeyLength && !strings.ContainsFunc(key, unprintable)
}

// KeyState says what became of the request that first came with a key.
type KeyState string

// The states of a key.
const (
	KeyInProgress KeyState = "in_progress"
	KeyCompleted  KeyState = "completed"
	KeyFailed     KeyState = "failed"
	KeyExpired    KeyState = "expired"
)

// KeyRecord is what a caller may know about one of its keys.
type KeyRecord struct {
	Key       string
	State     KeyState
	OrderID   string
	CreatedAt time.Time
	ExpiresAt time.Time
}

// CheckFreeable refuses to free a key whose request had, or may yet have, an
// effect: its next copy would have a second one.
func (k KeyRecord) CheckFreeable() error {
	if k.State == KeyFailed {
		return nil
	}
	return &check.Refusal{
		Code: check.KeyNotFailed, OrderID: k.OrderID,
		Detail: fmt.Sprintf("Only a failed key can be freed, and this one is %s.", k.State),
	}
}
