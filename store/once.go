package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"semel/orders"
)

// The reasons why a request under a known key is neither run nor replayed.
var (
	ErrKeyReused     = errors.New("the key was first used for another request")
	ErrKeyInProgress = errors.New("the key's first request is still running")
)

// errFenced stops a holder whose key was taken over.
var errFenced = errors.New("the key has a new holder")

// waitStep is how often a waiting repeat looks at its key. An original that
// is alive takes a few milliseconds.
const waitStep = 10 * time.Millisecond

// Key is an idempotency key and the request that it came with.
type Key struct {
	Scope       string // whose key it is; scopes never see each other's answers
	Value       string // empty if the caller sent none and needs none
	Fingerprint []byte

	// Wait makes a repeat wait for a running original and share its outcome,
	// instead of failing with [ErrKeyInProgress].
	Wait bool
}

// Fingerprint identifies a request. The body must be in a canonical spelling.
func Fingerprint(method, path string, body []byte) []byte {
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %q %s", method, path, body))
	return digest[:]
}

// Change is one atomic change of the shop, described but not yet made.
type Change[T any] struct {
	work func(*tx) (T, error)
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
	Refused func(*orders.Refusal) (Answer, error)
}

// Apply makes a change for a caller that shares this process, and so cannot lose the answer.
func Apply[T any](ctx context.Context, s *Store, change Change[T]) (value T, err error) {
	err = s.admit(ctx, func(tx *tx) (err error) {
		value, err = change.work(tx)
		return err
	})
	return value, err
}

// Once makes a change at most once per key, and gives every request under that
// key the same answer.
//
// It commits twice. The claim makes this call the key's holder. The work then
// commits the effect, its events and the answer together, and only if this call
// is still the holder. After an error, either nothing has happened or the next
// request under the key is a replay.
func Once[T any](ctx context.Context, s *Store, key Key, change Change[T], reply Reply[T]) (Answer, error) {
	work := func(tx *tx) (outcome, error) { return decide(tx, change, reply) }
	if key.Value == "" {
		result, err := Apply(ctx, s, Change[outcome]{work})
		return result.answer, err
	}
	for {
		result, err := s.attemptOnce(ctx, key, work)
		switch {
		case err == nil:
			s.options.Log.InfoContext(ctx, "key answered", "key", key.Value, "state", result.state,
				"status", result.answer.Status, "replayed", result.answer.Replayed, "order_id", result.orderID)
			return result.answer, nil
		case errors.Is(err, errFenced):
			// Someone else holds the key or has finished it: look again.
		case errors.Is(err, ErrKeyInProgress) && key.Wait:
			select {
			case <-time.After(waitStep):
			case <-ctx.Done():
				return Answer{}, ctx.Err()
			}
		default:
			return Answer{}, err
		}
	}
}

// outcome is how a key's request ended.
type outcome struct {
	state   orders.KeyState
	answer  Answer
	orderID string
}

// decide runs a change. A refusal takes back its effects, but is an outcome like any other.
func decide[T any](tx *tx, change Change[T], reply Reply[T]) (outcome, error) {
	value, err := change.work(tx)
	if refusal, refused := errors.AsType[*orders.Refusal](err); refused {
		if err := tx.undo(); err != nil {
			return outcome{}, err
		}
		answer, err := reply.Refused(refusal)
		return outcome{state: orders.KeyFailed, answer: answer}, err
	}
	if err != nil {
		return outcome{}, err
	}
	answer, err := reply.Done(value)
	return outcome{state: orders.KeyCompleted, answer: answer, orderID: tx.orderID}, err
}

func (s *Store) attemptOnce(ctx context.Context, key Key, work func(*tx) (outcome, error)) (outcome, error) {
	// Looking first keeps replays and refusals off the writer.
	known, err := read(ctx, s, func(c *conn) (keyRow, error) { return getKey(c, key.Scope, key.Value, s.Now()) })
	switch {
	case orders.IsMissing(err):
	case err != nil:
		return outcome{}, err
	case known.State == orders.KeyExpired:
	case !bytes.Equal(known.fingerprint, key.Fingerprint):
		return outcome{}, ErrKeyReused
	case known.State != orders.KeyInProgress:
		known.answer.Replayed = true
		return outcome{known.State, known.answer, known.OrderID}, nil
	case known.held:
		return outcome{}, ErrKeyInProgress
	}

	holder := rand.Text()
	if err := s.admit(ctx, func(tx *tx) error { return claimKey(tx, key, holder, s.options) }); err != nil {
		return outcome{}, err
	}
	if s.options.AfterClaim != nil {
		s.options.AfterClaim(key)
	}
	// A caller that hangs up now would leave its own retry waiting for the lease.
	return s.workAsHolder(context.WithoutCancel(ctx), key, holder, work)
}

func (s *Store) workAsHolder(ctx context.Context, key Key, holder string, work func(*tx) (outcome, error)) (result outcome, err error) {
	err = s.write(ctx, func(tx *tx) (err error) {
		tx.key = key.Value
		if result, err = work(tx); err != nil {
			return err
		}
		return finishKey(tx, key, holder, result)
	})
	if err != nil && !errors.Is(err, errFenced) {
		// If this fails too, the lease frees the key.
		err = errors.Join(err, s.write(ctx, func(tx *tx) error { return releaseKey(tx, key, holder) }))
	}
	return result, err
}
