package orders

import (
	"time"

	"semel/orders/check"
	"semel/orders/fold"
)

// Withdrawal is a consumer's declaration that they withdraw from an order.
type Withdrawal struct {
	ID          string
	OrderID     string
	OrderNumber int64
	Name        string
	ReceiptTo   string
	Goods       string // empty is all of them
	CreatedAt   time.Time
	HandledAt   time.Time
}

// WithdrawalRequest is the action that records a withdrawal.
type WithdrawalRequest struct {
	Withdrawal

	Email string
}

var _ Action = WithdrawalRequest{}

// Check lists the malformed fields. It asks for no reason, and for no date: whether it came in time is the seller's to judge.
func (r WithdrawalRequest) Check() (invalid check.Invalid) {
	invalid.Line("name", r.Name, check.MaxNameLength)
	invalid = append(invalid, r.Claim().Check()...)
	if r.ReceiptTo != r.Email {
		invalid.Email("receipt_to", r.ReceiptTo)
	}
	invalid.OptionalLine("goods", r.Goods, check.MaxNoteLength)
	return invalid
}

// Claim is how the request names its order.
func (r WithdrawalRequest) Claim() GuestClaim {
	return GuestClaim{Number: r.OrderNumber, Email: r.Email}
}

// maxWithdrawals keeps the form from being a way to mail strangers without end.
const maxWithdrawals = 10

// repeats returns the earlier withdrawal that already covers the request's goods, or the zero withdrawal.
func (r WithdrawalRequest) repeats(earlier []Withdrawal) Withdrawal {
	for i, w := range earlier {
		if w.Goods == "" || fold.Text(w.Goods) == fold.Text(r.Goods) || (i == maxWithdrawals-1 && r.Goods != "") {
			return w
		}
	}
	return Withdrawal{}
}

func (r WithdrawalRequest) apply(c *change) error {
	if earlier := r.repeats(c.facts.Withdrawals); earlier.ID != "" {
		c.Withdrawals = append(c.Withdrawals, earlier)
		c.IsRepeat = true
		return nil
	}
	withdrawal := r.Withdrawal
	withdrawal.ID = NewID()
	withdrawal.OrderID = c.Order.ID
	withdrawal.CreatedAt = c.facts.Now
	c.Withdrawals = append(c.Withdrawals, withdrawal)
	c.emit(Entry{Type: OrderWithdrawn, Withdrawal: &withdrawal})
	return nil
}

// LastWithdrawal returns the order's newest withdrawal, or the zero withdrawal.
func (f Facts) LastWithdrawal() Withdrawal { return lastOf(f.Withdrawals) }

func lastOf[T any](records []T) (last T) {
	if len(records) > 0 {
		last = records[len(records)-1]
	}
	return last
}
