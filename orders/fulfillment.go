package orders

import (
	"slices"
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

// checkUnshipped refuses what can be done only while the goods wait to be shipped.
func (o Order) checkUnshipped() error {
	switch {
	case o.Status == Cancelled:
		return o.cancelled()
	case o.FulfillmentStatus != Unfulfilled:
		return o.refusal(check.AlreadyShipped, "This order has been shipped.")
	default:
		return nil
	}
}

func (o Order) cancelled() error {
	return o.refusal(check.AlreadyCancelled, "This order has been cancelled.")
}

// FulfillmentStatuses returns them all.
func FulfillmentStatuses() []FulfillmentStatus {
	return []FulfillmentStatus{Unfulfilled, Shipped, Delivered}
}

// HasGoodsToShip reports whether any unit is neither shipped nor credited.
func (o Order) HasGoodsToShip() bool {
	if o.FulfillmentStatus != Unfulfilled {
		return false
	}
	credited := o.CreditedUnits()
	return slices.ContainsFunc(o.Lines, func(line Line) bool { return credited[line.ID] < line.Quantity })
}

// Ship notes that all the goods that are not credited have left. They may do so unpaid, as for payment on delivery.
type Ship struct{ Carrier, Tracking string }

// Check lists the malformed fields.
func (s Ship) Check() (invalid check.Invalid) {
	invalid.OptionalLine("carrier", s.Carrier, check.MaxNameLength)
	invalid.OptionalLine("tracking", s.Tracking, check.MaxReferenceLength)
	return invalid
}

func (s Ship) apply(c *change) error {
	o := &c.Order
	if err := o.checkUnshipped(); err != nil {
		return err
	}
	if !o.HasGoodsToShip() {
		return o.refusal(check.NothingToShip, "All of this order's goods are credited.")
	}
	credited := o.CreditedUnits()
	for i, line := range o.Lines {
		o.Lines[i].Shipped = line.Quantity - credited[line.ID]
	}
	o.Shipment = &Shipment{
		ID: NewID(), OrderID: o.ID, CreatedAt: c.facts.Now,
		Carrier: o.unlessErased(s.Carrier), Tracking: o.unlessErased(s.Tracking),
	}
	o.FulfillmentStatus = Shipped
	c.emit(Entry{Type: OrderShipped})
	return nil
}

// MarkDelivered notes that the goods have arrived.
type MarkDelivered struct{}

func (MarkDelivered) apply(c *change) error {
	switch c.Order.FulfillmentStatus {
	case Unfulfilled:
		return c.Order.refusal(check.NotShipped, "This order has not been shipped.")
	case Delivered:
		return c.Order.refusal(check.AlreadyDelivered, "This order is marked as delivered already.")
	}
	c.Order.FulfillmentStatus = Delivered
	c.emit(Entry{Type: OrderDelivered})
	return nil
}
