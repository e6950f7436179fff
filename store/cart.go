package store

import (
	"context"

	"semel/orders"
)

// The JSON columns of a cart have shapes of their own, so that renaming a field
// of the rules cannot make stored carts unreadable.
type (
	storedItem struct {
		SKU      string `json:"sku"`
		Quantity int64  `json:"quantity"`
	}
	storedCustomer struct {
		Name  string `json:"name"`
		Email string `json:"email"`
	}
	storedAddress struct {
		Line1      string `json:"line1"`
		PostalCode string `json:"postal_code"`
		City       string `json:"city"`
		Province   string `json:"province"`
		Country    string `json:"country"`
	}
	storedDetails struct {
		Customer        storedCustomer `json:"customer"`
		ShippingAddress storedAddress  `json:"shipping_address"`
	}
)

type cartRow struct {
	id, orderPageToken string
	items              []storedItem
	details            *storedDetails
}

const selectCart = `
	select c.id, coalesce(o.page_token, ''), c.items, c.details
	from carts c left join orders o on o.cart_id = c.id where c.visitor = ? `

// findCart returns the zero cart if the query has no row.
func findCart(c *conn, query string, args ...any) (orders.Cart, error) {
	row, _, err := find(c, func(r *cartRow) []any {
		return []any{&r.id, &r.orderPageToken, asJSON(&r.items), asJSON(&r.details)}
	}, query, args...)
	cart := orders.Cart{ID: row.id, OrderPageToken: row.orderPageToken}
	for _, item := range row.items {
		cart.Items = append(cart.Items, orders.Item(item))
	}
	if d := row.details; d != nil {
		cart.Details = &orders.Details{Customer: orders.Customer(d.Customer), ShippingAddress: orders.Address(d.ShippingAddress)}
	}
	return cart, err
}

func newestCart(c *conn, visitor string) (orders.Cart, error) {
	return findCart(c, selectCart+`order by c.number desc limit 1`, visitor)
}

// getCart finds a cart only for the visitor that it belongs to.
func getCart(c *conn, visitor, id string) (orders.Cart, error) {
	cart, err := findCart(c, selectCart+`and c.id = ?`, visitor, id)
	if err == nil && cart.ID == "" {
		err = orders.Missing("cart")
	}
	return cart, err
}

func saveCart(tx *tx, visitor string, cart orders.Cart) error {
	row := cartRow{items: make([]storedItem, len(cart.Items))}
	for i, item := range cart.Items {
		row.items[i] = storedItem(item)
	}
	if d := cart.Details; d != nil {
		row.details = &storedDetails{storedCustomer(d.Customer), storedAddress(d.ShippingAddress)}
	}
	return tx.exec(`
		insert into carts (id, visitor, items, details, updated_at) values (?, ?, ?, ?, ?)
		on conflict (id) do update set items = excluded.items, details = excluded.details, updated_at = excluded.updated_at`,
		cart.ID, visitor, asJSON(&row.items), asJSON(&row.details), millis(tx.now))
}

func reviewCart(c *conn, cart orders.Cart) (orders.Review, error) {
	settings, err := getSettings(c)
	if err != nil {
		return orders.Review{}, err
	}
	offers, err := findOffers(c, cart.Items)
	if err != nil {
		return orders.Review{}, err
	}
	return cart.Review(offers, settings)
}

// NewestCart returns a visitor's newest cart, ordered or not, or the zero cart.
func (s *Store) NewestCart(ctx context.Context, visitor string) (orders.Cart, error) {
	return read(ctx, s, func(c *conn) (orders.Cart, error) { return newestCart(c, visitor) })
}

// Cart returns one of a visitor's carts.
func (s *Store) Cart(ctx context.Context, visitor, id string) (orders.Cart, error) {
	return read(ctx, s, func(c *conn) (orders.Cart, error) { return getCart(c, visitor, id) })
}

// Review prices a cart as of now.
func (s *Store) Review(ctx context.Context, cart orders.Cart) (orders.Review, error) {
	return read(ctx, s, func(c *conn) (orders.Review, error) { return reviewCart(c, cart) })
}

// AddToCart adds to a visitor's cart, and starts a new one if the last was ordered.
func AddToCart(visitor string, item orders.Item) Change[orders.Cart] {
	return Change[orders.Cart]{func(tx *tx) (orders.Cart, error) {
		cart, err := newestCart(tx.conn, visitor)
		if err != nil {
			return cart, err
		}
		if cart.ID == "" || cart.Ordered() {
			cart = orders.Cart{ID: orders.NewID()}
		}
		if err := setQuantity(tx, &cart, item.SKU, cart.Quantity(item.SKU)+item.Quantity); err != nil {
			return cart, err
		}
		return cart, saveCart(tx, visitor, cart)
	}}
}

// SetCartQuantity changes a line of a cart. A quantity of zero removes it.
func SetCartQuantity(visitor, cartID string, item orders.Item) Change[orders.Cart] {
	return editCart(visitor, cartID, func(tx *tx, cart *orders.Cart) error {
		return setQuantity(tx, cart, item.SKU, item.Quantity)
	})
}

// setQuantity refuses more of what is not on sale, and a cart that could not be priced.
func setQuantity(tx *tx, cart *orders.Cart, sku string, quantity int64) error {
	grows := quantity > cart.Quantity(sku)
	if err := cart.SetQuantity(sku, quantity); err != nil || !grows {
		return err
	}
	review, err := reviewCart(tx.conn, *cart)
	if _, onSale := review.Offers[sku]; err == nil && !onSale {
		return orders.SKUNotOnSale(sku)
	}
	return err
}

// SetCartDetails records whom a cart is for.
func SetCartDetails(visitor, cartID string, details orders.Details) Change[orders.Cart] {
	return editCart(visitor, cartID, func(_ *tx, cart *orders.Cart) error {
		cart.Details = &details
		return nil
	})
}

// editCart returns a cart that was ordered as it is, so that a late form leads to its order.
func editCart(visitor, cartID string, edit func(*tx, *orders.Cart) error) Change[orders.Cart] {
	return Change[orders.Cart]{func(tx *tx) (orders.Cart, error) {
		cart, err := getCart(tx.conn, visitor, cartID)
		if err != nil || cart.Ordered() {
			return cart, err
		}
		if err := edit(tx, &cart); err != nil {
			return cart, err
		}
		return cart, saveCart(tx, visitor, cart)
	}}
}

// ConfirmCart orders a cart, if its review is still the one that the buyer saw.
// A cart that was ordered already, under whatever key, gives that same order.
func ConfirmCart(visitor, cartID, seenDigest string) Change[orders.Order] {
	return Change[orders.Order]{func(tx *tx) (orders.Order, error) {
		cart, err := getCart(tx.conn, visitor, cartID)
		if err != nil {
			return orders.Order{}, err
		}
		if cart.Ordered() {
			tx.orderID = orders.OrderIDOfPage(cart.OrderPageToken)
			tx.counts.DuplicatesBlocked++
			return getOrder(tx.conn, tx.orderID)
		}
		review, err := reviewCart(tx.conn, cart)
		if err != nil {
			return orders.Order{}, err
		}
		draft, err := review.Confirm(seenDigest)
		if err != nil {
			return orders.Order{}, err
		}
		return placeOrder(tx, draft)
	}}
}
