package shop

import (
	"cmp"
	"errors"
	"net/http"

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
	form := templates.DetailsForm{CartID: cmp.Or(page.Field(c, "cart"), cart.ID), Details: page.Details(c)}
	if form.Mistakes = form.CheckTyped(); form.Mistakes != nil {
		return page.Render(c, http.StatusBadRequest, templates.DetailsPage(frame, form))
	}

	visitor := page.VisitorName(c)
	location, err := page.Submit(c, s.store, page.Visitor(visitor), store.SetCartDetails(visitor, form.CartID, form.Details), onwardTo(reviewPath))
	if errors.Is(err, store.ErrKeyReused) {
		frame.Notice = templates.FormSent
		return page.Render(c, http.StatusUnprocessableEntity, templates.DetailsPage(frame, form))
	}
	if err != nil {
		return err
	}
	return seeOther(c, location)
}
