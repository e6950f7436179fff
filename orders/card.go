package orders

import (
	"errors"
	"slices"
	"strings"
	"time"

	"semel/orders/check"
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

// TakesCards reports whether Stripe counts a currency's amounts as Semel does. It differs for some, such as ISK.
func TakesCards(currency string) bool {
	return slices.Contains(strings.Fields("EUR CHF CZK DKK GBP HUF NOK PLN RON SEK USD CAD AUD NZD JPY"), currency)
}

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

	SessionID string // empty until Stripe's answer is stored
	URL       string
	State     CardState
	Failure   string // the last, in Stripe's words

	// Wanted says that its order still waits for just this amount.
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

// CardReport is Stripe's word on an attempt.
type CardReport struct {
	State     CardState
	SessionID string
	URL       string // empty unless it can be paid now
	PaymentID string
	Amount    int64
	Failure   string
}

// CheckCardPayable refuses an order that waits for no card.
func (o Order) CheckCardPayable(settings Settings, now time.Time) error {
	switch {
	case o.Status == Cancelled:
		return o.CheckUnshipped()
	case o.Due() == 0 || (!o.HoldUntil.IsZero() && !now.Before(o.HoldUntil)):
		return &check.Refusal{Code: check.NothingDue, OrderID: o.ID, Detail: "This order waits for no payment."}
	case o.PaymentMethod != Card:
		return &check.Refusal{Code: check.PaymentMethodUnavailable, OrderID: o.ID, Detail: "This order is not paid by card."}
	case o.CreatedAt.Before(settings.RestoredAt):
		return o.PaymentInDoubt()
	default:
		return settings.checkOffers(Card)
	}
}

// PaymentInDoubt refuses a payment that may be a second one.
func (o Order) PaymentInDoubt() error {
	return &check.Refusal{Code: check.NotReconciled, OrderID: o.ID, Detail: "This order may have been paid already."}
}

// NewCardAttempt asks for all that is due.
func (o Order) NewCardAttempt(title, returnURL string, now time.Time) CardAttempt {
	return CardAttempt{
		ID: NewID(), OrderID: o.ID, Title: title, Amount: o.Due(), Currency: o.Currency, Email: o.Customer.Email, Language: o.Language,
		ReturnURL: returnURL, ExpiresAt: now.Add(cardPageLife), State: CardLive, Wanted: true,
	}
}
