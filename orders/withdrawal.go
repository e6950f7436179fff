package orders

import (
	"cmp"
	"crypto/subtle"
	"slices"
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
	Lines       []Units // chosen on the order's own page
	Goods       string  // in the buyer's words; without these or lines, it is about all goods
	CreatedAt   time.Time
	HandledAt   time.Time
	IsAccepted  bool // it was handled by crediting its goods

	ByLink   bool // it was made on the order's own page, which only its buyer has
	IsCopied bool // its receipt has gone to ReceiptTo, beside the order's email
}

// IsOfAll reports whether the withdrawal is from the whole order.
func (w Withdrawal) IsOfAll() bool { return len(w.Lines) == 0 && w.Goods == "" }

// Words says which goods the withdrawal is about, or is empty if it is about all.
func (w Withdrawal) Words() string { return cmp.Or(ListUnits(w.Lines), w.Goods) }

// IsOpen reports whether the owner has yet to deal with it.
func (w Withdrawal) IsOpen() bool { return w.HandledAt.IsZero() }

// WithdrawalRequest is the action that records a withdrawal. A caller that sets its id can tell by that whether it was a repeat.
type WithdrawalRequest struct {
	Withdrawal

	Email     string
	PageToken string         // if the form came from the order's page
	Chosen    []LineQuantity // count only with the right token
	ShownAt   time.Time      // when its form was first shown; zero if that is not known
}

var _ Action = WithdrawalRequest{}

// Check lists the malformed fields. It asks for no reason, and for no date: whether it came in time is the seller's to judge.
func (r WithdrawalRequest) Check() (invalid check.Invalid) {
	invalid.Line("name", r.Name, check.MaxNameLength)
	invalid = append(invalid, checkLineQuantities(r.Chosen)...)
	// An order that was taken by hand may have no email, but has a page.
	isClaimed := r.PageToken == "" || r.Email != ""
	if isClaimed {
		invalid = append(invalid, r.Claim().Check()...)
	}
	if r.ReceiptTo != r.Email {
		invalid.Email("receipt_to", r.ReceiptTo)
	}
	invalid.OptionalLine("goods", r.Goods, check.MaxNoteLength)
	return invalid
}

// IsByLinkOf reports whether the request came from an order's own page.
func (r WithdrawalRequest) IsByLinkOf(o Order) bool {
	return subtle.ConstantTimeCompare([]byte(r.PageToken), []byte(o.PageToken)) == 1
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

// repeats reports whether the request says what an earlier withdrawal says, from a form that could not know of that one.
// The same words from a form that was opened later are a new withdrawal, unless they are about all goods and the first still waits.
func (r WithdrawalRequest) repeats(earlier, later Withdrawal, o Order) bool {
	chosen := map[string]int64{}
	for _, units := range earlier.Lines {
		chosen[units.LineID] = units.Quantity
	}
	isSame := fold.Text(earlier.Name) == fold.Text(later.Name) && fold.Text(earlier.Goods) == fold.Text(later.Goods) &&
		strings.EqualFold(earlier.ReceiptTo, later.ReceiptTo) && slices.Equal(o.unitsOf(chosen), later.Lines)
	isNothingNew := (later.IsOfAll() && earlier.IsOpen()) || !earlier.CreatedAt.Before(r.ShownAt)
	return isSame && isNothingNew && (later.ByLink || later.CreatedAt.Sub(earlier.CreatedAt) < guestRepeatTime)
}

// withdrawal returns the record that the request asks for. Its lines are the order's, but may be withdrawn already.
func (r WithdrawalRequest) withdrawal(o Order, now time.Time) (w Withdrawal, err error) {
	w = Withdrawal{
		ID: cmp.Or(r.ID, NewID()), OrderID: o.ID, OrderNumber: o.Number, Name: r.Name, ReceiptTo: cmp.Or(r.ReceiptTo, o.Customer.Email),
		Goods: r.Goods, CreatedAt: now, ByLink: r.IsByLinkOf(o),
	}
	if w.ByLink && len(r.Chosen) > 0 {
		w.Lines, err = o.pick(r.Chosen, Order{Bill: o.Bill}.UnitsToWithdraw(nil), "withdraw from")
	}
	return w, err
}

// UnitsToWithdraw returns the units of each line that its buyer can still choose, by the line's id.
// A credit is taken to be for the units that were withdrawn, so that one which the owner typed by hand blocks no others.
func (o Order) UnitsToWithdraw(earlier []Withdrawal) map[string]int64 {
	withdrawn := map[string]int64{}
	for _, w := range earlier {
		for _, units := range w.Lines {
			if w.IsOpen() || w.IsAccepted {
				withdrawn[units.LineID] += units.Quantity
			}
		}
	}
	credited, left := o.CreditedUnits(), map[string]int64{}
	for _, line := range o.Lines {
		left[line.ID] = max(line.Quantity-max(withdrawn[line.ID], credited[line.ID]), 0)
	}
	return left
}

// GoodsToWithdraw lists [Order.UnitsToWithdraw].
func (o Order) GoodsToWithdraw(earlier []Withdrawal) []Units {
	return o.unitsOf(o.UnitsToWithdraw(earlier))
}

// HasOpenWithdrawal reports whether the owner has yet to deal with a withdrawal.
func (f Facts) HasOpenWithdrawal() bool { return slices.ContainsFunc(f.Withdrawals, Withdrawal.IsOpen) }

// IsWithdrawnFrom reports whether withdrawals that the owner has yet to deal with cover all that is left of the order.
func (o Order) IsWithdrawnFrom(withdrawals []Withdrawal) bool {
	credited, withdrawn := o.CreditedUnits(), map[string]int64{}
	for _, w := range withdrawals {
		if w.IsOpen() && w.IsOfAll() {
			return o.Status != Cancelled
		}
		for _, units := range w.Lines {
			if w.IsOpen() {
				withdrawn[units.LineID] += units.Quantity
			}
		}
	}
	isKept := func(line Line) bool { return credited[line.ID]+withdrawn[line.ID] < line.Quantity }
	return len(withdrawn) > 0 && !slices.ContainsFunc(o.Lines, isKept) && o.Status != Cancelled
}

func (r WithdrawalRequest) apply(c *change) error {
	o := c.Order
	withdrawal, err := r.withdrawal(o, c.facts.Now)
	if err != nil {
		return err
	}
	var count, copies int
	for _, earlier := range c.facts.Withdrawals {
		if earlier.ByLink != withdrawal.ByLink {
			continue
		}
		if r.repeats(earlier, withdrawal, o) {
			c.Withdrawals = append(c.Withdrawals, earlier)
			c.IsRepeat = true
			return nil
		}
		count++
		if earlier.IsCopied {
			copies++
		}
	}
	if o.Status == Cancelled {
		return o.cancelled()
	}
	if len(withdrawal.Lines) > 0 {
		if _, err := o.pick(r.Chosen, o.UnitsToWithdraw(c.facts.Withdrawals), "withdraw from"); err != nil {
			return err
		}
	}
	if count >= maxWithdrawals {
		return o.refusal(check.TooManyWithdrawals, "This order takes no more withdrawals in this way.")
	}
	withdrawal.IsCopied = !strings.EqualFold(withdrawal.ReceiptTo, o.Customer.Email) && copies < maxCopies
	c.Withdrawals = append(c.Withdrawals, withdrawal)
	c.emit(Entry{Type: OrderWithdrawn, Withdrawal: &withdrawal})
	if withdrawal.IsCopied {
		c.emit(Entry{Type: OrderReceiptCopied, Withdrawal: &withdrawal})
	}
	return nil
}

func lastOf[T any](records []T) (last T) {
	if len(records) > 0 {
		last = records[len(records)-1]
	}
	return last
}
