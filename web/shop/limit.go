package shop

import (
	"math"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"semel/orders"
	"semel/templates"
	"semel/web/page"
)

// limiter bounds what one address can make the shop write in a minute. A replay writes nothing, and never gets here.
type limiter struct {
	perMinute int // 0 is no limit

	mutex  sync.Mutex
	writes *page.Throttle[netip.Prefix]
	keys   *page.Throttle[string] // the keys that were admitted in the last minute
}

func newLimiter(perMinute int, now func() time.Time) *limiter {
	return &limiter{
		perMinute: perMinute,
		writes:    page.NewThrottle[netip.Prefix](now, time.Minute),
		keys:      page.NewThrottle[string](now, time.Minute),
	}
}

// admit counts a key once, so that copies which arrive together, or follow an error, cannot lock their sender out.
func (l *limiter) admit(c echo.Context, scopedKey string) error {
	if l.perMinute == 0 {
		return nil
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.keys.IsCharged(scopedKey) {
		return nil
	}
	wait := l.writes.Charge(map[netip.Prefix]int{page.Network(c): l.perMinute})
	if wait == 0 {
		if scopedKey != "" {
			l.keys.Charge(map[string]int{scopedKey: 1})
		}
		return nil
	}
	c.Response().Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
	return echo.ErrTooManyRequests
}

// buyer returns the caller of a storefront form, with its keys in a scope and its new requests under the rate limit.
func (s *shop) buyer(c echo.Context, scope string) page.Caller {
	key := page.Field(c, templates.KeyField)
	if key != "" {
		key = scope + " " + key
	}
	return page.Caller{Scope: scope, Actor: orders.Actor{Kind: orders.ByBuyer}, Admit: func() error { return s.limiter.admit(c, key) }}
}
