package store

import (
	"errors"
	"testing"

	. "semel/internal/testkit"
	"semel/store/internal/shopdb"
	"semel/store/orderdb"
)

// occupyWriter keeps the writer busy, so that the writes which follow queue up.
func (s *shop) occupyWriter() (release func()) {
	gate := NewGate()
	gate.Arm()
	Background(func() error {
		return s.db.Write(s.t.Context(), func(*shopdb.Tx) error {
			gate.Pass()
			return nil
		})
	})
	gate.AwaitArrival(s.t)
	return gate.Open
}

func TestAnOrderThatIsRolledBackLeavesNoGap(t *testing.T) {
	s := setup(t)
	broken := errors.New("broken")
	must(s, orderdb.PlaceOrder(Draft("MUG", 1)))
	_, err := Apply(t.Context(), s.Store, Then(orderdb.PlaceOrder(Draft("MUG", 1)), func(*shopdb.Tx) (bool, error) { return false, broken }))
	wantError(t, err, broken)
	must(s, orderdb.PlaceOrder(Draft("MUG", 1)))
	Equal(t, "order numbers", s.books.Column(`select number from orders order by number`), []string{"1", "2"})
	Equal(t, "stock", s.books.Stock("MUG"), 8)
}

func TestAFullQueueShedsNewWorkButNotWorkThatHasBegun(t *testing.T) {
	s := setup(t)
	finish := s.stall(key("begun"))
	release := s.occupyWriter()
	_, most := s.db.Engine.Queued()
	others := Background(func() []error {
		return AtOnce(most, func(int) error { return s.Ping(t.Context()) })
	})
	Await(t, "the queue is full", func() bool {
		waiting, _ := s.db.Engine.Queued()
		return waiting == most
	})
	wantError(t, s.buy(key("new")).err, ErrOverloaded)
	wantError(t, s.Ping(t.Context()), ErrOverloaded)
	begun := Background(finish)
	release()

	OK(t, errors.Join(append(others(), begun().err)...))
	Equal(t, "the key that was shed", s.stateOf(key("new")), "none")
	s.books.WantOrders(1)
}
