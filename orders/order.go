package orders

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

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

// Order is what a buyer has bought. It keeps its own copy of names, prices and addresses, and its sums follow from its records.
type Order struct {
	Details
	Origin
	Bill

	ID                string
	Number            int64
	Version           int64  // the sequence of its last event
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
	Payments          []Payment // oldest first, like all its records
	Refunds           []Refund
	HoldUntil         time.Time // when it is cancelled unless something is paid; zero is never
	Erasure           Erasure
	CreatedAt         time.Time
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

// PlacingFacts are all that placing an order needs to know beside the draft.
type PlacingFacts struct {
	PricingFacts

	Number int64  // the next of the series
	Key    string // of the click or API call
	Actor  Actor
}

// Place makes an order of a draft, or refuses it.
func Place(draft Draft, facts PlacingFacts) (Outcome, error) {
	if err := facts.checkStock(draft.Items); err != nil {
		return Outcome{}, err
	}
	bill, err := facts.PriceDraft(draft)
	if err != nil {
		return Outcome{}, err
	}
	id := NewID()
	c := &change{facts: Facts{Settings: facts.Settings, Now: facts.At, Actor: facts.Actor}}
	c.Order = Order{
		Details: draft.Details, Origin: draft.Origin, Bill: bill,
		ID: id, Number: facts.Number, Key: facts.Key, PageToken: newPageToken(id),
		PaymentMethod: draft.PaymentMethod, TermsVersion: draft.Terms.Version(), Language: draft.Language,
		Status: Open, FulfillmentStatus: Unfulfilled, CreatedAt: facts.At,
	}
	for i := range bill.Lines {
		line := &c.Order.Lines[i]
		line.TookStock = facts.Offers[line.SKU].Stock != nil
		c.moveStock(*line, -line.Quantity, catalogue.Sold)
	}
	if bill.Coupon != "" {
		c.CouponUses = 1
	}
	if bill.Total > 0 {
		c.startHold()
	}
	c.emit(Entry{Type: OrderCreated})
	return c.Outcome, nil
}

func (t PricingFacts) checkStock(items []Item) error {
	wanted := map[string]int64{} // A SKU may stand on several lines.
	for _, item := range items {
		offer, onSale := t.Offers[item.SKU]
		if !onSale {
			return catalogue.SKUNotOnSale(item.SKU)
		}
		wanted[item.SKU] += item.Quantity
		if !offer.Covers(wanted[item.SKU]) {
			return outOfStock(item.SKU, *offer.Stock)
		}
	}
	return nil
}

func outOfStock(sku string, available int64) *check.Refusal {
	return &check.Refusal{
		Code: check.OutOfStock, SKU: sku, Available: &available,
		Detail: fmt.Sprintf("The order asks for more of %q than the %d in stock.", sku, available),
	}
}

// clone returns a copy that shares no list which an action changes.
func (o Order) clone() Order {
	o.Lines = slices.Clone(o.Lines)
	o.Payments = slices.Clone(o.Payments)
	o.Refunds = slices.Clone(o.Refunds)
	return o
}

// refreshStatus does not wait for "delivered", which many shops never learn.
func (o *Order) refreshStatus() {
	if o.Status == Open && o.Due() == 0 && o.FulfillmentStatus != Unfulfilled {
		o.Status = Completed
	}
}
