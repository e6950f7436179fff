package orders

import (
	"crypto/rand"
	"fmt"
	"strings"
	"time"
)

// Status says whether anything is left to do about an order.
type Status string

// Open is the status of an order that is neither completed nor cancelled.
const Open Status = "open"

// FulfillmentStatus says how far the goods have come.
type FulfillmentStatus string

// Unfulfilled is the fulfillment status of an order whose goods have not left.
const Unfulfilled FulfillmentStatus = "unfulfilled"

// PaymentStatus says how much of an order's total has been received and kept.
type PaymentStatus string

// The payment statuses.
const (
	Unpaid            PaymentStatus = "unpaid"
	PartiallyPaid     PaymentStatus = "partially_paid"
	Paid              PaymentStatus = "paid"
	PartiallyRefunded PaymentStatus = "partially_refunded"
	Refunded          PaymentStatus = "refunded"
)

// Item asks for a quantity of a variant.
type Item struct {
	SKU      string
	Quantity int64
}

// Check lists the malformed fields.
func (i Item) Check() (invalid Invalid) {
	invalid.sku(i.SKU)
	invalid.between("quantity", i.Quantity, 1, MaxQuantity)
	return invalid
}

// Origin says where an order came from: a cart, or an API client. A cart, and a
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

	Items []Item
}

// Check lists the malformed fields.
func (d Draft) Check() Invalid {
	invalid := d.Details.Check()
	invalid.optionalLine("external_ref", d.ExternalRef, maxReferenceLength)
	invalid.count("lines", len(d.Items), 1, MaxLines)
	for i, item := range d.Items {
		invalid.withinItem("lines", i, item.Check())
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
	Status            Status
	FulfillmentStatus FulfillmentStatus
	Paid              int64
	Refunded          int64
	CreatedAt         time.Time
}

// Place makes an order of a draft, or refuses it. The offers are those on sale
// among the draft's SKUs.
func Place(draft Draft, offers map[string]Offer, settings Settings, key string, now time.Time) (Order, error) {
	lines := make([]Line, len(draft.Items))
	wanted := map[string]int64{} // a SKU may stand on several lines
	for i, item := range draft.Items {
		offer, onSale := offers[item.SKU]
		if !onSale {
			return Order{}, SKUNotOnSale(item.SKU)
		}
		wanted[item.SKU] += item.Quantity
		if !offer.Covers(wanted[item.SKU]) {
			return Order{}, &Refusal{
				Code: OutOfStock, SKU: item.SKU, Available: offer.Stock,
				Detail: fmt.Sprintf("The order asks for more of %q than the %d in stock.", item.SKU, *offer.Stock),
			}
		}
		lines[i] = offer.Line(item.Quantity)
	}
	bill, err := Price(settings, lines)
	if err != nil {
		return Order{}, err
	}
	id := NewID()
	return Order{
		Details: draft.Details, Origin: draft.Origin, Bill: bill,
		ID: id, Key: key, PageToken: newPageToken(id),
		Status: Open, FulfillmentStatus: Unfulfilled, CreatedAt: now,
	}, nil
}

// PaymentStatus follows from the amounts. An order of nothing is paid from the start.
func (o Order) PaymentStatus() PaymentStatus {
	switch {
	case o.Refunded > 0 && o.Refunded >= o.Paid:
		return Refunded
	case o.Refunded > 0:
		return PartiallyRefunded
	case o.Paid >= o.Total:
		return Paid
	case o.Paid > 0:
		return PartiallyPaid
	default:
		return Unpaid
	}
}

// ExternalRefTaken refuses a second order under one client's reference.
func ExternalRefTaken(orderID string) *Refusal {
	return &Refusal{
		Code: DuplicateExternalRef, OrderID: orderID,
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
