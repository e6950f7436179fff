package orders

import (
	"fmt"
	"maps"
	"time"

	"semel/orders/check"
)

// FulfillmentStatus says how far the goods have come.
type FulfillmentStatus string

// The fulfillment statuses.
const (
	Unfulfilled FulfillmentStatus = "unfulfilled"
	Shipped     FulfillmentStatus = "shipped"
	Delivered   FulfillmentStatus = "delivered"
)

// Shipment is an order's goods leaving. An order has one at most.
type Shipment struct {
	ID        string
	OrderID   string
	Carrier   string
	Tracking  string
	CreatedAt time.Time
}

// Check lists the malformed fields.
func (s Shipment) Check() (invalid check.Invalid) {
	invalid.OptionalLine("carrier", s.Carrier, check.MaxNameLength)
	invalid.OptionalLine("tracking", s.Tracking, check.MaxReferenceLength)
	return invalid
}

// CheckUnshipped refuses what can be done only while the goods wait to be shipped.
func (o Order) CheckUnshipped() error {
	switch {
	case o.Status == Cancelled:
		return &check.Refusal{Code: check.AlreadyCancelled, OrderID: o.ID, Detail: "This order has been cancelled."}
	case o.FulfillmentStatus != Unfulfilled:
		return &check.Refusal{Code: check.AlreadyShipped, OrderID: o.ID, Detail: "This order has been shipped."}
	default:
		return nil
	}
}

// Ship notes that the goods have left. They may do so unpaid, as for payment on delivery.
func (o *Order) Ship(shipment Shipment) error {
	if err := o.CheckUnshipped(); err != nil {
		return err
	}
	o.FulfillmentStatus = Shipped
	o.Shipment = &shipment
	o.HoldUntil = time.Time{}
	o.completeIfDone()
	return nil
}

// MarkDelivered notes that the goods have arrived.
func (o *Order) MarkDelivered() error {
	switch o.FulfillmentStatus {
	case Unfulfilled:
		return &check.Refusal{Code: check.NotShipped, OrderID: o.ID, Detail: "This order has not been shipped."}
	case Delivered:
		return &check.Refusal{Code: check.AlreadyDelivered, OrderID: o.ID, Detail: "This order is marked as delivered already."}
	default:
		o.FulfillmentStatus = Delivered
		return nil
	}
}

// Cancel ends an order whose goods have not left.
func (o *Order) Cancel() error {
	if err := o.CheckUnshipped(); err != nil {
		return err
	}
	o.Status = Cancelled
	o.HoldUntil = time.Time{}
	return nil
}

// Correction mends whom an order is for. It never changes the total.
type Correction struct {
	Customer        check.Optional[Customer]
	ShippingAddress check.Optional[Address]
	Billing         check.Optional[*Billing] // nil asks for no invoice
}

// Apply returns an order's details as the correction leaves them.
func (c Correction) Apply(d Details) Details {
	d.Customer = c.Customer.Or(d.Customer)
	d.ShippingAddress = c.ShippingAddress.Or(d.ShippingAddress)
	if c.Billing.Value != nil {
		return d.WithBilling(*c.Billing.Value)
	}
	if c.Billing.Set {
		d.Billing = Billing{}
	}
	return d
}

// CheckCorrectable refuses to change an address that is on a parcel or an invoice.
func (o Order) CheckCorrectable() error {
	if o.Erasure == ErasureDone {
		return BuyerErased(o.ID)
	}
	if o.InvoiceNumber != "" {
		return o.invoiced()
	}
	return o.CheckUnshipped()
}

// Correct applies a correction, and reports whether anything differs.
func (o *Order) Correct(c Correction, settings Settings) (changed bool, err error) {
	if o.Erasure == ErasureDone {
		return false, BuyerErased(o.ID)
	}
	before := o.Details
	// Billing can be judged only with the order's address, so the fields are checked here.
	o.Details = c.Apply(before)
	if invalid := o.Check(); len(invalid) > 0 {
		return false, invalid
	}
	if err := o.CheckCorrectable(); err != nil {
		return false, err
	}
	if from, to := before.ShippingAddress.Country, o.ShippingAddress.Country; !o.ShippingChoice.Pickup && !maps.Equal(settings.DestinationRates[from], settings.DestinationRates[to]) {
		return false, &check.Refusal{Code: check.VATWouldChange, OrderID: o.ID, Detail: fmt.Sprintf("%s has other VAT rates than %s. Cancel the order and place it again.", to, from)}
	}
	return o.Details != before, nil
}

// completeIfDone does not wait for "delivered", which many shops never learn.
func (o *Order) completeIfDone() {
	if o.Status == Open && o.Due() == 0 && o.FulfillmentStatus != Unfulfilled {
		o.Status = Completed
	}
}

// FulfillmentStatuses returns them all.
func FulfillmentStatuses() []FulfillmentStatus {
	return []FulfillmentStatus{Unfulfilled, Shipped, Delivered}
}
