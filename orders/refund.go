package orders

import (
	"fmt"
	"slices"
	"time"

	"semel/orders/check"
)

// RefundState says how far a refund has come. Only one to a card is ever pending.
type RefundState string

// The states.
const (
	RefundPending   RefundState = "pending"
	RefundSucceeded RefundState = "succeeded"
	RefundFailed    RefundState = "failed"
)

// Refund is money that goes back to a buyer.
type Refund struct {
	ID        string
	OrderID   string
	Amount    int64
	Reference string // it makes one refund per order for good
	Restock   []Item
	ToCard    check.Optional[bool] // needed only if the order was paid in several ways
	State     RefundState
	Failure   string
	CreatedAt time.Time

	// Only a refund to a card has these: Stripe's names for its payment, and for itself.
	CardPayment string
	ProviderID  string
}

// Check lists the malformed fields.
func (r Refund) Check() check.Invalid {
	invalid := Payment{Amount: r.Amount, Reference: r.Reference}.Check()
	invalid.Count("restock", len(r.Restock), 0, check.MaxLines)
	for i, item := range r.Restock {
		invalid.WithinItem("restock", i, item.Check())
	}
	return invalid
}

// Refundable is what was paid, and is neither back nor on its way.
func (o Order) Refundable() int64 { return max(o.Paid-o.Refunded-o.Refunding, 0) }

// CardBalance is what is left of one card payment.
type CardBalance struct {
	Payment string
	Left    int64
}

// RequestRefund sends money back the way that it came. A card's goes through Stripe; the owner has returned any other.
func (o *Order) RequestRefund(r *Refund, cards []CardBalance) (EventType, error) {
	if r.Amount > o.Refundable() {
		return "", &check.Refusal{Code: check.RefundExceedsPayment, OrderID: o.ID, Detail: fmt.Sprintf("Only %d minor units of this order can still be refunded.", o.Refundable())}
	}
	card := slices.IndexFunc(cards, func(card CardBalance) bool { return card.Left >= r.Amount })
	switch toCard, byHand := card >= 0 && r.ToCard.Or(true), r.Amount <= o.RefundableByHand(cards) && !r.ToCard.Or(false); {
	case toCard == byHand:
		return "", &check.Refusal{Code: check.RefundSpansPayments, OrderID: o.ID, Detail: "Refund each way of paying by itself, and say with to_card which this is."}
	case toCard:
		r.CardPayment = cards[card].Payment
		return o.MoveRefund(r, RefundPending), nil
	default:
		return o.MoveRefund(r, RefundSucceeded), nil
	}
}

// RefundableByHand is what did not come by card.
func (o Order) RefundableByHand(cards []CardBalance) int64 {
	amount := o.Refundable()
	for _, card := range cards {
		amount -= card.Left
	}
	return amount
}

// MoveRefund changes a refund's state, and the order's sums with it. It returns the event that this is.
func (o *Order) MoveRefund(r *Refund, to RefundState) EventType {
	sums := map[RefundState]*int64{"": new(int64), RefundFailed: new(int64), RefundPending: &o.Refunding, RefundSucceeded: &o.Refunded}
	*sums[r.State] -= r.Amount
	*sums[to] += r.Amount
	r.State = to
	return map[RefundState]EventType{RefundPending: OrderRefundRequested, RefundSucceeded: OrderRefunded, RefundFailed: OrderRefundFailed}[to]
}

// RefundReport is Stripe's word on a refund.
type RefundReport struct {
	RefundID    string // empty if it was not made by Semel
	ProviderID  string // empty if Stripe has refused to make it
	CardPayment string
	Amount      int64
	State       RefundState
	Failure     string
}

// Follows reports whether a report is news rather than an old word that came late. A refund can fail after it has
// succeeded, but not the other way, unless it was only given up here.
func (r Refund) Follows(report RefundReport) bool {
	switch r.State {
	case RefundSucceeded:
		return report.State == RefundFailed && report.ProviderID != ""
	case RefundFailed:
		return r.ProviderID == "" && report.State != RefundFailed
	default:
		return report.State != r.State
	}
}

// RefundReferenceTaken refuses to refund a second time.
func RefundReferenceTaken(orderID, refundID string) *check.Refusal {
	return &check.Refusal{
		Code: check.DuplicateRefund, Duplicate: true, OrderID: orderID, RefundID: refundID,
		Detail: fmt.Sprintf("This reference already belongs to the refund %s.", refundID),
	}
}
