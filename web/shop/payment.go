package shop

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"semel/orders"
	"semel/orders/check"
	"semel/store/orderdb"
	"semel/templates"
	"semel/templates/locale"
	"semel/web/page"
)

// CardRefresher brings a card attempt up to date with Stripe.
type CardRefresher func(context.Context, orders.CardAttempt) (orders.CardAttempt, error)

func (s *shop) refreshLastAttempt(c echo.Context, order orders.Order) (orders.CardAttempt, error) {
	attempt, err := s.store.LastCardAttempt(c.Request().Context(), order.ID)
	if err != nil || attempt.State != orders.CardLive {
		return attempt, err
	}
	// Past the rate limit, Stripe is not asked again about a session, and the buyer sees what the shop knows already.
	if attempt.SessionID != "" && s.limiter.admit(c, "") != nil {
		return attempt, nil //nolint:nilerr // The limit only spares Stripe a call.
	}
	return s.refreshAttempt(c.Request().Context(), attempt)
}

// payByCard first asks Stripe whether an earlier payment page was paid or has expired.
// Its key is scoped to the order, as a buyer who follows a link in a mail may have no cookie.
func (s *shop) payByCard(c echo.Context, frame templates.Frame, order orders.Order) error {
	if _, err := s.refreshLastAttempt(c, order); err != nil {
		return err
	}
	path := templates.OrderPath(order.PageToken)
	title := frame.Shop.Name + " · " + locale.Of(order.Language, frame.Shop).OrderName(order.Number)
	change := orderdb.Act(order.ID, orders.BeginCardPayment{Title: title, ReturnPath: path + "/back"})
	location, err := page.Submit(c, s.store, s.buyer(c, "order:"+order.ID), change, page.Redirects[orders.Outcome]{
		Done: func(orders.Outcome) string { return path + "/card" },
		Refused: func(refusal *check.Refusal) string {
			if refusal.Code == check.NotReconciled {
				return withNotice(path, templates.CardUnconfirmed)
			}
			return path
		},
	})
	if err != nil {
		return err
	}
	return seeOther(c, location)
}

// leaveForStripe is a page rather than a redirect, which the content policy forbids after a form.
func (s *shop) leaveForStripe(c echo.Context, frame templates.Frame, order orders.Order) error {
	attempt, err := s.refreshLastAttempt(c, order)
	if err != nil {
		return err
	}
	path := templates.OrderPath(order.PageToken)
	switch {
	case attempt.Payable():
		c.Response().Header().Set("Refresh", "0; url="+attempt.URL)
		return page.Render(c, http.StatusOK, templates.LeavingPage(frame, attempt.URL))
	case attempt.Failure != "":
		return seeOther(c, withNotice(path, templates.CardUnavailable))
	default:
		return seeOther(c, path)
	}
}

// returnFromStripe asks Stripe how the payment went, as the browser's word cannot be trusted.
func (s *shop) returnFromStripe(c echo.Context, _ templates.Frame, order orders.Order) error {
	attempt, err := s.refreshLastAttempt(c, order)
	if err != nil {
		return err
	}
	if attempt.State == orders.CardLive && attempt.Failure != "" {
		return seeOther(c, withNotice(templates.OrderPath(order.PageToken), templates.CardUnconfirmed))
	}
	return seeOther(c, templates.OrderPath(order.PageToken))
}
