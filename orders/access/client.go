package access

import (
	"crypto/rand"
	"slices"
	"time"

	"semel/orders"
	"semel/orders/check"
)

// Rights say what an API client may do.
type Rights string

// The rights. Each includes those before it.
const (
	MayRead       Rights = "read"
	MayWrite      Rights = "write"
	MayAdminister Rights = "administer" // destinations too, which decide where customers' data goes
)

// AllRights lists the rights from least to most.
func AllRights() []Rights { return []Rights{MayRead, MayWrite, MayAdminister} }

// Include reports whether the rights are at least the needed ones.
func (r Rights) Include(needed Rights) bool {
	return slices.Index(AllRights(), r) >= slices.Index(AllRights(), needed)
}

// Client is a program that may call the API. Keys and external references
// belong to the client, not to its token.
type Client struct {
	ID        string
	Name      string
	Rights    Rights
	Revoked   bool
	CreatedAt time.Time
}

// NewClient returns a client that is yet to be stored.
func NewClient(name string, rights Rights) (Client, error) {
	var invalid check.Invalid
	invalid.Line("name", name, check.MaxNameLength)
	if !slices.Contains(AllRights(), rights) {
		invalid.Add("rights", "must be read, write or administer")
	}
	return Client{ID: orders.NewID(), Name: name, Rights: rights}, invalid.Err()
}

// NewToken returns an API token, which is shown once and never stored.
func NewToken() string { return "semel_" + rand.Text() + rand.Text() }

// CheckActive refuses to change a revoked client, as revoking is permanent.
func (c Client) CheckActive() error {
	if c.Revoked {
		return &check.Refusal{Code: check.ClientRevoked, Detail: "This client was revoked."}
	}
	return nil
}
