package shop

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"semel/orders"
	"semel/store"
	"semel/templates"
	"semel/web/page"
)

// elsewhere returns where a visitor belongs if the cart cannot be checked out.
func elsewhere(cart orders.Cart, notice templates.Notice) (location string, leave bool) {
	switch {
	case cart.Ordered():
		return orderPath(cart.OrderPageToken), true
	case len(cart.Items) == 0 && notice != "":
		return withNotice(cartPath, notice), true
	default:
		return cartPath, len(cart.Items) == 0
	}
}

func (s *shop) showDetails(c echo.Context) error {
	frame, cart, err := s.frame(c)
	if err != nil {
		return err
	}
	if location, leave := elsewhere(cart, frame.Notice); leave {
		return seeOther(c, location)
	}
	form := templates.DetailsForm{CartID: cart.ID}
	form.ShippingAddress.Country = frame.Shop.Country
	if cart.Details != nil {
		form.Details = *cart.Details
	}
	return page.Render(c, http.StatusOK, templates.DetailsPage(frame, form))
}

func (s *shop) saveDetails(c echo.Context) error {
	frame, cart, err := s.frame(c)
	if err != nil {
		return err
	}
	if cart.ID == "" {
		return seeOther(c, withNotice(cartPath, templates.CartLost))
	}
	form := templates.DetailsForm{CartID: cmp.Or(page.Field(c, "cart"), cart.ID), Details: detailsOf(c)}
	if form.Mistakes = form.CheckTyped(); form.Mistakes != nil {
		return page.Render(c, http.StatusBadRequest, templates.DetailsPage(frame, form))
	}

	visitor := visitorOf(c)
	location, err := page.Submit(c, s.store, visitor, store.SetCartDetails(visitor, form.CartID, form.Details), onwardTo(reviewPath))
	if errors.Is(err, store.ErrKeyReused) {
		frame.Notice = templates.FormSent
		return page.Render(c, http.StatusUnprocessableEntity, templates.DetailsPage(frame, form))
	}
	if err != nil {
		return err
	}
	return seeOther(c, location)
}

// detailsOf forgives the stray spaces that phones and autofill leave.
func detailsOf(c echo.Context) orders.Details {
	typed := func(name string) string { return strings.Join(strings.Fields(page.Field(c, name)), " ") }
	return orders.Details{
		Customer: orders.Customer{Name: typed("name"), Email: typed("email")},
		ShippingAddress: orders.Address{
			Line1: typed("line1"), PostalCode: typed("postal_code"), City: typed("city"),
			Province: typed("province"), Country: strings.ToUpper(typed("country")),
		},
	}
}
