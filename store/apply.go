package store

import (
	"context"

	"semel/orders"
	"semel/orders/check"
)

// Refuse is a change that was refused before it got to the store. Under [Once],
// a repeat of a request that succeeded still gets that success.
func Refuse[T any](refusal *check.Refusal) Change[T] {
	return func(*tx) (none T, _ error) { return none, refusal }
}

// As names who makes a change that comes under no key.
func As[T any](actor orders.ActorKind, change Change[T]) Change[T] {
	return func(tx *tx) (T, error) {
		tx.actor = orders.Actor{Kind: actor}
		return change(tx)
	}
}

// InTurn joins two changes into one.
func InTurn[A, B any](first Change[A], second Change[B]) Change[B] {
	return func(tx *tx) (none B, _ error) {
		if _, err := first(tx); err != nil {
			return none, err
		}
		return second(tx)
	}
}

// Apply makes a change for a caller that shares this process, and so cannot lose the answer.
func Apply[T any](ctx context.Context, s *Store, change Change[T]) (value T, err error) {
	err = s.db.admit(ctx, func(tx *tx) (err error) {
		value, err = change(tx)
		return err
	})
	return value, err
}
