package orders

import (
	"crypto/subtle"
	"strings"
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

	ByLink   bool // it was made on the order's own page, which only its buyer has
	IsCopied bool // its receipt has gone to ReceiptTo, beside the order's email
}

// WithdrawalRequest is the action that records a withdrawal.
type WithdrawalRequest struct {
	Withdrawal

	Email     string
	PageToken string // if the form came from the order's page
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

// Each limit counts apart what came by the order's link, so that a stranger who has guessed an order cannot use its buyer's share up.
const (
	maxWithdrawals = 10
	// maxCopies allows for two typing errors. More would make the form a way to mail one's words to anybody.
	maxCopies = 3
	// A guest's very same words lead to their earlier receipt only for this long, as a stranger could try those words too.
	guestRepeatTime = time.Hour
)

// isRepeatedBy reports whether a later declaration says nothing new, so that its sender learns nothing from this one's receipt.
func (w Withdrawal) isRepeatedBy(later Withdrawal) bool {
	isSame := fold.Text(w.Name) == fold.Text(later.Name) && fold.Text(w.Goods) == fold.Text(later.Goods) &&
		strings.EqualFold(w.ReceiptTo, later.ReceiptTo)
	return isSame && (later.ByLink || later.CreatedAt.Sub(w.CreatedAt) < guestRepeatTime)
}

func (r WithdrawalRequest) apply(c *change) error {
	o := c.Order
	withdrawal := Withdrawal{
		ID: NewID(), OrderID: o.ID, OrderNumber: o.Number, Name: r.Name, ReceiptTo: r.ReceiptTo, Goods: r.Goods, CreatedAt: c.facts.Now,
		ByLink: subtle.ConstantTimeCompare([]byte(r.PageToken), []byte(o.PageToken)) == 1,
	}
	var count, copies int
	for _, earlier := range c.facts.Withdrawals {
		if earlier.ByLink != withdrawal.ByLink {
			continue
		}
		if earlier.isRepeatedBy(withdrawal) {
			c.Withdrawals = append(c.Withdrawals, earlier)
			c.IsRepeat = true
			return nil
		}
		count++
		if earlier.IsCopied {
			copies++
		}
	}
	if count >= maxWithdrawals {
		return o.refusal(check.TooManyWithdrawals, "This order takes no more withdrawals in this way.")
	}
	withdrawal.IsCopied = !strings.EqualFold(r.ReceiptTo, o.Customer.Email) && copies < maxCopies
	c.Withdrawals = append(c.Withdrawals, withdrawal)
	c.emit(Entry{Type: OrderWithdrawn, Withdrawal: &withdrawal})
	if withdrawal.IsCopied {
		c.emit(Entry{Type: OrderReceiptCopied, Withdrawal: &withdrawal})
	}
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
