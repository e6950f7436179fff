package orders

import (
	"fmt"
	"slices"
	"time"

	"semel/orders/check"
)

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

// PaymentStatus follows from the amounts. An order of nothing is paid from the start.
func (o Order) PaymentStatus() PaymentStatus {
	switch {
	case o.Refunded() > 0 && o.Refunded() >= o.Paid():
		return Refunded
	case o.Refunded() > 0:
		return PartiallyRefunded
	case o.Paid() >= o.Total:
		return Paid
	case o.Paid() > 0:
		return PartiallyPaid
	default:
		return Unpaid
	}
}

// Due is what the buyer has yet to pay.
func (o Order) Due() int64 { return max(o.Total-o.Paid(), 0) }

// OwedBack is money that was received for an order that is cancelled, or beyond its total.
func (o Order) OwedBack() int64 {
	if o.Status != Cancelled {
		return max(o.Refundable()-o.Total, 0)
	}
	return o.Refundable()
}

// Payment is money received for an order.
type Payment struct {
	ID        string
	OrderID   string
	Amount    int64
	Reference string // such as a bank transfer's; it makes one payment per order for good
	ByCard    bool   // then the reference is Stripe's
	CreatedAt time.Time
}

// PaymentStatuses returns them all.
func PaymentStatuses() []PaymentStatus {
	return []PaymentStatus{Unpaid, PartiallyPaid, Paid, PartiallyRefunded, Refunded}
}

// Paid is the money that has come in.
func (o Order) Paid() (sum int64) {
	for _, payment := range o.Payments {
		sum += payment.Amount
	}
	return sum
}

// RecordPayment books money that was received. That is a fact, so it is booked for a cancelled order too.
type RecordPayment struct {
	Amount    int64
	Reference string
}

// Check lists the malformed fields.
func (r RecordPayment) Check() (invalid check.Invalid) {
	invalid.Between("amount", r.Amount, 1, check.MaxAmount)
	invalid.OptionalLine("reference", r.Reference, check.MaxReferenceLength)
	return invalid
}

func (r RecordPayment) apply(c *change) error {
	o := c.Order
	// The reference comes first: the repeat of a full payment is a duplicate, not an excess.
	if i := o.paymentWithReference(r.Reference); i >= 0 {
		refusal := o.refusal(check.DuplicatePayment, fmt.Sprintf("This reference already belongs to the payment %s.", o.Payments[i].ID))
		refusal.PaymentID = o.Payments[i].ID
		refusal.Duplicate = true
		return refusal
	}
	if r.Amount > o.Due() {
		return o.refusal(check.PaymentExceedsTotal, fmt.Sprintf("Only %d minor units of this order are still due.", o.Due()))
	}
	c.addPayment(Payment{Amount: r.Amount, Reference: r.Reference})
	return nil
}

// paymentWithReference returns the payment's position, or -1.
func (o Order) paymentWithReference(reference string) int {
	return slices.IndexFunc(o.Payments, func(p Payment) bool { return reference != "" && p.Reference == reference })
}

func (c *change) addPayment(payment Payment) {
	payment.ID = NewID()
	payment.OrderID = c.Order.ID
	payment.CreatedAt = c.facts.Now
	c.Order.Payments = append(c.Order.Payments, payment)
	c.Order.HoldUntil = time.Time{}
	if c.Order.Due() > 0 {
		c.emit(Entry{Type: OrderPartiallyPaid, Payment: &payment})
	} else {
		c.emit(Entry{Type: OrderPaid, Payment: &payment})
	}
}
