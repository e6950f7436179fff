package shopdb

import "semel/orders/check"

// Change is one atomic change of the shop, described but not yet made.
type Change[T any] func(*Tx) (T, error)

// Saved is a record as a change left it.
type Saved[T any] struct {
	Record  T
	Created bool
}

// OnRecord is the change that runs a statement on one record, which has to exist.
func OnRecord(kind, statement, name string) Change[struct{}] {
	return func(tx *Tx) (struct{}, error) {
		changed, err := tx.Change(statement, name)
		if err == nil && changed == 0 {
			err = check.Missing(kind)
		}
		return struct{}{}, err
	}
}
