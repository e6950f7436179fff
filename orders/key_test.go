package orders_test

import (
	"strings"
	"testing"

	. "semel/internal/testkit"
	"semel/orders"
)

func TestBareAndQuotedKeysAreTheSame(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat("k", orders.MaxKeyLength)
	for text, want := range map[string]string{
		`abc`: `abc`, `"abc"`: `abc`, `a b~`: `a b~`, `a"b`: `a"b`, `"a\"b\\"`: `a"b\`, longest: longest, `"` + longest + `"`: longest,
	} {
		key, ok := orders.ParseKey(text)
		Equal(t, text+" is a key", ok, true)
		Equal(t, text, key, want)
	}
	for _, text := range []string{``, `""`, `"abc`, `"a"b"`, `"a\b"`, "caffè", "a\tb", "a\x7f", longest + "k"} {
		_, ok := orders.ParseKey(text)
		Equal(t, text+" is a key", ok, false)
	}
}

func TestOutwardKeys(t *testing.T) {
	t.Parallel()
	keys := func(eventType orders.EventType, key string) []string {
		return orders.Event{Entry: orders.Entry{ID: "event", Type: eventType}, Order: orders.Order{ID: "order", Key: key}}.OutwardKeys()
	}
	Equal(t, "order.created", keys(orders.OrderCreated, "click"), []string{"click", "order"})
	Equal(t, "a later event", keys(orders.OrderPaid, "click"), []string{"event"})
	for _, key := range []string{"", " click", "click ", `"click"`} {
		Equal(t, "a key that a header would change", keys(orders.OrderCreated, key), []string{"order"})
	}
}
