package wire

import (
	"cmp"
	"time"

	"semel/orders"
)

// Payment is money received for an order.
type Payment struct {
	ID         string    `json:"id" format:"uuid"`
	OrderID    string    `json:"order_id" format:"uuid"`
	Amount     int64     `json:"amount" example:"1960"`
	Reference  *string   `json:"reference"`
	ByCard     bool      `json:"by_card,omitempty" doc:"True if Stripe took it. The reference is then Stripe's."`
	ReceivedAt time.Time `json:"received_at" doc:"The moment on which it counts in the takings."`
	VoidedAt   time.Time `json:"voided_at,omitzero" doc:"Present once it is voided. It no longer counts then."`
	VoidReason string    `json:"void_reason,omitempty"`
	CreatedAt  time.Time `json:"created_at"`
}

// NewPayment converts a payment.
func NewPayment(p orders.Payment) Payment {
	return Payment{
		ID: p.ID, OrderID: p.OrderID, Amount: p.Amount, Reference: orNull(p.Reference), ByCard: p.ByCard,
		ReceivedAt: p.ReceivedAt, VoidedAt: p.VoidedAt, VoidReason: p.VoidReason, CreatedAt: p.CreatedAt,
	}
}

// Payment converts it back. Events of format 1 have no received_at.
func (p Payment) Payment() orders.Payment {
	return orders.Payment{
		ID: p.ID, OrderID: p.OrderID, Amount: p.Amount, Reference: editOf(p.Reference).Value, ByCard: p.ByCard,
		ReceivedAt: cmp.Or(p.ReceivedAt, p.CreatedAt), VoidedAt: p.VoidedAt, VoidReason: p.VoidReason, CreatedAt: p.CreatedAt,
	}
}

// PaymentInput records a payment.
type PaymentInput struct {
	VersionInput

	Amount     int64     `json:"amount" minimum:"1" example:"1960" doc:"In minor units."`
	Reference  string    `json:"reference,omitempty" maxLength:"255" doc:"Such as a bank transfer's. It makes one payment per order for good, even after the key has expired, unless that payment is voided."`
	ReceivedAt time.Time `json:"received_at,omitzero" doc:"When the money arrived. By default now, and never in the future."`
	Overpay    bool      `json:"overpay,omitempty" doc:"Records it even if it is more than the order asks for. The excess is then owed back."`
}

// Action checks the input and converts it.
func (in PaymentInput) Action() (orders.Action, error) {
	action := orders.RecordPayment{Amount: in.Amount, Reference: in.Reference, ReceivedAt: in.ReceivedAt, Overpay: in.Overpay}
	return in.Guard(action), action.Check().Err()
}

// VoidInput voids a payment.
type VoidInput struct {
	VersionInput

	Reason string `json:"reason,omitempty" maxLength:"500" example:"Recorded on the wrong order"`
}

// ActionOn checks the input and converts it.
func (in VoidInput) ActionOn(paymentID string) (orders.Action, error) {
	action := orders.VoidPayment{PaymentID: paymentID, Reason: in.Reason}
	return in.Guard(action), action.Check().Err()
}
