package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"semel/internal/wait"
	"semel/orders"
	"semel/orders/access"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/store/buyerdb"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// The reasons why a request under a known key is neither run nor replayed.
var (
	ErrKeyReused     = errors.New("the key was first used for another request")
	ErrKeyInProgress = errors.New("the key's first request is still running")
	ErrKeyErased     = errors.New("the key's answer was erased with its buyer")
)

// errFenced stops a holder whose key was taken over.
var errFenced = errors.New("the key has a new holder")

// waitStep is how often a waiting repeat looks at its key. An original that
// is alive takes a few milliseconds.
const waitStep = 10 * time.Millisecond

// maxRepeatsLogged keeps the log in step with what is stored: a repeat costs its sender nothing, and may come without end.
const maxRepeatsLogged = 20

// Key is an idempotency key and the request that it came with.
type Key struct {
	Scope       string // whose key it is; scopes never see each other's answers
	Value       string // empty if the caller sent none and needs none
	Fingerprint []byte
	Actor       orders.Actor
	Request     string                  // method and route, for the trace; unlike a path, a route holds no secret
	Summary     integration.HookSummary // of an incoming webhook, for its source's log

	// Wait makes a repeat wait for a running original and share its outcome,
	// instead of failing with [ErrKeyInProgress].
	Wait bool
	// Admit, if set, may turn away a request that is no repeat.
	Admit func() error
}

// Fingerprint identifies a request. The body must be in a canonical spelling.
func Fingerprint(method, path string, body []byte) []byte {
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %q %s", method, path, body))
	return digest[:]
}

// Answer is what a caller is told, the first time and on every repeat.
type Answer struct {
	Status   int
	Body     []byte
	Replayed bool
}

// Reply turns a change's outcome into its answer. It runs inside the
// transaction, so it must be quick and must not call the store.
type Reply[T any] struct {
	Done    func(T) (Answer, error)
	Refused func(*check.Refusal) (Answer, error)
}

// Once makes a change at most once per key, and gives every request under that
// key the same answer.
//
// It commits twice. The claim makes this call the key's holder. The work then
// commits the effect, its events and the answer together, and only if this call
// is still the holder. After an error, either nothing has happened or the next
// request under the key is a replay.
func Once[T any](ctx context.Context, s *Store, key Key, change Change[T], reply Reply[T]) (Answer, error) {
	return OncePrepared(ctx, s, key, Ready(change), reply)
}

// Prepared makes a change that first needs another system's answer, which no transaction may wait for. Asking must have no effect there.
type Prepared[T any] func(context.Context) Change[T]

// Ready is for a change that needs no preparing.
func Ready[T any](change Change[T]) Prepared[T] {
	return func(context.Context) Change[T] { return change }
}

// OncePrepared is [Once] with a step between the claim and the work. So a repeat never asks again.
func OncePrepared[T any](ctx context.Context, s *Store, key Key, prepare Prepared[T], reply Reply[T]) (Answer, error) {
	work := func(ctx context.Context) Change[keyResult] {
		change := prepare(ctx)
		return func(tx *shopdb.Tx) (keyResult, error) {
			tx.Key = key.Value
			tx.Actor = key.Actor
			return runChange(tx, change, reply)
		}
	}
	if key.Value == "" {
		if key.Admit != nil {
			if err := key.Admit(); err != nil {
				return Answer{}, err
			}
		}
		result, err := Apply(ctx, s, work(ctx))
		return result.answer, err
	}
	r := request{key: key, work: work}
	result, err := s.answerRequest(ctx, &r)
	s.record(ctx, &r, result, err)
	return result.answer, err
}

// request is one call of [Once] under a key.
type request struct {
	key  Key
	work Prepared[keyResult]

	wasFirst bool // it claimed a key that nobody knew
	tookOver bool // it claimed a key that its holder had abandoned

	storedRepeats int64 // of its key, when it last looked
}

// answerRequest goes on until the key has an outcome, or the request is turned away.
func (s *Store) answerRequest(ctx context.Context, r *request) (keyResult, error) {
	for {
		result, err := s.attemptOnce(ctx, r)
		if err == nil {
			return result, nil
		}
		if errors.Is(err, errFenced) {
			continue // Someone else holds the key or has finished it: look again.
		}
		if !errors.Is(err, ErrKeyInProgress) || !r.key.Wait {
			return keyResult{}, err
		}
		if !wait.For(ctx, waitStep) {
			return keyResult{}, ctx.Err()
		}
	}
}

// record counts and logs a request once, however often it had to look at its key.
func (s *Store) record(ctx context.Context, r *request, result keyResult, err error) {
	repeat := integration.Repeat{At: s.db.Now(), Status: result.answer.Status}
	switch {
	case result.answer.Replayed:
		repeat.Result = integration.Replayed
	case errors.Is(err, ErrKeyInProgress):
		repeat.Result = integration.StillBusy
	case errors.Is(err, ErrKeyReused):
		repeat.Result = integration.KeyMisused
		repeat.Summary = r.key.Summary
	case r.tookOver:
		repeat.Result = integration.TookOver
	}
	var position int64
	if repeat.Result != "" {
		position = r.storedRepeats + s.repeats.add(r.key, repeat, r.wasFirst)
	}
	// A request that took its key over has done the work, so it is logged whatever came before.
	if position > maxRepeatsLogged && repeat.Result != integration.TookOver {
		return
	}
	switch {
	case err == nil:
		s.db.Log.InfoContext(ctx, "key answered", "key", r.key.Value, "state", result.state, "status", result.answer.Status,
			"replayed", result.answer.Replayed, "order_id", result.OrderID, "event_id", result.EventID)
	case repeat.Result == integration.StillBusy || repeat.Result == integration.KeyMisused:
		s.db.Log.InfoContext(ctx, "key refused", "key", r.key.Value, "reason", repeat.Result)
	}
	if position == maxRepeatsLogged {
		s.db.Log.InfoContext(ctx, "further repeats of this key are counted, but not logged", "key", r.key.Value)
	}
}

// keyResult is how a key's request ended.
type keyResult struct {
	shopdb.Effects

	state   access.KeyState
	answer  Answer
	refusal check.Code
}

// runChange runs a change. A refusal takes back its effects, but is an outcome like any other.
func runChange[T any](tx *shopdb.Tx, change Change[T], reply Reply[T]) (keyResult, error) {
	value, err := change(tx)
	if refusal, refused := errors.AsType[*check.Refusal](err); refused {
		if err := tx.Undo(); err != nil {
			return keyResult{}, err
		}
		tx.OrderID = refusal.OrderID
		if refusal.Duplicate {
			tx.Counts.DuplicatesBlocked++
		}
		answer, err := reply.Refused(refusal)
		return keyResult{Effects: tx.Effects, state: access.KeyFailed, answer: answer, refusal: refusal.Code}, err
	}
	if err != nil {
		return keyResult{}, err
	}
	answer, err := reply.Done(value)
	return keyResult{Effects: tx.Effects, state: access.KeyCompleted, answer: answer}, err
}

// attemptOnce looks at the key, and then replays its answer, refuses the request, or claims the key and does the work.
func (s *Store) attemptOnce(ctx context.Context, r *request) (keyResult, error) {
	key, holder := r.key, rand.Text()
	// Looking first keeps replays and refusals off the writer.
	stored, err := shopdb.ReadOne(ctx, s.db, func(c *sqlite.Conn) (keyRow, error) {
		return getKey(c, key.Scope, key.Value, s.db.Clock.Read())
	})
	if err != nil && !check.IsMissing(err) {
		return keyResult{}, err
	}
	isNew := check.IsMissing(err) || stored.State == access.KeyExpired
	if !isNew {
		r.storedRepeats = stored.repeats
		switch {
		case !bytes.Equal(stored.fingerprint, key.Fingerprint):
			return keyResult{}, ErrKeyReused
		case stored.answer.Status == buyerdb.StatusErased:
			return keyResult{}, ErrKeyErased
		case stored.State != access.KeyInProgress:
			stored.answer.Replayed = true
			return keyResult{Effects: shopdb.Effects{OrderID: stored.OrderID}, state: stored.State, answer: stored.answer}, nil
		case stored.held:
			return keyResult{}, ErrKeyInProgress
		}
		// The holder's lease has run out, so this request takes the key over.
	}
	if isNew && key.Admit != nil {
		if err := key.Admit(); err != nil {
			return keyResult{}, err
		}
	}
	if err := s.db.Admit(ctx, func(tx *shopdb.Tx) error { return claimKey(tx, key, holder, s.options) }); err != nil {
		return keyResult{}, err
	}
	r.wasFirst = isNew
	r.tookOver = !isNew
	return s.workOnKey(ctx, r, holder)
}

// workOnKey does the work of a key that was just claimed.
func (s *Store) workOnKey(ctx context.Context, r *request, holder string) (keyResult, error) {
	if s.options.AfterClaim != nil {
		s.options.AfterClaim(r.key)
	}
	// The work ignores a caller that hangs up now, whose retry would otherwise have to wait for the lease.
	result, err := s.workAsHolder(context.WithoutCancel(ctx), r, holder)
	if err == nil && s.options.AfterCommit != nil {
		s.options.AfterCommit(r.key)
	}
	return result, err
}

func (s *Store) workAsHolder(ctx context.Context, r *request, holder string) (result keyResult, err error) {
	work := r.work(ctx)
	err = s.db.Write(ctx, func(tx *shopdb.Tx) (err error) {
		if result, err = work(tx); err != nil {
			return err
		}
		return finishKey(tx, r.key, holder, result)
	})
	if err != nil && !errors.Is(err, errFenced) {
		// If releasing fails too, the key is free once its lease runs out.
		err = errors.Join(err, s.db.Write(ctx, func(tx *shopdb.Tx) error { return releaseKey(tx, r.key, holder) }))
	}
	return result, err
}
