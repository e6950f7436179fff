package page

import (
	"maps"
	"net/netip"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
)

// maxTallies bounds memory. It takes thousands of addresses to reach it.
const maxTallies = 100_000

type tally struct {
	count int
	ends  time.Time
}

// Throttle counts what somebody does in a window of time. It lives in memory, so being turned away causes no write.
type Throttle[Who comparable] struct {
	now    func() time.Time
	window time.Duration

	mutex   sync.Mutex
	tallies map[Who]tally
	sweptAt time.Time
}

// NewThrottle returns a throttle whose counts each last for one window.
func NewThrottle[Who comparable](now func() time.Time, window time.Duration) *Throttle[Who] {
	return &Throttle[Who]{now: now, window: window, tallies: map[Who]tally{}}
}

// Charge counts one use against each of the limits. If any is used up, it counts nothing, and returns how long to wait.
func (t *Throttle[Who]) Charge(limits map[Who]int) (wait time.Duration) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	now := t.now()
	if now.Sub(t.sweptAt).Abs() > time.Minute {
		maps.DeleteFunc(t.tallies, func(_ Who, n tally) bool { return !n.ends.After(now) })
		t.sweptAt = now
	}
	if len(t.tallies) >= maxTallies {
		return time.Minute
	}
	for who, limit := range limits {
		if n := t.tallies[who]; n.count >= limit {
			wait = max(wait, n.ends.Sub(now))
		}
	}
	if wait > 0 {
		return wait
	}
	for who := range limits {
		n := t.tallies[who]
		if !n.ends.After(now) {
			n = tally{ends: now.Add(t.window)}
		}
		n.count++
		t.tallies[who] = n
	}
	return 0
}

// IsCharged reports whether someone has a use that still counts.
func (t *Throttle[Who]) IsCharged(who Who) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.tallies[who].ends.After(t.now())
}

// Release takes a charge back.
func (t *Throttle[Who]) Release(limits map[Who]int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for who := range limits {
		if n := t.tallies[who]; n.count > 1 {
			n.count--
			t.tallies[who] = n
		} else {
			delete(t.tallies, who)
		}
	}
}

// Forget takes all of someone's charges back.
func (t *Throttle[Who]) Forget(who Who) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	delete(t.tallies, who)
}

// Network is the visitor's address, or for IPv6 the /64 that one subscriber has.
func Network(c echo.Context) netip.Prefix {
	address, _ := netip.ParseAddr(c.RealIP()) // All visitors without a valid address count as one.
	address = address.Unmap()
	network, _ := address.Prefix(min(address.BitLen(), 64))
	return network
}
