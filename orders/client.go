package orders

import "crypto/rand"

// Client is a program that may call the API. Keys and external references
// belong to the client, not to its token.
type Client struct {
	ID   string
	Name string
}

// NewClient returns a client and its token, which is shown once and never stored.
func NewClient(name string) (client Client, token string, err error) {
	var invalid Invalid
	invalid.line("name", name, maxNameLength)
	return Client{ID: NewID(), Name: name}, "semel_" + rand.Text() + rand.Text(), invalid.Err()
}
