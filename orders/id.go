package orders

import "github.com/google/uuid"

// NewID returns a UUID that starts with the time, so that an index of ids grows
// at its end, and goes on at random, so that a restored backup cannot hand out
// an id a second time.
func NewID() string {
	return uuid.Must(uuid.NewV7()).String()
}

// ParseID returns the canonical spelling of a hyphenated UUID.
func ParseID(text string) (string, bool) {
	const hyphenatedLength = 36
	id, err := uuid.Parse(text)
	return id.String(), err == nil && len(text) == hyphenatedLength
}
