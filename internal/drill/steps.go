package drill

import (
	"context"
	"errors"
	"net/http"

	"semel/internal/practice"
	"semel/orders/access"
	"semel/orders/check"
	"semel/orders/wire"
)

func replays(answers []answer) int64 {
	return countIf(answers, func(a answer) bool { return a.replayed })
}

func refusedAs(code string, answers []answer) int64 {
	return countIf(answers, func(a answer) bool { return a.Code == code })
}

func (t trial) inTurn(ctx context.Context) error {
	answers := t.orderInTurn(ctx, attempts)
	t.exactly(Fault, "repeats that the shop recognised", attempts-1, replays(answers))
	t.exactly(Answers, "answers that are the first, byte for byte", attempts,
		countIf(answers, func(a answer) bool { return a.created() && string(a.body) == string(answers[0].body) }))
	defer t.loggedRuns(1)
	return t.consequences(ctx, 1, answers)
}

func (t trial) atOnce(ctx context.Context) error {
	if err := t.restart(ctx, StallAfterClaim); err != nil {
		return err
	}
	answers := atOnce(attempts, func() answer { return t.order(ctx) })
	conflicts := countIf(answers, func(a answer) bool { return a.status == http.StatusConflict })
	t.atLeast(Fault, "requests that met the first one still running", 1, conflicts)
	for i, a := range answers {
		if a.status == http.StatusConflict {
			answers[i] = t.order(ctx) // A 409 asks the caller to try again.
		}
	}
	t.exactly(Answers, "callers who end with a success", attempts, countIf(answers, answer.created))
	defer t.loggedRuns(1)
	return t.consequences(ctx, 1, answers)
}

func (t trial) otherData(ctx context.Context) error {
	answers := []answer{t.order(ctx), t.send(ctx, orderBody(t.key, 5, "")), t.order(ctx)}
	t.exactly(Fault, "requests refused as idempotency_key_reused", 1, refusedAs("idempotency_key_reused", answers))
	defer t.loggedRuns(1)
	return t.consequences(ctx, 1, answers)
}

func (t trial) shopAnswerLost(ctx context.Context) error {
	t.networkTarget.Store(new(t.shop.url))
	answers := inTurn(attempts-1, func() answer {
		return t.call(ctx, t.networkURL, "POST /orders", t.key, orderBody(t.key, 1, ""))
	})
	t.exactly(Fault, "answers that never reached the caller", attempts-1, countIf(answers, answer.lost))
	t.exactly(Fault, "orders that the caller did not know of", 1, t.orders(ctx))
	defer t.loggedRuns(1)
	return t.consequences(ctx, 1, append(answers, t.order(ctx)))
}

func (t trial) erpAnswerLost(ctx context.Context) error {
	return t.throughERPFault(ctx, practice.LoseAnswer, "calls that the ERP acted on and hung up", "outcome=unknown",
		func(c practice.Call) bool { return c.AnswerLost })
}

func (t trial) erpDown(ctx context.Context) error {
	return t.throughERPFault(ctx, practice.Down, "calls that the ERP turned away", "outcome=failed",
		func(c practice.Call) bool { return c.Result == practice.WasDown })
}

// throughERPFault orders once, and lets a fault strike several of the order's delivery attempts.
func (t trial) throughERPFault(ctx context.Context, fault practice.Fault, what, logPhrase string, struck func(practice.Call) bool) error {
	const strikes = 3
	if err := t.erp.Load().Switch(ctx, fault, true); err != nil {
		return err
	}
	answers := t.orderInTurn(ctx, 1)
	waitErr := await(ctx, "the fault has struck", func() bool { return t.logged(t.key, logPhrase) >= strikes })
	if err := errors.Join(waitErr, t.erp.Load().Switch(ctx, fault, false)); err != nil {
		return err
	}
	calls, _ := t.inERP(ctx, t.key)
	t.atLeast(Fault, what, strikes, countIf(calls, struck))
	err := t.consequences(ctx, 1, answers)
	t.atLeast(Log, "failed attempts under the order's key", strikes, t.logged(t.key, logPhrase))
	return err
}

// killedBy sends the request to a shop that dies at a trap, and counts what the shop has left behind.
func (t trial) killedBy(ctx context.Context, trap Trap, left access.KeyState, ordersLeft int64) ([]answer, error) {
	if err := t.restart(ctx, trap); err != nil {
		return nil, err
	}
	t.killedBeforeAnswering(t.order(ctx))
	t.exactly(Fault, "keys left "+string(left), 1, t.count(ctx, `select count(*) from keys where key = ? and state = ?`, t.key, left))
	t.exactly(Fault, "orders at that moment", ordersLeft, t.orders(ctx))
	if err := t.restart(ctx, NoTrap); err != nil {
		return nil, err
	}
	return t.orderInTurn(ctx, attempts-1), nil
}

func (t trial) killAfterClaim(ctx context.Context) error {
	answers, err := t.killedBy(ctx, DieAfterClaim, access.KeyInProgress, 0)
	if err != nil {
		return err
	}
	defer t.loggedRuns(1)
	return t.consequences(ctx, 1, answers)
}

func (t trial) killAfterSave(ctx context.Context) error {
	answers, err := t.killedBy(ctx, DieAfterCommit, access.KeyCompleted, 1)
	if err != nil {
		return err
	}
	err = t.consequences(ctx, 1, answers)
	t.exactly(Log, "replays after the restart", attempts-1, t.logged(t.key, "replayed=true"))
	return err
}

func (t trial) killAfterERP(ctx context.Context) error {
	heldBefore := t.answersHeld.Load()
	t.holdAnswers.Store(true)
	answers := t.orderInTurn(ctx, 1)
	if err := await(ctx, "the ERP has acted", func() bool { return t.answersHeld.Load() > heldBefore }); err != nil {
		return err
	}
	t.kill()
	t.holdAnswers.Store(false)
	_, documents := t.inERP(ctx, t.key)
	t.exactly(Fault, "ERP documents at the kill", 1, int64(len(documents)))
	t.exactly(Fault, "attempts left without an outcome", 1, t.count(ctx, `select count(*) from attempts where outcome = ''`))
	if err := t.restart(ctx, NoTrap); err != nil {
		return err
	}
	err := t.consequences(ctx, 1, answers)
	calls, _ := t.inERP(ctx, t.key)
	t.atLeast(ERP, "calls under the order's key", 2, countIf(calls, func(c practice.Call) bool { return c.Key == t.key }))
	t.loggedRuns(1)
	return err
}

// afterExpiry sends a request, and again once its key has expired.
func (t trial) afterExpiry(ctx context.Context, externalRef string) ([]answer, error) {
	if err := t.restart(ctx, NoTrap, "--key-ttl", "200ms"); err != nil {
		return nil, err
	}
	body := orderBody(t.key, 1, externalRef)
	first := t.send(ctx, body)
	err := await(ctx, "the key has expired", func() bool {
		record, err := callAPI[wire.Key](ctx, t.harness, "GET /keys/"+t.key, "")
		return err == nil && record.State == string(access.KeyExpired)
	})
	second := t.send(ctx, body)
	t.exactly(Fault, "repeats that the shop took for new", 1, oneIf(!second.lost() && !second.replayed))
	return []answer{first, second}, err
}

func (t trial) expiredWithRef(ctx context.Context) error {
	answers, err := t.afterExpiry(ctx, "PO-7")
	if err != nil {
		return err
	}
	t.exactly(Answers, "refused as duplicate_external_ref", 1, refusedAs(string(check.DuplicateExternalRef), answers))
	defer t.loggedRuns(1)
	return t.consequences(ctx, 1, answers)
}

func (t trial) expiredWithoutRef(ctx context.Context) error {
	answers, err := t.afterExpiry(ctx, "")
	if err != nil {
		return err
	}
	err = t.consequences(ctx, 2, answers)
	_, documents := t.inERP(ctx, t.key)
	t.exactly(ERP, "different keys, so neither order is swallowed", 2, distinct(documents, func(d practice.Document) string { return d.Key }))
	t.loggedRuns(2)
	return err
}
