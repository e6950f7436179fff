package store

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/access"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/store/cataloguedb"
	"semel/store/internal/shopdb"
	"semel/store/orderdb"
)

func TestOfManyAtOnceExactlyOneRuns(t *testing.T) {
	s := setup(t)
	k := key("k")
	k.Wait = true
	var originals int
	for _, a := range AtOnce(30, func(int) attempt { return s.buy(k) }) {
		OK(t, a.err)
		Equal(t, "the order named", []string{string(a.Body)}, s.books.Column(`select id from orders`))
		if !a.Replayed {
			originals++
		}
	}
	Equal(t, "answers that are no replay", originals, 1)
	s.books.WantOrders(1)
}

func TestAReplayIsOnlyARead(t *testing.T) {
	s := setup(t)
	first := s.buy(key("k"))
	release := s.occupyWriter()
	defer release()
	wantReplay(t, s.buy(key("k")), first)
}

func TestAKnownKeyIsRecognisedBeforeStock(t *testing.T) {
	s := setup(t)
	sold := s.buy(key("sold"))
	s.restock(0)
	wantReplay(t, s.buy(key("sold")), sold)

	refused := s.buy(key("refused"))
	Equal(t, "the refusal", string(refused.Body), string(check.OutOfStock))
	Equal(t, "its state", s.stateOf(key("refused")), access.KeyFailed)
	s.restock(5)
	wantReplay(t, s.buy(key("refused")), refused)
	s.books.WantOrders(1)
}

func TestAnotherRequestUnderAKeyIsRefusedInEveryState(t *testing.T) {
	s := setup(t)
	other := key("k")
	other.Fingerprint = Fingerprint("POST", "/orders", []byte("cups"))

	finish := s.stall(key("k"))
	wantError(t, s.buy(other).err, ErrKeyReused)
	s.clock.Advance(testLease)
	wantError(t, s.buy(other).err, ErrKeyReused)
	first := finish()
	wantError(t, s.buy(other).err, ErrKeyReused)

	wantReplay(t, s.buy(key("k")), first)
	s.books.WantOrders(1)
}

func TestARepeatOfARunningRequestIsTurnedAwayOrWaits(t *testing.T) {
	s := setup(t)
	finish := s.stall(key("k"))
	s.clock.Advance(testLease - time.Millisecond)
	wantError(t, s.buy(key("k")).err, ErrKeyInProgress)
	Equal(t, "state", s.stateOf(key("k")), access.KeyInProgress)

	form := key("k")
	form.Wait = true
	impatient, cancel := context.WithTimeout(t.Context(), 3*waitStep)
	defer cancel()
	_, err := Once(impatient, s.Store, form, orderdb.PlaceOrder(Draft("MUG", 1)), reply)
	wantError(t, err, context.DeadlineExceeded)
	s.books.WantOrders(0)

	repeat := Background(func() attempt { return s.buy(form) })
	first := finish()
	wantReplay(t, repeat(), first)
	s.books.WantOrders(1)
}

func TestASlowFirstWorkerCannotCommitAfterItsSuccessor(t *testing.T) {
	s := setup(t)
	wakeFirst := s.stall(key("k"))
	s.clock.Advance(testLease)
	successor := s.buy(key("k"))
	Equal(t, "the successor's answer is a replay", successor.Replayed, false)

	wantReplay(t, wakeFirst(), successor)
	s.books.WantOrders(1)
	Equal(t, "stock", s.books.Stock("MUG"), 9)
	wantReplay(t, s.buy(key("k")), successor)
}

func TestASlowFirstWorkerCannotUndoItsSuccessorsRefusal(t *testing.T) {
	s := setup(t)
	wakeFirst := s.stall(key("k"))
	s.clock.Advance(testLease)
	s.restock(0)
	refused := s.buy(key("k"))
	s.restock(10)

	wantReplay(t, wakeFirst(), refused)
	s.books.WantOrders(0)
}

func TestASlowFirstWorkerCannotCommitWhileItsSuccessorRuns(t *testing.T) {
	s := setup(t)
	wakeFirst := s.stall(key("k"))
	s.clock.Advance(testLease)
	OK(t, s.db.Write(t.Context(), func(tx *shopdb.Tx) error { return claimKey(tx, key("k"), "successor", s.options) }))

	wantError(t, wakeFirst().err, ErrKeyInProgress)
	s.books.WantOrders(0)
	Equal(t, "holder", s.books.Column(`select holder from keys`), []string{"successor"})
}

func TestAfterACrashTheRetryTakesOverWithoutWaiting(t *testing.T) {
	s := setup(t)
	crashed := s.stall(key("k"))
	s.restart()
	Equal(t, "state after the restart", s.stateOf(key("k")), access.KeyInProgress)
	Equal(t, "the retry", s.buy(key("k")).Status, http.StatusCreated)
	wantError(t, crashed().err, ErrClosed)
	s.books.WantOrders(1)
}

func TestAnInternalErrorHasNoEffectAndReleasesTheKey(t *testing.T) {
	s := setup(t)
	for name, done := range map[string]func(orders.Order) (Answer, error){
		"error": func(orders.Order) (Answer, error) { return Answer{}, errors.New("broken") },
		"panic": func(orders.Order) (Answer, error) { panic("broken") },
	} {
		_, err := Once(t.Context(), s.Store, key("k"), orderdb.PlaceOrder(Draft("MUG", 1)), Reply[orders.Order]{Done: done})
		Equal(t, name+" is reported", err != nil, true)
		Equal(t, "state after the "+name, s.stateOf(key("k")), "none")
		s.books.WantOrders(0)
	}
	Equal(t, "the retry", s.buy(key("k")).Status, http.StatusCreated)
	s.books.WantOrders(1)
}

func TestACallerThatHangsUpAfterTheClaimStillGetsItsOrder(t *testing.T) {
	s := setup(t)
	ctx, hangUp := context.WithCancel(t.Context())
	s.gate.Arm()
	first := Background(func() attempt {
		answer, err := Once(ctx, s.Store, key("k"), orderdb.PlaceOrder(Draft("MUG", 1)), reply)
		return attempt{answer, err}
	})
	s.gate.AwaitArrival(t)
	hangUp()
	s.gate.Open()
	original := first()
	wantReplay(t, s.buy(key("k")), original)
	s.books.WantOrders(1)
}

func TestARefusalTakesBackWhatCameBeforeIt(t *testing.T) {
	s := setup(t)
	second := Product("CUP", 300, 5)
	second.Variants = append(second.Variants, catalogue.VariantEdit{SKU: "MUG"})
	onlyRefused := Reply[Saved[catalogue.Product]]{Refused: reply.Refused}
	answer := Must(Once(t.Context(), s.Store, key("k"), cataloguedb.SaveProduct(second), onlyRefused))
	Equal(t, "refusal", string(answer.Body), string(check.SKUTaken))
	Equal(t, "variants", s.books.Column(`select sku from variants`), []string{"MUG"})
	Equal(t, "state", s.stateOf(key("k")), access.KeyFailed)
}
