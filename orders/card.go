package orders

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"semel/orders/check"
	"semel/orders/merchant"
)

const (
	// cardPageLife is twice what Stripe wants at least, so that a call can be repeated for half an hour.
	cardPageLife = time.Hour
	// CardCheckEvery is how late a payment is learnt of if neither Stripe's webhook nor the buyer arrives.
	CardCheckEvery = time.Minute
)

// The reasons why a webhook is not taken.
var (
	ErrNotFromStripe = errors.New("the signature is not that of the shop's Stripe webhook")
	ErrStripeSilent  = errors.New("no answer came from Stripe")
)

// CardAttempt is one Checkout page. All that Stripe is told is fixed before it is called, so that a retry is the same call.
type CardAttempt struct {
	ID        string // also the key of the call
	OrderID   string
	Title     string
	Amount    int64
	Currency  string
	Email     string
	Language  string
	ReturnURL string
	ExpiresAt time.Time
	Wallets   []merchant.Wallet

	SessionID string // empty until Stripe's answer is stored
	URL       string
	State     CardState
	Failure   string    // the last, in Stripe's words
	CheckAt   time.Time // when Stripe is asked about it next; zero is at once

	WalletRefusal string // why the page offers only cards, in Stripe's words

	// Wanted is what [Order.Wants] said when the attempt was read.
	Wanted bool
}

// CardState says what can become of an attempt.
type CardState string

// The states. An order has one live attempt at most.
const (
	CardLive   CardState = "live"
	CardPaid   CardState = "paid"
	CardClosed CardState = "closed" // Stripe has said that it cannot be paid, or nobody was ever given its address
)

// Payable reports whether the buyer may be sent to the attempt's page.
func (a CardAttempt) Payable() bool { return a.State == CardLive && a.Wanted && a.URL != "" }

// InDoubt reports whether the attempt's page may have been paid, and Stripe has not answered the last question about it.
// That question has failed, or is still under way.
func (a CardAttempt) InDoubt(isAsking bool) bool {
	return a.State == CardLive && a.SessionID != "" && (isAsking || a.Failure != "")
}

// CardReport is Stripe's word on an attempt.
type CardReport struct {
	State     CardState
	SessionID string
	URL       string // empty unless it can be paid now
	PaymentID string
	Amount    int64
	Failure   string

	WalletRefusal string
}

// Wants reports whether the order still waits for just the amount that an attempt asks for.
func (o Order) Wants(attempt CardAttempt, withdrawals []Withdrawal) bool {
	return o.Status != Cancelled && o.Due() == attempt.Amount && !o.IsWithdrawnFrom(withdrawals)
}

// LastCardAttempt returns the order's, or the zero attempt. If one is live, it is the last.
func (f Facts) LastCardAttempt() CardAttempt { return lastOf(f.CardAttempts) }

// CheckCardPayable refuses an order that waits for no card.
func (o Order) CheckCardPayable(settings merchant.Settings, now time.Time) error {
	switch {
	case o.Status == Cancelled:
		return o.cancelled()
	case o.Due() <= 0 || (!o.CancelsAt().IsZero() && !now.Before(o.CancelsAt())):
		return o.refusal(check.NothingDue, "This order waits for no payment.")
	case o.PaymentMethod != merchant.Card:
		return o.refusal(check.PaymentMethodUnavailable, "This order is not paid by card.")
	case o.CreatedAt.Before(settings.RestoredAt):
		return o.paymentInDoubt()
	default:
		return settings.CheckOffers(merchant.Card)
	}
}

// paymentInDoubt refuses a payment that may be a second one.
func (o Order) paymentInDoubt() error {
	return o.refusal(check.NotReconciled, "This order may have been paid already.")
}

// BeginCardPayment records the call that makes a Checkout page for all that is due, unless the order has a live one.
type BeginCardPayment struct {
	Title      string
	ReturnPath string // of the shop's page to which the buyer comes back
}

func (b BeginCardPayment) apply(c *change) error {
	o, facts := c.Order, c.facts
	if err := o.CheckCardPayable(facts.Settings, facts.Now); err != nil {
		return err
	}
	if o.IsWithdrawnFrom(facts.Withdrawals) {
		return o.refusal(check.NothingDue, "The buyer has withdrawn from this order.")
	}
	if facts.StripeDiffers {
		return o.paymentInDoubt()
	}
	if facts.LastCardAttempt().State == CardLive {
		return nil
	}
	c.CardAttempts = append(c.CardAttempts, CardAttempt{
		ID: NewID(), OrderID: o.ID, Title: b.Title, Amount: o.Due(), Currency: o.Currency, Email: o.Customer.Email, Language: o.Language,
		ReturnURL: facts.Settings.Address + b.ReturnPath, ExpiresAt: facts.Now.Add(cardPageLife), Wallets: facts.Settings.OfferedWallets(),
		State: CardLive, CheckAt: facts.Now.Add(CardCheckEvery),
	})
	return nil
}

// NoteCardReport books what Stripe has said of an attempt. Money is booked once, and no later report undoes it.
type NoteCardReport struct {
	AttemptID string
	Report    CardReport
}

func (n NoteCardReport) apply(c *change) error {
	i := slices.IndexFunc(c.facts.CardAttempts, func(a CardAttempt) bool { return a.ID == n.AttemptID })
	if i < 0 {
		return check.Missing("card attempt")
	}
	attempt, report := c.facts.CardAttempts[i], n.Report
	if !attempt.heeds(report) {
		return nil
	}
	if report.SessionID != "" || report.State != CardLive {
		attempt.URL = report.URL
	}
	attempt.State = report.State
	attempt.SessionID = cmp.Or(report.SessionID, attempt.SessionID)
	attempt.Failure = report.Failure
	attempt.WalletRefusal = cmp.Or(report.WalletRefusal, attempt.WalletRefusal)
	attempt.CheckAt = c.facts.Now.Add(CardCheckEvery)
	c.CardAttempts = append(c.CardAttempts, attempt)
	if report.State == CardPaid {
		c.payByCard(report)
	}
	return nil
}

func (a CardAttempt) heeds(report CardReport) bool {
	switch a.State {
	case CardPaid:
		return false
	case CardClosed:
		return report.State == CardPaid
	default:
		// A page is given up if nobody knows its address. Meanwhile a buyer may have been sent there.
		isGivenUp := report.State == CardClosed && report.SessionID == ""
		return !isGivenUp || a.SessionID == ""
	}
}

// payByCard books the money even beyond what is due: it has been taken.
func (c *change) payByCard(report CardReport) {
	// Somebody may have recorded it by hand, under Stripe's reference.
	if i := c.Order.positionOfPayment(report.PaymentID); i >= 0 {
		c.Order.Payments[i].ByCard = true
		return
	}
	c.addPayment(Payment{Amount: report.Amount, Reference: report.PaymentID, ByCard: true, ReceivedAt: c.facts.Now})
}

// recheckCardPage has a live page looked at now, and so closed, if it asks for money that the order no longer wants.
func (c *change) recheckCardPage() {
	attempt := c.facts.LastCardAttempt()
	isSettled := slices.ContainsFunc(c.CardAttempts, func(a CardAttempt) bool { return a.ID == attempt.ID })
	if attempt.State == CardLive && !isSettled && !c.Order.Wants(attempt, slices.Concat(c.facts.Withdrawals, c.Withdrawals)) {
		attempt.CheckAt = time.Time{}
		c.CardAttempts = append(c.CardAttempts, attempt)
	}
}
