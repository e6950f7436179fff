package checkout

import (
	"slices"
	"time"

	"semel/orders"
)

// reminderTime is how long after an order its buyer may still not know that it went through.
const reminderTime = 24 * time.Hour

// Placed is an order that one of a visitor's carts has become. Its answer may never have reached them.
type Placed struct {
	Number      int64
	PageToken   string
	At          time.Time
	IsCancelled bool
	SKUs        []string
}

// IsRecent reports whether the order is worth a reminder wherever the visitor goes.
func (p Placed) IsRecent(now time.Time) bool { return now.Sub(p.At) < reminderTime }

// Repeats returns the first of some orders that the cart may repeat by mistake: a recent one that stands, with any of its goods.
func (c Cart) Repeats(earlier []Placed, now time.Time) (Placed, bool) {
	for _, placed := range earlier {
		sharesGoods := slices.ContainsFunc(c.Items, func(item orders.Item) bool { return slices.Contains(placed.SKUs, item.SKU) })
		if sharesGoods && placed.IsRecent(now) && !placed.IsCancelled {
			return placed, true
		}
	}
	return Placed{}, false
}
