// Package checkout holds what comes before an order: a visitor's cart, and its review.
package checkout

import (
	"fmt"
	"slices"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/party"
	"semel/orders/tax"
)

// Cart is what a visitor means to buy. It holds no stock and no price: both
// are judged when it is reviewed, and again when it is confirmed.
type Cart struct {
	orders.Choices

	ID       string
	Items    []orders.Item
	Details  *party.Details  // nil until the buyer has entered them
	VATCheck tax.IDCheck     // of the VAT number in those
	Seen     map[string]Seen // by SKU

	// IsUnfinished says that the details or the choices have mistakes. They are kept, so that the form comes back filled.
	IsUnfinished bool

	CustomerID string // of its visitor, while they are signed in

	// OrderPageToken is set once the cart has become an order. It never changes after that.
	OrderPageToken string
}

// Seen is an item as it was when the buyer chose it, so that a change can be pointed out.
type Seen struct {
	Name  string
	Price int64 // as the shop lists it
}

// CartEdit is all that the cart's page can change at once.
type CartEdit struct {
	Quantities []orders.Item // zero removes a line
	Coupon     check.Optional[string]
}

// Ordered reports whether the cart has become an order.
func (c Cart) Ordered() bool { return c.OrderPageToken != "" }

// Units counts the units in the cart. A cart that has been ordered has none.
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
	delete(c.Seen, sku) // The price may depend on the quantity.
	switch {
	case quantity == 0:
		c.Items = slices.DeleteFunc(c.Items, func(item orders.Item) bool { return item.SKU == sku })
	case quantity > check.MaxQuantity || (i < 0 && len(c.Items) == check.MaxLines):
		return &check.Refusal{
			Code: check.CartFull, SKU: sku,
			Detail: fmt.Sprintf("A cart holds at most %d lines of at most %d units each.", check.MaxLines, check.MaxQuantity),
		}
	case i < 0:
		c.Items = append(c.Items, orders.Item{SKU: sku, Quantity: quantity})
	default:
		c.Items[i].Quantity = quantity
	}
	return nil
}

// Refill gives the cart at least the goods of an earlier order, so that doing it twice doubles nothing.
func (c *Cart) Refill(order orders.Order) error {
	units := map[string]int64{}
	for _, line := range order.Lines {
		units[line.SKU] += line.Quantity
		if line.SKU == "" {
			continue
		}
		if err := c.SetQuantity(line.SKU, max(units[line.SKU], c.Quantity(line.SKU))); err != nil {
			return err
		}
	}
	return nil
}

func (c Cart) position(sku string) int {
	return slices.IndexFunc(c.Items, func(item orders.Item) bool { return item.SKU == sku })
}

// NoteSeen remembers the items that are new to the cart, and the prices that have fallen, from a review of it.
func (c *Cart) NoteSeen(review Review) {
	if c.Seen == nil {
		c.Seen = map[string]Seen{}
	}
	for _, line := range review.Bill.Lines {
		if seen, isKnown := c.Seen[line.SKU]; !isKnown || line.ListPrice < seen.Price {
			c.Seen[line.SKU] = Seen{Name: line.Name, Price: line.ListPrice}
		}
	}
}
