// Package erp carries orders into ERPs that know no idempotency keys. It holds
// what their connectors share: look first, create behind a fence, and look again.
package erp

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"semel/orders"
)

// Books are one ERP's records. Any call may be lost, or carried out long after it was given up.
type Books interface {
	Terms(ctx context.Context) (orders.ERPTerms, error)
	// Products returns those for sale that have one of some codes.
	Products(ctx context.Context, codes []string) ([]Product, error)

	// Customer finds the buyer by their email, or creates them. However calls overlap, it creates one.
	Customer(ctx context.Context, buyer orders.Details) (id int64, err error)
	// Address finds or creates a customer's delivery address.
	Address(ctx context.Context, customer int64, buyer orders.Details) (id int64, err error)

	// Sales returns those with a reference, oldest first.
	Sales(ctx context.Context, reference string) ([]Sale, error)
	// Page returns the next sales, by id, that a connector has made.
	Page(ctx context.Context, after int64) ([]Sale, error)

	// Create makes a sale. Of all calls for one order, earlier ones that are still
	// on their way included, one at most succeeds. The others return its sale, or are refused.
	Create(ctx context.Context, draft Draft) (Sale, error)
	// Quote takes a [Drafted] sale to [Quoted].
	Quote(ctx context.Context, sale Sale, address int64) error
	Confirm(ctx context.Context, sale Sale) error
	Readdress(ctx context.Context, sale Sale, address int64) error
	// Cancel returns an obstacle if the sale is too far along.
	Cancel(ctx context.Context, sale Sale) error
	// Reread returns a sale as it is now.
	Reread(ctx context.Context, sale Sale) (Sale, error)
}

// PageLength keeps a page within a call's timeout: an ERP may add each sale up as it is read.
const PageLength = 100

// Product is something that an ERP sells.
type Product struct {
	ID   int64
	Code string
	Unit int64 // of measure
}

// Draft is a sale to be made.
type Draft struct {
	OrderID   string
	Reference string
	PlacedAt  time.Time
	Currency  string
	Customer  int64
	Address   int64
	Lines     []Line
}

// Line is a line of a draft.
type Line struct {
	Product  Product
	Quantity int64
	Price    string // of one, in major units
	Tax      int64
}

// Stage says how far a sale has come.
type Stage int

// The stages.
const (
	Drafted Stage = iota // it is not whole, and may have no number
	Quoted
	Confirmed
	Cancelled
)

// Sale is an ERP's document.
type Sale struct {
	ID        int64
	Number    string
	Reference string
	Stage     Stage
	Customer  int64
	Address   int64
	Currency  string
	Total     int64
}

// Mark is a name for a record that is the same whenever it is made of the same words, in any letter case.
func Mark(words ...string) string {
	sum := sha256.Sum256([]byte(strings.ToLower(strings.Join(words, "\n"))))
	return hex.EncodeToString(sum[:10])
}
