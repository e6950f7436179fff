package store

import (
	"context"

	"semel/orders"
	"semel/orders/check"
)

// Change is one atomic change of the shop, described but not yet made.
type Change[T any] struct {
	work func(*tx) (T, error)
}

// Refuse is a change that was refused before it got to the store. Under [Once],
// a repeat of a request that succeeded still gets that success.
func Refuse[T any](refusal *check.Refusal) Change[T] {
	return Change[T]{func(*tx) (none T, _ error) { return none, refusal }}
}

// As names who makes a change that comes under no key.
func As[T any](actor orders.ActorKind, change Change[T]) Change[T] {
	return Change[T]{func(tx *tx) (T, error) {
		tx.actor = orders.Actor{Kind: actor}
		return change.work(tx)
	}}
}

// InTurn joins changes into one.
func InTurn[A, B any](first Change[A], second Change[B]) Change[B] {
	return Change[B]{func(tx *tx) (none B, _ error) {
		if _, err := first.work(tx); err != nil {
			return none, err
		}
		return second.work(tx)
	}}
}

// Apply makes a change for a caller that shares this process, and so cannot lose the answer.
func Apply[T any](ctx context.Context, s *Store, change Change[T]) (value T, err error) {
	err = s.admit(ctx, func(tx *tx) (err error) {
		value, err = change.work(tx)
		return err
	})
	return value, err
}
