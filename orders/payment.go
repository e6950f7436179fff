package orders

import (
	"fmt"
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

// Due is what the buyer has yet to pay.
func (o Order) Due() int64 { return max(o.Total-o.Paid, 0) }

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

// Check lists the malformed fields.
func (p Payment) Check() (invalid check.Invalid) {
	invalid.Between("amount", p.Amount, 1, 2*check.MaxTotal) // VAT can nearly double a total.
	invalid.OptionalLine("reference", p.Reference, check.MaxReferenceLength)
	return invalid
}

// Pay books a payment, and returns the event that this is. Money that has
// arrived is a fact, so it is booked for a cancelled order too, and from a card even beyond the total.
func (o *Order) Pay(p Payment) (EventType, error) {
	if p.Amount > o.Due() && !p.ByCard {
		return "", &check.Refusal{
			Code: check.PaymentExceedsTotal, OrderID: o.ID,
			Detail: fmt.Sprintf("Only %d minor units of this order are still due.", o.Due()),
		}
	}
	o.Paid = o.Paid + p.Amount
	o.HoldUntil = time.Time{}
	o.completeIfDone()
	if o.Due() > 0 {
		return OrderPartiallyPaid, nil
	}
	return OrderPaid, nil
}

// ReferenceTaken refuses to book a payment a second time.
func ReferenceTaken(existing Payment) *check.Refusal {
	return &check.Refusal{
		Code: check.DuplicatePayment, Duplicate: true, OrderID: existing.OrderID, PaymentID: existing.ID,
		Detail: fmt.Sprintf("This reference already belongs to the payment %s.", existing.ID),
	}
}

// PaymentStatuses returns them all.
func PaymentStatuses() []PaymentStatus {
	return []PaymentStatus{Unpaid, PartiallyPaid, Paid, PartiallyRefunded, Refunded}
}
