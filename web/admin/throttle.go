package admin

import (
	"crypto/sha256"
	"maps"
	"net/netip"
	"sync"
	"time"
)

const (
	throttleWindow = 15 * time.Minute
	// maxTallies bounds memory. It takes thousands of addresses to reach it.
	maxTallies = 100_000
)

// guesser is whom wrong passwords are counted for. A zero part stands for all.
type guesser struct {
	network netip.Prefix
	account [sha256.Size]byte
}

type tally struct {
	wrong int
	ends  time.Time
}

// throttle limits wrong passwords. It lives in memory, so guessing causes no writes.
type throttle struct {
	now func() time.Time

	mutex     sync.Mutex
	tallies   map[guesser]tally
	nextSweep time.Time
}

func newThrottle(now func() time.Time) *throttle {
	return &throttle{now: now, tallies: map[guesser]tally{}}
}

// limitsFor returns the wrong passwords allowed in a window. An account's own
// limit is the highest, so that one stranger cannot lock its owner out.
func limitsFor(remoteAddress, email string) map[guesser]int {
	peer, _ := netip.ParseAddrPort(remoteAddress)
	address := peer.Addr().Unmap()
	// One subscriber has a whole /64.
	network, _ := address.Prefix(min(address.BitLen(), 64))
	account := sha256.Sum256([]byte(email))
	return map[guesser]int{{network, account}: 5, {network: network}: 20, {account: account}: 50}
}

// charge counts a try as wrong before it is checked, so that tries made at once
// cannot pass the limit. If there is no room for it, it returns how long to wait.
func (t *throttle) charge(limits map[guesser]int) (wait time.Duration) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	now := t.now()
	if now.After(t.nextSweep) {
		maps.DeleteFunc(t.tallies, func(_ guesser, count tally) bool { return !count.ends.After(now) })
		t.nextSweep = now.Add(time.Minute)
	}
	if len(t.tallies) >= maxTallies {
		return time.Minute
	}
	for who, limit := range limits {
		if count := t.tallies[who]; count.wrong >= limit {
			wait = max(wait, count.ends.Sub(now))
		}
	}
	if wait > 0 {
		return wait
	}
	for who := range limits {
		count := t.tallies[who]
		if !count.ends.After(now) {
			count = tally{ends: now.Add(throttleWindow)}
		}
		count.wrong++
		t.tallies[who] = count
	}
	return 0
}

// refund takes back the charge for a password that was right.
func (t *throttle) refund(limits map[guesser]int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for who := range limits {
		if count := t.tallies[who]; count.wrong > 0 {
			count.wrong--
			t.tallies[who] = count
		}
	}
}
