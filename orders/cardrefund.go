package orders

import (
	"cmp"
	"slices"

	"semel/orders/check"
)

// RefundReport is what Stripe has said about a refund.
type RefundReport struct {
	RefundID    string // empty if it was not made by Semel
	ProviderID  string // empty if Stripe has refused to make it
	CardPayment string
	Amount      int64
	State       RefundState
	Failure     string
}

// follows reports whether a report is news, and not an old one that came late. A refund can fail after it has
// succeeded. A failed one can come back only if Semel gave it up before Stripe had given it an id.
func (r Refund) follows(report RefundReport) bool {
	switch r.State {
	case RefundSucceeded:
		return report.State == RefundFailed && report.ProviderID != ""
	case RefundFailed:
		return r.ProviderID == "" && report.State != RefundFailed
	default:
		return report.State != r.State
	}
}

// leftOnCard is what can still go back to a card payment.
func (o Order) leftOnCard(payment Payment) int64 {
	left := payment.Amount
	for _, refund := range o.Refunds {
		if refund.CardPayment == payment.Reference && refund.State != RefundFailed {
			left -= refund.Amount
		}
	}
	return left
}

// RefundableToCards is what came by card, and can still go back.
func (o Order) RefundableToCards() (sum int64) {
	for _, payment := range o.Payments {
		if payment.ByCard {
			sum += o.leftOnCard(payment)
		}
	}
	return min(sum, o.Refundable())
}

// RefundableByHand is what did not come by card, and can still go back.
func (o Order) RefundableByHand() int64 { return o.Refundable() - o.RefundableToCards() }

// HasFailedRefund reports whether a refund to a card has failed. The owner may then return a card's money otherwise.
func (o Order) HasFailedRefund() bool {
	return slices.ContainsFunc(o.Refunds, func(r Refund) bool { return r.State == RefundFailed })
}

// chooseWayBack returns the card payment to which an amount goes, or "" if the owner returns it.
func (o Order) chooseWayBack(amount int64, toCard check.Optional[bool]) (string, error) {
	card := slices.IndexFunc(o.Payments, func(p Payment) bool { return p.ByCard && o.leftOnCard(p) >= amount })
	mayGoToCard := card >= 0 && toCard.Or(true)
	replacesCard := toCard.Set && o.HasFailedRefund()
	mayGoByHand := (amount <= o.RefundableByHand() || replacesCard) && !toCard.Or(false)
	switch {
	case mayGoToCard == mayGoByHand:
		return "", o.refusal(check.RefundSpansPayments, "Refund each way of paying by itself, and say with to_card which this is.")
	case mayGoToCard:
		return o.Payments[card].Reference, nil
	default:
		return "", nil
	}
}

// NoteRefundReports books what Stripe has said of some of the order's refunds. Hearing it again changes nothing.
type NoteRefundReports struct{ Reports []RefundReport }

var _ Action = NoteRefundReports{}

func (n NoteRefundReports) apply(c *change) error {
	// Failures come first, as each makes room for the refund that was made in its place.
	for _, failed := range []bool{true, false} {
		for _, report := range n.Reports {
			if (report.State == RefundFailed) == failed {
				c.noteRefundReport(report)
			}
		}
	}
	return nil
}

func (c *change) noteRefundReport(report RefundReport) {
	o := &c.Order
	i := slices.IndexFunc(o.Refunds, report.isAbout)
	isCounted := i >= 0 && o.Refunds[i].State != RefundFailed
	if i < 0 && report.State == RefundFailed {
		return
	}
	if !isCounted && report.State != RefundFailed && report.Amount > o.Refundable() {
		// The owner has returned this money by hand as well. Refunds cannot exceed payments, so it is left to reconciliation to show.
		return
	}
	if i < 0 {
		// It was made in Stripe's dashboard, or a restore has forgotten it.
		owed := min(report.Amount, o.OwedBack())
		unknown := Refund{Amount: report.Amount, CardPayment: report.CardPayment, Discount: report.Amount - owed}
		i = c.addRefund(unknown, owed, newCreditDraft(*o))
	}
	refund := &o.Refunds[i]
	isNews := refund.follows(report)
	refund.ProviderID = cmp.Or(refund.ProviderID, report.ProviderID)
	if isNews {
		refund.Failure = report.Failure
		c.moveRefund(i, report.State, newCreditDraft(*o))
	}
}

func (r RefundReport) isAbout(refund Refund) bool {
	if refund.ProviderID != "" {
		return refund.ProviderID == r.ProviderID
	}
	return refund.ID == r.RefundID
}
