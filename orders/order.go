package orders

import (
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/legal"
)

// Status says whether anything is left to do about an order.
type Status string

// The statuses of an order.
const (
	Open      Status = "open"
	Completed Status = "completed" // paid in full and shipped
	Cancelled Status = "cancelled"
)

// Item asks for a quantity of a variant.
type Item struct {
	SKU      string
	Quantity int64
}

// Check lists the malformed fields.
func (i Item) Check() (invalid check.Invalid) {
	catalogue.CheckSKU(&invalid, i.SKU)
	invalid.Between("quantity", i.Quantity, 1, check.MaxQuantity)
	return invalid
}

// Origin says where an order came from: a cart, an API client or neither. A cart, and a
// client's external reference, each make one order for good.
type Origin struct {
	CartID      string
	ClientID    string
	ExternalRef string
}

// Draft asks for an order. It names no prices: those are the shop's to set.
type Draft struct {
	Details
	Origin
	Choices

	Items []Item

	// Only the checkout has these.
	Terms    legal.Page
	Language string
}

// Choices say how an order is to be shipped and paid. Each may be empty.
type Choices struct {
	ShippingMethod string
	PaymentMethod  PaymentMethod
	Coupon         string
}

// Check lists the malformed fields.
func (d Draft) Check() check.Invalid {
	invalid := d.Details.Check()
	invalid.OptionalLine("external_ref", d.ExternalRef, check.MaxReferenceLength)
	invalid.OptionalLine("shipping_method", d.ShippingMethod, check.MaxCodeLength)
	invalid.OptionalLine("coupon", d.Coupon, check.MaxCodeLength)
	invalid.Count("lines", len(d.Items), 1, check.MaxLines)
	for i, item := range d.Items {
		invalid.WithinItem("lines", i, item.Check())
	}
	return invalid
}

// Order is a sale. It keeps its own copy of names, prices and addresses.
type Order struct {
	Details
	Origin
	Bill

	ID                string
	Number            int64  // given when the order is stored
	Key               string // the idempotency key of the click or API call
	PageToken         string // whoever knows it may see the order's page
	PaymentMethod     PaymentMethod
	TermsVersion      string
	Language          string // of the checkout; empty if there was none
	Status            Status
	FulfillmentStatus FulfillmentStatus
	Shipment          *Shipment // nil until it is shipped
	InvoiceNumber     string    // empty until it is invoiced
	InvoiceID         string    // if the invoice is Semel's own
	Paid              int64
	Refunded          int64
	Refunding         int64     // on its way back to a card
	HoldUntil         time.Time // when it is cancelled unless something is paid; zero is never
	Erasure           Erasure
	CreatedAt         time.Time
}

// Dossier is what an order's pages show beside the order.
type Dossier struct {
	Invoices    []Invoice // its own invoice, and then its credit notes
	Withdrawal  Withdrawal
	Restockable []Item
	Cards       []CardBalance
	Attempt     CardAttempt // the last
}

// Place makes an order of a draft, or refuses it.
func Place(draft Draft, tariff PricingFacts, key string) (Order, error) {
	wanted := map[string]int64{} // a SKU may stand on several lines
	for _, item := range draft.Items {
		offer, onSale := tariff.Offers[item.SKU]
		if !onSale {
			return Order{}, catalogue.SKUNotOnSale(item.SKU)
		}
		wanted[item.SKU] += item.Quantity
		if !offer.Covers(wanted[item.SKU]) {
			return Order{}, &check.Refusal{
				Code: check.OutOfStock, SKU: item.SKU, Available: offer.Stock,
				Detail: fmt.Sprintf("The order asks for more of %q than the %d in stock.", item.SKU, *offer.Stock),
			}
		}
	}
	bill, err := tariff.PriceDraft(draft)
	if err != nil {
		return Order{}, err
	}
	var holdUntil time.Time
	if bill.Total > 0 && draft.PaymentMethod != "" {
		holdUntil = tariff.Settings.Holds.until(draft.PaymentMethod, tariff.At)
	}
	id := NewID()
	return Order{
		Details: draft.Details, Origin: draft.Origin, Bill: bill,
		ID: id, Key: key, PageToken: newPageToken(id),
		PaymentMethod: draft.PaymentMethod, TermsVersion: draft.Terms.Version(), Language: draft.Language,
		Status: Open, FulfillmentStatus: Unfulfilled, HoldUntil: holdUntil, CreatedAt: tariff.At,
	}, nil
}

// ExternalRefTaken refuses a second order under one client's reference.
func ExternalRefTaken(orderID string) *check.Refusal {
	return &check.Refusal{
		Code: check.DuplicateExternalRef, Duplicate: true, OrderID: orderID,
		Detail: fmt.Sprintf("This external_ref already belongs to the order %s.", orderID),
	}
}

// newPageToken joins the order's id to a secret. The id finds the order, which
// spares every order a write to an index of random text.
func newPageToken(orderID string) string {
	return strings.ReplaceAll(orderID, "-", "") + strings.ToLower(rand.Text())
}

// OrderIDOfPage returns the id of the order that a page token claims to open.
func OrderIDOfPage(token string) string {
	if len(token) < 32 {
		return ""
	}
	return strings.Join([]string{token[:8], token[8:12], token[12:16], token[16:20], token[20:32]}, "-")
}

// Statuses returns them all.
func Statuses() []Status { return []Status{Open, Completed, Cancelled} }
