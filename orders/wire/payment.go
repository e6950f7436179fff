package wire

import (
	"time"

	"semel/orders"
)

// Payment is money received for an order.
type Payment struct {
	ID        string    `json:"id" format:"uuid"`
	OrderID   string    `json:"order_id" format:"uuid"`
	Amount    int64     `json:"amount" example:"1960"`
	Reference *string   `json:"reference"`
	CreatedAt time.Time `json:"created_at"`
}

// NewPayment converts a payment.
func NewPayment(p orders.Payment) Payment {
	return Payment{ID: p.ID, OrderID: p.OrderID, Amount: p.Amount, Reference: orNull(p.Reference), CreatedAt: p.CreatedAt}
}

// PaymentInput records a payment.
type PaymentInput struct {
	Amount    int64  `json:"amount" minimum:"1" example:"1960" doc:"In minor units."`
	Reference string `json:"reference,omitempty" maxLength:"255" doc:"Such as a bank transfer's. It makes one payment per order for good, even after the key has expired."`
}

// Payment converts back.
func (p Payment) Payment() orders.Payment {
	return orders.Payment{ID: p.ID, OrderID: p.OrderID, Amount: p.Amount, Reference: editOf(p.Reference).Value, CreatedAt: p.CreatedAt}
}

// Action checks the input and converts it.
func (in PaymentInput) Action() (orders.Action, error) {
	action := orders.RecordPayment{Amount: in.Amount, Reference: in.Reference}
	return action, action.Check().Err()
}
