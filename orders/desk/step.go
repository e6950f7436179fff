// Package desk holds the rules of the day's work: what comes next for an order, what goes into its parcel, and steps for many at once.
package desk

import "semel/orders"

// Case is an order with all that the rules need to know beside it.
type Case struct {
	orders.Order

	Facts orders.Facts
}

// NotAsked returns what is due but not asked for, because the buyer has withdrawn from all of the order.
func (c Case) NotAsked() int64 {
	if !c.IsWithdrawnFrom(c.Facts.Withdrawals) {
		return 0
	}
	return max(c.Due(), 0)
}

// MailsBuyer reports whether the buyer is mailed what happens to the order.
func (c Case) MailsBuyer() bool { return c.Facts.MailsBuyers && c.CanBeMailed() }

// Marks are what a list shows of an order beside the order's own members.
type Marks struct{ HasOpenWithdrawal, HasParkedDelivery bool }

// Step is a piece of work on an order.
type Step string

// The steps. The first four can be done to many orders at once.
const (
	Pay     Step = "pay"
	Ship    Step = "ship"
	Deliver Step = "deliver"
	Invoice Step = "invoice"

	Refund           Step = "refund"
	AcceptWithdrawal Step = "accept_withdrawal"
)

// NextStep returns what is to be done first, or "" if nothing is.
func (c Case) NextStep() Step {
	switch {
	case c.Facts.HasOpenWithdrawal():
		return AcceptWithdrawal
	case c.OwedBack() > 0 && !c.IsFollowed(c.Facts):
		return Refund
	case c.DueOn != "" && c.HasLeft() && c.Billing.Wanted() && c.Allows(orders.IssueInvoice{}, c.Facts):
		return Invoice // Its buyer pays on the invoice.
	case c.Queue() == orders.AwaitingPayment:
		return Pay
	case len(c.ReadyGoods(c.Facts.Offers)) > 0:
		return Ship
	case c.HasGoodsToShip():
		return "" // They wait for stock.
	case c.Due() > 0:
		return Pay
	case c.Queue() == orders.ForPickup:
		return Deliver
	case c.Billing.Wanted() && c.Allows(orders.IssueInvoice{}, c.Facts):
		return Invoice
	case c.FulfillmentStatus == orders.Shipped:
		return Deliver
	default:
		return ""
	}
}
