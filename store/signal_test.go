package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders/integration"
)

func (s *shop) counts() integration.Counts { return Must(s.Signals(s.t.Context())).Counts }

func TestReplaysAreCountedWithoutAWriteAndSurviveARestart(t *testing.T) {
	s := setup(t)
	s.buy(key("k"))
	logSize := func() int64 { return Must(os.Stat(filepath.Join(s.folder, FileName+"-wal"))).Size() }
	before := logSize()
	for range 150 {
		s.buy(key("k"))
	}
	Equal(t, "bytes written", logSize()-before, 0)

	for _, then := range []func(){func() {}, s.restart} {
		then()
		Equal(t, "counts", s.counts(), integration.Counts{Orders: 1, Retries: 150, DuplicatesBlocked: 150})
		history := Must(s.Trace(t.Context(), "k"))[0].Keys[0]
		Equal(t, "repeats counted and listed", []int64{history.RepeatCount, int64(len(history.Repeats))}, []int64{150, maxRepeatsListed})
	}
}

func TestEachKindOfRepeatCountsAsDefined(t *testing.T) {
	s := setup(t)
	finish := s.stall(key("k"))
	s.buy(key("k"))
	Equal(t, "while running", s.counts(), integration.Counts{Retries: 1, DuplicatesBlocked: 1})
	other := key("k")
	other.Fingerprint = []byte("other")
	s.buy(other)
	Equal(t, "reused", s.counts(), integration.Counts{Retries: 2, DuplicatesBlocked: 1})

	s.clock.Advance(testLease)
	Equal(t, "past its lease", Must(s.Signals(t.Context())).Stuck, integration.Stuck{Keys: 1})
	s.buy(key("k"))
	finish()
	Equal(t, "taken over", s.counts(), integration.Counts{Orders: 1, Retries: 3, DuplicatesBlocked: 2})
	Equal(t, "stuck", Must(s.Signals(t.Context())).Stuck, integration.Stuck{})

	OK(t, s.flushRepeats(t.Context()))
	s.clock.Advance(testTTL)
	s.buy(key("k"))
	Equal(t, "an expired key is not a known one", s.counts(), integration.Counts{Orders: 2, Retries: 3, DuplicatesBlocked: 2})
	Equal(t, "nor has it the old repeats", Must(s.Trace(t.Context(), "2"))[0].Keys[0].Repeats, nil)
}

func TestDaysFollowTheShopsCalendar(t *testing.T) {
	s := setup(t)
	s.buy(key("morning"))
	s.clock.Advance(14*time.Hour - time.Millisecond)
	s.buy(key("before midnight in Rome"))
	finish := s.stall(key("after it"))
	s.clock.Advance(time.Minute)
	OK(t, s.sweep(t.Context()))
	finish()
	s.clock.Advance(24 * time.Hour)

	var got [][3]int64
	for _, day := range Must(s.Days(t.Context(), Must(time.LoadLocation("Europe/Rome")), 4)) {
		got = append(got, [3]int64{int64(day.Date.Day()), day.Orders, day.MostStuck})
	}
	Equal(t, "day, orders, most stuck", got, [][3]int64{{1, 0, 0}, {2, 2, 0}, {3, 1, 1}, {4, 0, 0}})
}
