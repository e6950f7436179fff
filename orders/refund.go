package orders

import (
	"fmt"
	"time"

	"semel/orders/catalogue"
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

// Refundable is what was paid, and is neither back nor on its way.
func (o Order) Refundable() int64 { return max(o.Paid()-o.Refunded()-o.Refunding(), 0) }

// Refund is money that goes back to a buyer.
type Refund struct {
	ID          string
	OrderID     string
	Amount      int64
	Reference   string // it makes one refund per order for good
	State       RefundState
	Failure     string
	CreatedAt   time.Time
	ChangedAt   time.Time // when it reached its state
	SucceededAt time.Time // it may have failed since

	// Only a refund to a card has these: Stripe's names for its payment, and for itself.
	CardPayment string
	ProviderID  string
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

// GiveRefund sends money back the way that it came. A card's goes through Stripe; the owner has returned any other.
type GiveRefund struct {
	Amount    int64
	Reference string
	Restock   []Item
	ToCard    check.Optional[bool] // needed only if the order was paid in several ways
}

// Check lists the malformed fields.
func (r GiveRefund) Check() check.Invalid {
	invalid := RecordPayment{Amount: r.Amount, Reference: r.Reference}.Check()
	invalid.Count("restock", len(r.Restock), 0, check.MaxLines)
	for i, item := range r.Restock {
		invalid.WithinItem("restock", i, item.Check())
	}
	return invalid
}

func (r GiveRefund) apply(c *change) error {
	o := &c.Order
	// The reference comes first: the repeat of a full refund is a duplicate, not an excess.
	if err := o.checkRefundReference(r.Reference); err != nil {
		return err
	}
	if r.Amount > o.Refundable() {
		return o.refusal(check.RefundExceedsPayment, fmt.Sprintf("Only %d minor units of this order can still be refunded.", o.Refundable()))
	}
	card, err := o.chooseWayBack(r.Amount, r.ToCard)
	if err != nil {
		return err
	}
	for _, item := range r.Restock {
		if err := c.restock(item); err != nil {
			return err
		}
	}
	o.Refunds = append(o.Refunds, Refund{
		ID: NewID(), OrderID: o.ID, Amount: r.Amount, Reference: r.Reference, CardPayment: card, CreatedAt: c.facts.Now,
	})
	if card != "" {
		c.moveRefund(len(o.Refunds)-1, RefundPending)
	} else {
		c.moveRefund(len(o.Refunds)-1, RefundSucceeded)
	}
	return nil
}

func (c *change) restock(item Item) error {
	left := item.Quantity
	for i, line := range c.Order.Lines {
		if line.SKU == item.SKU {
			units := min(left, line.Quantity-line.Restocked)
			c.Order.Lines[i].Restocked += units
			c.moveStock(line, units, catalogue.Returned)
			left -= units
		}
	}
	if left > 0 {
		return &check.Refusal{
			Code: check.RestockExceedsOrder, SKU: item.SKU,
			Detail: fmt.Sprintf("The order does not hold %d of %q that could go back.", item.Quantity, item.SKU),
		}
	}
	return nil
}

func (o Order) checkRefundReference(reference string) error {
	for _, refund := range o.Refunds {
		if reference != "" && (reference == refund.Reference || reference == refund.ProviderID) {
			refusal := o.refusal(check.DuplicateRefund, fmt.Sprintf("This reference already belongs to the refund %s.", refund.ID))
			refusal.RefundID = refund.ID
			refusal.Duplicate = true
			return refusal
		}
	}
	return nil
}

var refundEvents = map[RefundState]EventType{
	RefundPending:   OrderRefundRequested,
	RefundSucceeded: OrderRefunded,
	RefundFailed:    OrderRefundFailed,
}

// moveRefund takes the refund at a position to a new state.
func (c *change) moveRefund(position int, to RefundState) {
	refund := &c.Order.Refunds[position]
	refund.State = to
	refund.ChangedAt = c.facts.Now
	if to == RefundSucceeded && refund.SucceededAt.IsZero() {
		refund.SucceededAt = c.facts.Now
	}
	c.emit(Entry{Type: refundEvents[to], Refund: new(*refund)})
}
