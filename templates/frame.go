// Package templates holds the pages, their static files, and their languages.
package templates

import (
	"slices"

	"github.com/a-h/templ"

	"semel/orders"
	"semel/templates/locale"
)

// KeyField is the form field that carries an idempotency key.
const KeyField = "idempotency_key"

// Banner makes a strip that stands above a page.
type Banner func(*locale.Locale) templ.Component

// Frame is what every page of the storefront shows around its content.
type Frame struct {
	*locale.Locale

	Shop      orders.Settings
	CartUnits int64
	Notice    Notice
	Banner    Banner
}

// Price spells an amount of the shop's currency.
func (f Frame) Price(minorUnits int64) (string, error) { return f.Money(minorUnits, f.Shop.Currency) }

// priced returns a message that names a price.
func (f Frame) priced(id string, minorUnits int64) (string, error) {
	price, err := f.Price(minorUnits)
	return f.With(id, locale.Args{"Price": price}), err
}

// Notice says why a visitor was sent to a page. It travels in the address, so
// only known ones are shown.
type Notice string

// The notices that are not the code of a refusal.
const (
	CartLost    Notice = "cart_lost"
	FormSent    Notice = "form_sent"
	BadQuantity Notice = "bad_quantity"
)

var notices = []Notice{
	CartLost, FormSent, BadQuantity,
	Notice(orders.ReviewChanged), Notice(orders.OutOfStock), Notice(orders.UnknownSKU), Notice(orders.CartFull), Notice(orders.TotalTooLarge),
}

func (n Notice) known() bool { return slices.Contains(notices, n) }
