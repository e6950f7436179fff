package orders

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
)

// Cart is what a visitor means to buy. It holds no stock and no prices: both
// are judged when it is reviewed, and again when it is confirmed.
type Cart struct {
	ID      string
	Items   []Item
	Details *Details // nil until the buyer has entered them

	// OrderPageToken is set once the cart has become an order. It never changes after that.
	OrderPageToken string
}

// Ordered reports whether the cart has become an order.
func (c Cart) Ordered() bool { return c.OrderPageToken != "" }

// Units counts the things that are waiting to be ordered.
func (c Cart) Units() (units int64) {
	if c.Ordered() {
		return 0
	}
	for _, item := range c.Items {
		units += item.Quantity
	}
	return units
}

// Quantity returns how many of a variant the cart holds.
func (c Cart) Quantity(sku string) int64 {
	if i := c.position(sku); i >= 0 {
		return c.Items[i].Quantity
	}
	return 0
}

// SetQuantity adds or changes a line. A quantity of zero removes it.
func (c *Cart) SetQuantity(sku string, quantity int64) error {
	i := c.position(sku)
	switch {
	case quantity == 0:
		c.Items = slices.DeleteFunc(c.Items, func(item Item) bool { return item.SKU == sku })
	case quantity > MaxQuantity || (i < 0 && len(c.Items) == MaxLines):
		return &Refusal{
			Code: CartFull, SKU: sku,
			Detail: fmt.Sprintf("A cart holds at most %d lines of at most %d units each.", MaxLines, MaxQuantity),
		}
	case i < 0:
		c.Items = append(c.Items, Item{SKU: sku, Quantity: quantity})
	default:
		c.Items[i].Quantity = quantity
	}
	return nil
}

func (c Cart) position(sku string) int {
	return slices.IndexFunc(c.Items, func(item Item) bool { return item.SKU == sku })
}

// Review is a cart at today's prices: all that the buyer is shown before confirming.
type Review struct {
	Cart   Cart
	Offers map[string]Offer // of the cart's SKUs, those still on sale
	Bill   Bill             // for those alone
}

// Review prices the cart. If it cannot be priced, the review comes without its bill.
func (c Cart) Review(offers map[string]Offer, settings Settings) (Review, error) {
	var lines []Line
	for _, item := range c.Items {
		if offer, onSale := offers[item.SKU]; onSale {
			lines = append(lines, offer.Line(item.Quantity))
		}
	}
	bill, err := Price(settings, lines)
	return Review{Cart: c, Offers: offers, Bill: bill}, err
}

// Available reports whether every item is on sale and in stock.
func (r Review) Available() bool {
	return !slices.ContainsFunc(r.Cart.Items, func(item Item) bool {
		offer, onSale := r.Offers[item.SKU]
		return !onSale || !offer.Covers(item.Quantity)
	})
}

// Digest identifies what the review shows. Stock is left out, so that other
// buyers' orders do not spoil a review that can still be served.
func (r Review) Digest() string {
	var details Details
	if r.Cart.Details != nil {
		details = *r.Cart.Details
	}
	// Go syntax quotes text and takes in every field, those added later too.
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %#v %#v %#v", r.Cart.ID, r.Cart.Items, details, r.Bill))
	return hex.EncodeToString(digest[:16])
}

// Confirm returns the draft of the order, if the review is the one that the buyer saw.
func (r Review) Confirm(seenDigest string) (Draft, error) {
	if r.Cart.Details == nil || len(r.Cart.Items) == 0 || r.Digest() != seenDigest {
		return Draft{}, &Refusal{Code: ReviewChanged, Detail: "The cart, its prices or its details changed after the review."}
	}
	return Draft{Details: *r.Cart.Details, Origin: Origin{CartID: r.Cart.ID}, Items: r.Cart.Items}, nil
}
