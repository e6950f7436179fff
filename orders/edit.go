package orders

// Edit is a value that a request may set or leave as it is.
type Edit[T any] struct {
	Set   bool
	Value T
}

// To returns the edit that sets a value.
func To[T any](value T) Edit[T] { return Edit[T]{Set: true, Value: value} }

// Or returns the edit's value, or the current one if the edit sets none.
func (e Edit[T]) Or(current T) T {
	if e.Set {
		return e.Value
	}
	return current
}
