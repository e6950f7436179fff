package shop

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"
	qr "github.com/piglig/go-qr"

	"semel/orders"
	"semel/store"
	"semel/templates"
	"semel/templates/locale"
	"semel/web/page"
)

// Pursuer brings a card attempt up to date with Stripe.
type Pursuer func(context.Context, orders.CardAttempt) (orders.CardAttempt, error)

func showTransferCode(c echo.Context, frame templates.Frame, order orders.Order) error {
	text := frame.Shop.Payments.TransferCode(order, frame.OrderName(order.Number))
	if text == "" || !order.AwaitsTransfer(frame.Shop.Payments) {
		return echo.ErrNotFound
	}
	// The standard asks for just this level of error correction.
	segments, err := qr.MakeSegments(text)
	if err != nil {
		return err
	}
	code, err := qr.EncodeSegments(segments, qr.Medium, qr.MinVersion, qr.MaxVersion, -1, false)
	if err != nil {
		return err
	}
	picture, err := code.ToPNGBytes(qr.NewQrCodeImgConfig(8, 4))
	if err != nil {
		return err
	}
	return c.Blob(http.StatusOK, "image/png", picture)
}

func (s *shop) pursueLast(c echo.Context, order orders.Order) (orders.CardAttempt, error) {
	attempt, err := s.store.LastCardAttempt(c.Request().Context(), order.ID)
	if err != nil {
		return attempt, err
	}
	return s.pursue(c.Request().Context(), attempt)
}

// payByCard first learns whether an earlier page was paid or has expired. Its key is the order's, as a link in a mail brings no cookie.
func (s *shop) payByCard(c echo.Context, frame templates.Frame, order orders.Order) error {
	if _, err := s.pursueLast(c, order); err != nil {
		return err
	}
	path := templates.OrderPath(order.PageToken)
	title := frame.Shop.Name + " · " + locale.Of(order.Language, frame.Shop).OrderName(order.Number)
	location, err := page.Submit(c, s.store, page.Visitor("order:"+order.ID), store.BeginCardPayment(order.ID, title, path+"/back"), page.Destinations[orders.CardAttempt]{
		Done:    func(orders.CardAttempt) string { return path + "/card" },
		Refused: func(*orders.Refusal) string { return path },
	})
	if err != nil {
		return err
	}
	return seeOther(c, location)
}

// leaveForStripe is a page rather than a redirect, which the content policy forbids after a form.
func (s *shop) leaveForStripe(c echo.Context, frame templates.Frame, order orders.Order) error {
	attempt, err := s.pursueLast(c, order)
	switch path := templates.OrderPath(order.PageToken); {
	case err != nil:
		return err
	case attempt.Payable():
		c.Response().Header().Set("Refresh", "0; url="+attempt.URL)
		return page.Render(c, http.StatusOK, templates.LeavingPage(frame, attempt.URL))
	case attempt.Failure != "":
		return seeOther(c, withNotice(path, templates.CardUnavailable))
	default:
		return seeOther(c, path)
	}
}

// returnFromStripe believes nothing that the browser says.
func (s *shop) returnFromStripe(c echo.Context, _ templates.Frame, order orders.Order) error {
	attempt, err := s.pursueLast(c, order)
	if err != nil {
		return err
	}
	if attempt.State == orders.CardLive && attempt.Failure != "" {
		return seeOther(c, withNotice(templates.OrderPath(order.PageToken), templates.CardUnconfirmed))
	}
	return seeOther(c, templates.OrderPath(order.PageToken))
}
