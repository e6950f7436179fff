package desk

import (
	"errors"
	"maps"
	"time"

	"semel/orders"
	"semel/orders/check"
)

// Bulk is one step for many orders. Each of them succeeds or fails alone.
type Bulk struct {
	Step       Step
	ReceivedAt time.Time // of the payments; zero is now
	Items      []Item    // oldest first, so that stock which has come in goes to those that have waited longest
}

// Item is one order of a bulk step.
type Item struct {
	Number    int64
	Version   int64 // that the user has seen
	Tracking  orders.Tracking
	IsLeftOut bool // it was selected, and then not confirmed
}

// Action returns what the step does to one of its orders.
func (b Bulk) Action(item Item) orders.Action {
	actions := map[Step]orders.Action{
		Pay:     orders.PayInFull{ReceivedAt: b.ReceivedAt},
		Ship:    orders.ShipReady{Tracking: item.Tracking},
		Deliver: orders.MarkDelivered{},
		Invoice: orders.IssueInvoice{},
	}
	return orders.AtVersion{Version: item.Version, Action: actions[b.Step]}
}

// Preview is what a step would do to one order.
type Preview struct {
	Case

	Tracking orders.Tracking
	Outcome  orders.Outcome
	Refusal  *check.Refusal // nil if the step can be done
}

// Doubt is a reason to look twice before a step that the rules allow.
type Doubt string

// The doubts.
const (
	Withdrawn Doubt = "withdrawn"
	Unpaid    Doubt = "unpaid"
)

// Doubt returns why the order should not go through a step unasked, or "".
func (c Case) Doubt(step Step) Doubt {
	switch {
	case step != Ship && step != Invoice:
		return ""
	case c.Facts.HasOpenWithdrawal():
		return Withdrawn
	case step == Ship && c.Queue() == orders.AwaitingPayment && c.HasGoodsToShip():
		return Unpaid
	default:
		return ""
	}
}

// PreviewAll tries a step on each order in turn, so that no two are promised the same stock. Trackings are by order number.
func PreviewAll(step Step, cases []Case, trackings map[int64]orders.Tracking) ([]Preview, error) {
	previews, moved := make([]Preview, len(cases)), map[string]int64{}
	for i, c := range cases {
		c.Facts.Offers = maps.Clone(c.Facts.Offers)
		for sku, offer := range c.Facts.Offers {
			if offer.Stock != nil {
				offer.Stock = new(*offer.Stock + moved[sku])
				c.Facts.Offers[sku] = offer
			}
		}
		item := Item{Version: c.Version, Tracking: trackings[c.Number]}
		outcome, err := c.Do(Bulk{Step: step}.Action(item), c.Facts)
		refusal, isRefused := errors.AsType[*check.Refusal](err)
		if err != nil && !isRefused {
			return nil, err
		}
		for _, move := range outcome.StockMoves {
			moved[move.SKU] += move.Change
		}
		previews[i] = Preview{Case: c, Tracking: item.Tracking, Outcome: outcome, Refusal: refusal}
	}
	return previews, nil
}

// Result is what became of a bulk step. It is stored as the answer to its key, so it holds nothing about buyers.
type Result struct {
	Step    Step        `json:"step"`
	Done    []Reference `json:"done"`
	Failed  []Failure   `json:"failed"`
	LeftOut []Reference `json:"left_out"`
}

// Reference names an order.
type Reference struct {
	ID     string `json:"id"`
	Number int64  `json:"number"`
}

// Failure is an order whose step a rule has refused.
type Failure struct {
	Reference

	Code check.Code `json:"code"`
	SKU  string     `json:"sku,omitempty"`
}
