// Package erp carries orders into ERPs that know no idempotency keys. It holds
// what their connectors share: look first, create behind a fence, and look again.
package erp

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"semel/orders/integration"
	"semel/orders/party"
)

// Books are one ERP's records. Any call may be lost, or carried out long after it was given up.
type Books interface {
	Terms(ctx context.Context) (integration.ERPTerms, error)
	// Products returns those for sale that have one of some codes.
	Products(ctx context.Context, codes []string) ([]Product, error)

	// Customer finds the buyer by their VAT number or else their email, or creates them. However calls overlap, it creates one.
	Customer(ctx context.Context, buyer party.Details) (id int64, err error)
	// Address finds or creates a customer's delivery address.
	Address(ctx context.Context, customer int64, buyer party.Details) (id int64, err error)

	// Sales returns those with a reference, oldest first.
	Sales(ctx context.Context, reference string) ([]SalesOrder, error)
	// Numbered returns those with one of the ERP's own numbers.
	Numbered(ctx context.Context, number string) ([]SalesOrder, error)
	// Page returns the next sales, by id, that a connector has made.
	Page(ctx context.Context, after int64) ([]SalesOrder, error)

	// Create makes a sale. Of all calls for one order, earlier ones that are still
	// on their way included, one at most succeeds. The others return its sale, or are refused.
	Create(ctx context.Context, draft Draft) (SalesOrder, error)
	// Quote takes a [Drafted] sale to [Quoted].
	Quote(ctx context.Context, sale SalesOrder, buyer party.Details) error
	Confirm(ctx context.Context, sale SalesOrder) error
	// KeepDate gives a confirmed sale its order's date again, if confirming has moved it.
	KeepDate(ctx context.Context, sale SalesOrder, placedAt time.Time) error
	Amend(ctx context.Context, sale SalesOrder, amendment Amendment) error
	// AppendNote adds a line to the sale's note. It writes the whole note, so a call that is carried out twice leaves one line.
	AppendNote(ctx context.Context, sale SalesOrder, line string) error
	// Cancel returns an obstacle if the sale is too far along.
	Cancel(ctx context.Context, sale SalesOrder) error
	// Reread returns a sale as it is now.
	Reread(ctx context.Context, sale SalesOrder) (SalesOrder, error)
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
	PlacedAt  time.Time // in the shop's time zone
	Note      string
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

// Amendment is a correction of a sale that is not confirmed.
type Amendment struct {
	Buyer   party.Details
	Address int64  // for delivery
	Note    string // for the invoice; an empty one changes nothing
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

// SalesOrder is an ERP's document.
type SalesOrder struct {
	ID        int64
	Number    string
	Reference string
	Note      string // as text
	RawNote   string // as the ERP stores it, if that is not as text
	Stage     Stage
	RawDate   string // as the ERP stores it, if confirming moves it
	Customer  int64
	Address   int64
	Currency  string
	Total     int64
}

// Payer returns the details under which a new customer is made: a business's are those of its invoice.
func Payer(buyer party.Details) party.Details {
	if buyer.Billing.VATID != "" {
		buyer.Customer.Name = buyer.Billing.Name
		buyer.ShippingAddress = buyer.BillingAddress()
	}
	return buyer
}

// InvoiceNote spells out what the buyer wants on the invoice. Only an ERP's Italian modules have fields for all of it.
func InvoiceNote(buyer party.Details) string {
	b, to := buyer.Billing, buyer.BillingAddress()
	if !b.Wanted() {
		return ""
	}
	address := fmt.Sprint(to.Line1, ", ", to.PostalCode, " ", to.City, " ", to.Province, " ", to.Country)
	parts := []string{b.Name, strings.Join(strings.Fields(address), " ")}
	for _, id := range [][2]string{{"VAT", b.VATID}, {"CF", b.TaxCode}, {"SDI", b.SDICode}, {"PEC", b.PEC}} {
		if id[1] != "" {
			parts = append(parts, id[0]+" "+id[1])
		}
	}
	return strings.Join(parts, "; ")
}

// Digest is a name for a record that is the same whenever it is made of the same words, in any letter case.
func Digest(words ...string) string {
	sum := sha256.Sum256([]byte(strings.ToLower(strings.Join(words, "\n"))))
	return hex.EncodeToString(sum[:10])
}
