package catalogue

import "semel/orders/check"

// EditKind says what a [CellEdit] does.
type EditKind string

// The kinds. The last two act on the variant's whole product.
const (
	SetPrice  EditKind = "price"
	SetStock  EditKind = "stock"
	AddStock  EditKind = "add_stock"
	Publish   EditKind = "publish"
	MakeDraft EditKind = "draft"
)

// IsOfProduct reports whether the edit changes the product rather than one variant.
func (k EditKind) IsOfProduct() bool { return k == Publish || k == MakeDraft }

// CellEdit changes one value in one row of the table. It names the new price rather than a percentage,
// so that what is saved is what was shown.
type CellEdit struct {
	SKU   string
	Kind  EditKind
	Shown *int64 // the price or the stock that it replaces; nil is an untracked stock
	Value int64  // the new price or stock, or the units to add
}

// Obstacle says why a [CellEdit] cannot be made.
type Obstacle string

// The obstacles.
const (
	Gone         Obstacle = "gone"
	PriceMoved   Obstacle = "price_moved"
	StockMoved   Obstacle = "stock_moved"
	NotAboveSale Obstacle = "not_above_sale"
	NotTracked   Obstacle = "not_tracked"
	TooLow       Obstacle = "too_low"
	TooHigh      Obstacle = "too_high"
)

// Effect is what a [CellEdit] does to an offer.
type Effect struct {
	After     Offer
	IsChanged bool
	Obstacle  Obstacle // empty if there is none
}

// Apply tries the edit. A value that is already as wanted is no conflict, whoever made it so.
func (e CellEdit) Apply(o Offer) Effect {
	if o.ProductSlug == "" {
		return Effect{After: o, Obstacle: Gone}
	}
	if e.isMet(o) {
		return Effect{After: o}
	}
	if obstacle := e.obstacle(o); obstacle != "" {
		return Effect{After: o, Obstacle: obstacle}
	}
	switch e.Kind {
	case SetPrice:
		o.Price = e.Value
	case SetStock:
		o.Stock = new(e.Value)
	case AddStock:
		o.Stock = new(o.Units() + e.Value)
	case Publish, MakeDraft:
		o.Published = e.Kind == Publish
	}
	return Effect{After: o, IsChanged: true}
}

func (e CellEdit) isMet(o Offer) bool {
	switch e.Kind {
	case SetPrice:
		return o.Price == e.Value
	case SetStock:
		return SameStock(o.Stock, &e.Value)
	case AddStock:
		return e.Value == 0
	default:
		return o.Published == (e.Kind == Publish)
	}
}

// obstacle lets units be added to a stock that has moved, as that undoes no order.
func (e CellEdit) obstacle(o Offer) Obstacle {
	switch {
	case e.Value < 0:
		return TooLow
	case e.Kind == SetPrice && (e.Shown == nil || *e.Shown != o.Price):
		return PriceMoved
	case e.Kind == SetPrice && e.Value > check.MaxPrice:
		return TooHigh
	case e.Kind == SetPrice && len(Prices{Price: e.Value, Sale: o.Sale}.CheckSale()) > 0:
		return NotAboveSale
	case e.Kind == SetStock && !SameStock(e.Shown, o.Stock):
		return StockMoved
	case e.Kind == AddStock && o.Stock == nil:
		return NotTracked
	case e.Kind == SetStock && e.Value > check.MaxStock, e.Kind == AddStock && e.Value > check.MaxStock-o.Units():
		return TooHigh
	default:
		return ""
	}
}

// Reason is the one under which the edit's change of stock is listed.
func (e CellEdit) Reason() StockReason {
	if e.Kind == AddStock {
		return Received
	}
	return Counted
}

// EditResult is what became of some edits. It is stored as the answer to their key.
type EditResult struct {
	Changed int64         `json:"changed"`
	Failed  []EditFailure `json:"failed_edits"`
}

// EditFailure is an edit that was not made.
type EditFailure struct {
	SKU      string   `json:"sku"`
	Kind     EditKind `json:"kind"`
	Obstacle Obstacle `json:"obstacle"`
}
