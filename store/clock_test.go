package store

import (
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders/access"
	"semel/store/internal/shopdb"
)

const year = 365 * 24 * time.Hour

func TestAClockThatJumpsDoublesNoOrder(t *testing.T) {
	s := setup(t)
	var wrongBy atomic.Int64
	start := s.clock.Now()
	reopen := func() {
		OK(t, s.Close())
		s.Store = Must(Open(t.Context(), s.folder, Options{
			Serving: true, KeyTTL: testTTL, KeyLease: testLease, Elapsed: func() time.Duration { return s.clock.Now().Sub(start) },
			Now: func() time.Time { return s.clock.Now().Add(time.Duration(wrongBy.Load())) },
		}))
	}
	reopen()
	var firsts []attempt
	for step, wrong := range []time.Duration{0, year, 0, -year, 0, year, -year, 0} {
		wrongBy.Store(int64(wrong))
		if step > 4 {
			reopen()
		}
		s.clock.Advance(time.Minute)
		OK(t, s.sweep(t.Context()))
		for i, first := range firsts {
			wantReplay(t, s.buy(key(strconv.Itoa(i))), first)
		}
		firsts = append(firsts, s.buy(key(strconv.Itoa(step))))
	}
	s.books.WantOrders(8)

	wrongBy.Store(int64(year))
	OK(t, s.sweep(t.Context()))
	s.clock.Advance(shopdb.DoubtTime + time.Minute)
	Equal(t, "a key, once the new time has held for a day", s.stateOf(key("0")), access.KeyExpired)
}
