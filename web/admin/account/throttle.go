package account

import (
	"crypto/sha256"
	"net/netip"
	"time"

	"semel/web/admin/kit"
)

// ThrottleWindow is the time over which wrong passwords are counted.
const ThrottleWindow = 15 * time.Minute

// limitsFor returns the wrong passwords allowed in a window. An account's own
// limit is the highest, so that one stranger cannot lock its owner out.
// Guesses count against one password, so a new one starts afresh.
func limitsFor(network netip.Prefix, email, passwordHash string) map[kit.ThrottleKey]int {
	account := sha256.Sum256([]byte(email + " " + passwordHash))
	return map[kit.ThrottleKey]int{{Network: network, Account: account}: 5, {Network: network}: 20, {Account: account}: 50}
}
