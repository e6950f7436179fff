package wire

import (
	"time"

	"semel/orders"
)

// Refund is money that goes back to a buyer.
type Refund struct {
	ID          string    `json:"id" format:"uuid"`
	OrderID     string    `json:"order_id" format:"uuid"`
	Amount      int64     `json:"amount" example:"500"`
	Reference   *string   `json:"reference"`
	State       string    `json:"state" enum:"pending,succeeded,failed" doc:"Only a refund to a card is ever pending, or fails."`
	CardPayment string    `json:"card_payment,omitempty" doc:"Stripe's PaymentIntent, if it goes to a card."`
	Failure     string    `json:"failure,omitempty"`
	CreatedAt   time.Time `json:"created_at"`
}

// NewRefund converts a refund.
func NewRefund(r orders.Refund) Refund {
	return Refund{r.ID, r.OrderID, r.Amount, orNull(r.Reference), string(r.State), r.CardPayment, r.Failure, r.CreatedAt}
}

// Refund converts it back.
func (r Refund) Refund() orders.Refund {
	return orders.Refund{
		ID: r.ID, OrderID: r.OrderID, Amount: r.Amount, Reference: editOf(r.Reference).Value,
		State: orders.RefundState(r.State), CardPayment: r.CardPayment, Failure: r.Failure, CreatedAt: r.CreatedAt,
	}
}

// RefundInput makes a refund.
type RefundInput struct {
	Amount    int64       `json:"amount" minimum:"1" example:"500" doc:"In minor units."`
	Reference string      `json:"reference,omitempty" maxLength:"255" doc:"It makes one refund per order for good, even after the key has expired."`
	ToCard    *bool       `json:"to_card,omitempty" doc:"Whether it goes to the card. Needed only if the order was paid by card and in another way."`
	Restock   []LineInput `json:"restock,omitempty" maxItems:"500" doc:"The goods that go back into stock."`
}

// Action checks the input and converts it.
func (in RefundInput) Action() (orders.Action, error) {
	action := orders.GiveRefund{Amount: in.Amount, Reference: in.Reference, ToCard: editOf(in.ToCard), Restock: each(in.Restock, LineInput.item)}
	return action, action.Check().Err()
}
