package shop

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/store"
	"semel/store/buyerdb"
	"semel/store/customerdb"
	"semel/store/integrationdb"
	"semel/templates"
	"semel/web/page"
)

const (
	linkSentPath  = templates.AccountPath + "/sent"
	ordersPerPage = 20
)

func (s *shop) showAccount(c echo.Context) error {
	ctx := c.Request().Context()
	c.Response().Header().Set("X-Robots-Tag", "noindex")
	frame, _, err := s.frame(c)
	if err != nil {
		return err
	}
	if frame.Customer.ID == "" {
		return s.renderSignIn(c, http.StatusOK, frame, templates.DetailsForm{})
	}
	paging := store.Paging{Limit: ordersPerPage, Cursor: c.QueryParam("cursor")}
	placed, err := s.store.Orders(ctx, orders.OrderFilter{CustomerID: frame.Customer.ID}, paging)
	if err != nil {
		return err
	}
	standings, err := s.store.Standings(ctx, frame.Today(), frame.Customer)
	if err != nil {
		return err
	}
	account := templates.Account{Customer: standings[0], Orders: placed.Items, NextCursor: placed.NextCursor}
	if account.NotAsked, err = s.notAskedOf(ctx, frame.Customer.ID); err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, templates.AccountPage(frame, account))
}

// notAskedOf looks beyond the page that is shown, as the customer's total does. An open withdrawal puts an order in trouble.
func (s *shop) notAskedOf(ctx context.Context, customerID string) (map[string]int64, error) {
	filter := orders.OrderFilter{CustomerID: customerID, InTrouble: true}
	numbers, err := s.store.MatchingNumbers(ctx, filter, check.MaxCounted)
	if err != nil {
		return nil, err
	}
	cases, err := s.store.Cases(ctx, numbers)
	if err != nil {
		return nil, err
	}
	notAsked := map[string]int64{}
	for _, c := range cases {
		notAsked[c.ID] = c.NotAsked()
	}
	return notAsked, nil
}

func (s *shop) renderSignIn(c echo.Context, status int, frame templates.Frame, form templates.DetailsForm) error {
	mail, err := s.store.Service(c.Request().Context(), integration.BuyerMail)
	if err != nil {
		return err
	}
	return page.Render(c, status, templates.SignInPage(frame, form, mail.ID != ""))
}

// requestSignIn gives every well-formed request the same answer, so that a stranger learns nothing.
func (s *shop) requestSignIn(c echo.Context) error {
	frame, _, err := s.frame(c)
	if err != nil {
		return err
	}
	email := page.Typed(c, "email")
	form := templates.DetailsForm{Values: c.Request().PostForm}
	form.Mistakes.Email("email", email)
	if form.Mistakes != nil {
		return s.renderSignIn(c, http.StatusBadRequest, frame, form)
	}
	// The keys have one scope, as the form needs no cookie.
	change := integrationdb.MailSignInLink(email, frame.Code)
	location, err := page.Submit(c, s.store, s.buyer(c, "sign-in"), change, alwaysTo[struct{}](linkSentPath))
	if errors.Is(err, store.ErrKeyReused) {
		frame.Notice = templates.FormSent
		return s.renderSignIn(c, http.StatusConflict, frame, form)
	}
	if err != nil {
		return err
	}
	return seeOther(c, location)
}

func alwaysTo[T any](path string) page.Redirects[T] {
	return page.Redirects[T]{Done: func(T) string { return path }, Refused: func(*check.Refusal) string { return path }}
}

func (s *shop) showSignInSent(c echo.Context) error {
	frame, _, err := s.frame(c)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, templates.SignInSentPage(frame))
}

// showSignInLink only offers a button, as mail scanners open every link.
func (s *shop) showSignInLink(c echo.Context) error {
	c.Response().Header().Set("X-Robots-Tag", "noindex")
	frame, _, err := s.frame(c)
	if err != nil {
		return err
	}
	err = s.store.CheckLink(c.Request().Context(), c.Param("token"))
	if _, isSpent := errors.AsType[*check.Refusal](err); isSpent {
		return seeOther(c, withNotice(templates.AccountPath, templates.Notice(check.LinkSpent)))
	}
	if err != nil {
		return err
	}
	page.WelcomeVisitor(c)
	return page.Render(c, http.StatusOK, templates.SignInLinkPage(frame, c.Param("token")))
}

func (s *shop) signIn(c echo.Context) error {
	visitor := page.VisitorName(c)
	if visitor == "" {
		return seeOther(c, withNotice(templates.SignInLinkPath(c.Param("token")), templates.CookiesNeeded))
	}
	secret, name := page.NextVisitor(c, c.Param("token"))
	location, err := page.Submit(c, s.store, s.buyer(c, visitor), customerdb.SignIn(c.Param("token"), visitor, name), page.Redirects[struct{}]{
		Done: func(struct{}) string { return templates.AccountPath }, Refused: explainAt(templates.AccountPath),
	})
	if err != nil {
		return err
	}
	if location == templates.AccountPath {
		page.SetVisitor(c, secret)
	}
	return seeOther(c, location)
}

// signOut leaves the browser with nothing of the customer, not even their cart.
func (s *shop) signOut(c echo.Context) error {
	visitor := page.VisitorName(c)
	location, err := page.Submit(c, s.store, s.buyer(c, "sign-out"), customerdb.SignOut(visitor), alwaysTo[struct{}]("/"))
	if err != nil {
		return err
	}
	page.SetVisitor(c, rand.Text())
	return seeOther(c, location)
}

func (s *shop) orderAgain(c echo.Context, _ templates.Frame, order orders.Order) error {
	visitor := page.WelcomeVisitor(c)
	return s.changeCart(c, visitor, buyerdb.OrderAgain(visitor, order), cartPath)
}

func (s *shop) downloadDeliveryNote(c echo.Context, _ templates.Frame, order orders.Order) error {
	note, err := s.store.DeliveryNote(c.Request().Context(), c.Param("id"))
	if err != nil {
		return err
	}
	if note.OrderID != order.ID {
		return echo.ErrNotFound
	}
	file, err := page.DeliveryNoteFile(note)
	if err == nil {
		file.Send(c.Response())
	}
	return err
}
