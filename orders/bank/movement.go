// Package bank holds the rules of bank statements: which rows count, which order a transfer pays, and how sure that is.
package bank

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/fold"
)

// TextLifetime is how long the text of an ignored movement is kept.
const TextLifetime = 90 * 24 * time.Hour

// maxTextLength is several times what a transfer can carry.
const maxTextLength = 1000

// Credit is money that the bank has booked to the shop's account.
type Credit struct {
	Account   string // if the file names it
	BookedOn  string // such as "2026-03-31"
	Amount    int64
	Text      string
	Payer     string // if the file tells it from the text
	Reference string // the bank's own, if there is one
	IsReturn  bool   // it is the shop's own money coming back
}

// Statement is what a bank's file holds. Of all but its booked credits, only a count is kept.
type Statement struct {
	// Whoever reads a file sets these first.
	Currency string
	Today    string

	Credits []Credit

	Debits    int
	Reversals int // of those, the ones that take a credit back
	Pending   int
	Balances  int
	Foreign   int // credits in another currency
}

// Add takes a credit. One of a later day is not booked yet, and one of nothing is no movement.
func (s *Statement) Add(credit Credit) {
	credit.Text = check.Shorten(fold.Line(credit.Text), maxTextLength)
	credit.Payer = check.Shorten(fold.Line(credit.Payer), check.MaxNameLength)
	credit.Reference = check.Shorten(fold.Line(credit.Reference), check.MaxCodeLength)
	switch {
	case credit.BookedOn > s.Today:
		s.Pending++
	case credit.Amount > 0:
		s.Credits = append(s.Credits, credit)
	}
}

// AddDebit counts money that has left.
func (s *Statement) AddDebit(isReversal bool) {
	s.Debits++
	if isReversal {
		s.Reversals++
	}
}

// IsTooLong reports whether the statement has more credits than one may.
func (s *Statement) IsTooLong() bool { return len(s.Credits) > check.MaxBankCredits }

// Fingerprints returns what tells each credit from all others, in this file and in any that overlaps it.
// No reference is sure to be unique, so equal credits are counted: the second of a file is only the same as another file's second.
func (s *Statement) Fingerprints() [][]byte {
	prints := make([][]byte, len(s.Credits))
	seen := map[string]int{}
	for i, c := range s.Credits {
		name := c.Reference
		if name == "" {
			name = strings.Join(fold.BareWords(c.Text), "")
		}
		key := fmt.Sprintf("%q %s %d %q %t", c.Account, c.BookedOn, c.Amount, name, c.IsReturn)
		seen[key]++
		digest := sha256.Sum256(fmt.Appendf(nil, "%s %d", key, seen[key]))
		prints[i] = digest[:16]
	}
	return prints
}

// State says what has become of a movement.
type State string

// The states. The middle two are open, and depend on the orders as they are now.
const (
	Matched   State = "matched"
	Suggested State = "suggested"
	Unmatched State = "unmatched"
	Ignored   State = "ignored"
)

// Movement is a stored credit, with what it has paid.
type Movement struct {
	Credit

	ID        string
	Matches   []Match
	IsIgnored bool // as far as it is not matched
	HasTwin   bool // another file had a credit of the same day and amount that may be this one in other words

	Suggestion Suggestion // only while it is open
}

// Match ties some of a movement's money to a payment.
type Match struct {
	OrderID     string
	OrderNumber int64
	PaymentID   string
	Amount      int64
	WasTyped    bool // the payment was there before, and so outlives the match
}

// Rest is the money that pays no order.
func (m Movement) Rest() int64 {
	rest := m.Amount
	for _, match := range m.Matches {
		rest -= match.Amount
	}
	return rest
}

// IsOpen reports whether the owner has yet to say what some of the money is for.
func (m Movement) IsOpen() bool { return m.Rest() > 0 && !m.IsIgnored }

// State is matched for a movement of which only a rest is ignored.
func (m Movement) State() State {
	switch {
	case m.IsOpen() && len(m.Suggestion.Proposals) > 0:
		return Suggested
	case m.IsOpen():
		return Unmatched
	case len(m.Matches) > 0:
		return Matched
	default:
		return Ignored
	}
}

// Share gives some of a movement's money to an order.
type Share struct {
	OrderNumber int64
	Amount      int64
	PaymentID   string // if that money was typed in before, and is not to be recorded again

	Due check.Optional[int64] // on the order, when the share was proposed
}

// OrderMovedOn refuses a share that was proposed for an order as it no longer is.
func OrderMovedOn() *check.Refusal {
	return &check.Refusal{Code: check.OrderChanged, Detail: "The order's payments have changed meanwhile."}
}

// CheckFits refuses a share whose order has changed since it was proposed, in what is due or in the payment that it names.
func (s Share) CheckFits(order orders.Order) error {
	isNamed := func(p orders.Payment) bool { return p.ID == s.PaymentID && p.Amount == s.Amount && !p.IsVoided() }
	if s.Due.Or(order.Due()) != order.Due() || (s.PaymentID != "" && !slices.ContainsFunc(order.Payments, isNamed)) {
		return OrderMovedOn()
	}
	return nil
}

// CheckShares refuses to give away money that the movement no longer has, or has given away in part since they were chosen.
func (m Movement) CheckShares(restThen int64, shares []Share) error {
	rest := m.Rest()
	isUnfit := func(share Share) bool { return share.Amount < 1 || share.Amount > m.Amount }
	for _, share := range shares {
		rest -= share.Amount
	}
	switch {
	case !m.IsOpen() || m.Rest() != restThen:
		return &check.Refusal{Code: check.MovementSettled, Duplicate: true, Detail: "This movement was matched or ignored meanwhile."}
	case rest < 0 || len(shares) > check.MaxBankShares || slices.ContainsFunc(shares, isUnfit):
		return &check.Refusal{Code: check.SharesExceedMovement, Detail: "The shares add up to more than the movement has left."}
	default:
		return nil
	}
}

// ReceivedAt is the moment of a payment: noon of the bank's day, but not before an order of that day, and not in the future.
func (c Credit) ReceivedAt(placedAt, now time.Time, zone *time.Location) time.Time {
	day, _ := time.ParseInLocation(time.DateOnly, c.BookedOn, zone) // Semel has spelled it.
	at := day.Add(12 * time.Hour)
	if placedAt.After(at) && placedAt.Before(day.AddDate(0, 0, 1)) {
		at = placedAt
	}
	if at.After(now) {
		return now
	}
	return at
}

// Filter narrows a list of movements.
type Filter struct {
	OnlyOpen bool
	Search   string
}

// SearchText is the words by which a credit can be found.
func (c Credit) SearchText() string { return strings.Join(fold.Words(c.Payer+" "+c.Text), " ") }

// Preview is what importing a statement does, or has done.
type Preview struct {
	Known   int // credits that were stored before
	New     int
	Sum     int64      // of the new ones
	Certain int        // of those, the ones that pay their orders unasked
	First   []Movement // some of the new ones
	IDs     []string   // of all new ones, once they are stored
}

// Leftovers are what is open on both sides.
type Leftovers struct {
	Movements, Money int64
	Orders, Due      int64
	LastDay          string // of any credit; empty before the first import
}
