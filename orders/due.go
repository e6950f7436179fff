package orders

import "slices"

// PaymentStatus says how much of what an order comes to has been received and kept.
type PaymentStatus string

// The payment statuses.
const (
	Unpaid            PaymentStatus = "unpaid"
	PartiallyPaid     PaymentStatus = "partially_paid"
	Paid              PaymentStatus = "paid"
	PartiallyRefunded PaymentStatus = "partially_refunded"
	Refunded          PaymentStatus = "refunded"
)

// PaymentStatuses returns them all.
func PaymentStatuses() []PaymentStatus {
	return []PaymentStatus{Unpaid, PartiallyPaid, Paid, PartiallyRefunded, Refunded}
}

// Credited is what was taken off the total afterwards.
func (o Order) Credited() int64 { return o.creditedVAT().Gross() }

// Worth is what the order comes to now: its total, less its credits.
func (o Order) Worth() int64 { return o.Total - o.Credited() }

// Paid is the money that has come in, without voided payments.
func (o Order) Paid() (sum int64) {
	for _, payment := range o.Payments {
		if !payment.IsVoided() {
			sum += payment.Amount
		}
	}
	return sum
}

// Refunded is the money that has gone back.
func (o Order) Refunded() int64 { return o.refundsIn(RefundSucceeded) }

// Refunding is the money that is on its way back to a card.
func (o Order) Refunding() int64 { return o.refundsIn(RefundPending) }

func (o Order) refundsIn(state RefundState) (sum int64) {
	for _, refund := range o.Refunds {
		if refund.State == state {
			sum += refund.Amount
		}
	}
	return sum
}

// Kept is the money that the shop has.
func (o Order) Kept() int64 { return o.Paid() - o.Refunded() }

// Refundable is the money that the shop has, and that is not on its way back.
func (o Order) Refundable() int64 { return max(o.Kept()-o.Refunding(), 0) }

// Due is what the buyer has yet to pay. It is negative if the shop owes the buyer.
func (o Order) Due() int64 { return o.dueAfter(0) }

// OwedBack is what the shop owes the buyer.
func (o Order) OwedBack() int64 { return max(-o.Due(), 0) }

// Discounting is the discount that is on its way to a card. It is credited only once it arrives, but is not asked for meanwhile.
func (o Order) Discounting() int64 {
	var sum int64
	for _, refund := range o.Refunds {
		if refund.State == RefundPending {
			sum += refund.Discount
		}
	}
	return min(sum, o.Worth())
}

// dueAfter is what would be due after a further credit.
func (o Order) dueAfter(credit int64) int64 {
	return max(o.Worth()-credit-o.Discounting(), 0) - o.Refundable()
}

// IsPaidInFull reports whether the order still comes to something, and the shop has all of that.
func (o Order) IsPaidInFull() bool { return o.Due() <= 0 && o.Refundable() > 0 && o.Worth() > 0 }

// PaymentStatus compares the money kept with the order's worth. An order of nothing is paid from the start.
// A cancelled order is judged by its worth before the cancellation: cancelling pays for nothing.
func (o Order) PaymentStatus() PaymentStatus {
	kept, worth := o.Kept(), o.Worth()
	if i := o.cancellationCredit(); i >= 0 {
		worth += o.Credits[i].Total()
	}
	switch {
	case o.hasRefundedACredit() && kept == 0:
		return Refunded
	case o.hasRefundedACredit():
		return PartiallyRefunded
	case kept == 0 && o.Total > 0:
		return Unpaid
	case kept < worth:
		return PartiallyPaid
	default:
		return Paid
	}
}

// hasRefundedACredit is false if only an overpayment, or a payment that is owed again, has gone back.
func (o Order) hasRefundedACredit() bool {
	return slices.ContainsFunc(o.Refunds, func(r Refund) bool { return r.State == RefundSucceeded && len(r.VAT) > 0 })
}
