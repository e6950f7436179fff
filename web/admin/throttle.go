package admin

import (
	"crypto/sha256"
	"net/netip"
	"time"
)

const throttleWindow = 15 * time.Minute

// guesser is whom wrong passwords are counted for. A zero part stands for all.
type guesser struct {
	network netip.Prefix
	account [sha256.Size]byte
}

// limitsFor returns the wrong passwords allowed in a window. An account's own
// limit is the highest, so that one stranger cannot lock its owner out.
func limitsFor(network netip.Prefix, email string) map[guesser]int {
	account := sha256.Sum256([]byte(email))
	return map[guesser]int{{network, account}: 5, {network: network}: 20, {account: account}: 50}
}
