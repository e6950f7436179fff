package store

import (
	"net/http"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders/access"
	"semel/orders/check"
)

func TestScopesAreApartAndEachOrderLeavesUnderItsOwnKey(t *testing.T) {
	s := setup(t)
	elsewhere := key("k")
	elsewhere.Scope = "visitor:b"
	s.buy(key("k"))
	second := s.buy(elsewhere)

	s.books.WantOrders(2)
	Equal(t, "outward keys", s.books.Column(`select outward_key from events order by number`), []string{"k", string(second.Body)})
}

func TestAnExpiredKeyIsANewOperation(t *testing.T) {
	s := setup(t)
	first := s.buy(key("k"))
	s.clock.Advance(testTTL - time.Millisecond)
	wantReplay(t, s.buy(key("k")), first)

	s.clock.Advance(time.Millisecond)
	Equal(t, "state", s.stateOf(key("k")), access.KeyExpired)
	other := key("k")
	other.Fingerprint = Fingerprint("POST", "/orders", []byte("cups"))
	second := s.buy(other)
	wantReplay(t, s.buy(other), second)
	s.books.WantOrders(2)
	Equal(t, "outward keys", s.books.Column(`select outward_key from events order by number`), []string{"k", string(second.Body)})
}

func TestTheSweeperDeletesOnlyExpiredKeys(t *testing.T) {
	s := setup(t)
	OK(t, s.books.Exec(`
		with recursive n (i) as (select 1 union all select i + 1 from n where i < 1100)
		insert into keys (actor_kind, actor_name, request, scope, key, fingerprint, state, status, created_at, expires_at)
		select '', '', '', 'old', i, x'00', 'completed', 200, 1, 2 from n`))
	s.buy(key("expired"))
	s.clock.Advance(time.Millisecond)
	s.buy(key("young"))
	s.clock.Advance(testTTL - time.Millisecond)

	OK(t, s.sweepKeys(t.Context()))
	Equal(t, "keys", s.books.Column(`select key from keys`), []string{"young"})
	s.books.WantOrders(2)
}

func TestAKeyDoesNotExpireUnderItsHolder(t *testing.T) {
	s := setup(t)
	s.options.KeyTTL = time.Second
	finish := s.stall(key("k"))
	s.clock.Advance(2 * time.Second)
	OK(t, s.sweepKeys(t.Context()))
	wantError(t, s.buy(key("k")).err, ErrKeyInProgress)
	Equal(t, "the holder's answer", finish().Status, http.StatusCreated)
	s.books.WantOrders(1)
}

func TestOnlyAFailedKeyCanBeFreed(t *testing.T) {
	s := setup(t)
	s.buy(key("completed"))
	s.restock(0)
	s.buy(key("failed"))
	finish := s.stall(key("running"))
	s.restock(10)

	for value, want := range map[string]check.Code{"completed": check.KeyNotFailed, "running": check.KeyNotFailed, "unknown": check.NotFound} {
		Equal(t, value, refusalOf(s, FreeKey("client:a", value)), want)
	}
	Equal(t, "from another scope", refusalOf(s, FreeKey("client:b", "failed")), check.NotFound)
	must(s, FreeKey("client:a", "failed"))
	Equal(t, "the freed key's next use", s.buy(key("failed")).Status, http.StatusCreated)
	OK(t, finish().err)
	s.books.WantOrders(3)
}
