package check

// Optional is a value that a request may give, or leave as it is.
type Optional[T any] struct {
	Set   bool
	Value T
}

// Some returns an optional value that is given.
func Some[T any](value T) Optional[T] { return Optional[T]{Set: true, Value: value} }

// Or returns the value if it was given, and else another.
func (o Optional[T]) Or(other T) T {
	if o.Set {
		return o.Value
	}
	return other
}
