package access_test

import (
	"strconv"
	"strings"
	"testing"

	. "semel/internal/testkit"
	"semel/orders/access"
	"semel/orders/integration"
)

func TestBareAndQuotedKeysAreTheSame(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat("k", access.MaxKeyLength)
	for text, want := range map[string]string{
		`abc`: `abc`, `"abc"`: `abc`, `a b~`: `a b~`, `a"b`: `a"b`, `"a\"b\\"`: `a"b\`, longest: longest, `"` + longest + `"`: longest,
	} {
		key, ok := access.ParseKey(text)
		Equal(t, text+" is a key", ok, true)
		Equal(t, text, key, want)
	}
	for _, text := range []string{``, `""`, `"abc`, `"a"b"`, `"a\b"`, "caffè", "a\tb", "a\x7f", longest + "k"} {
		_, ok := access.ParseKey(text)
		Equal(t, text+" is a key", ok, false)
	}
}

func FuzzKey(f *testing.F) {
	SeedFuzz(f, 300, "abc", `"a\"b\\c"`, integration.Stripe.ServiceID())
	f.Fuzz(func(t *testing.T, text string) {
		if key, ok := access.ParseKey(text); ok {
			again, _ := access.ParseKey(strconv.Quote(key))
			Equal(t, "the key, quoted and read again", again, key)
		}
	})
}
