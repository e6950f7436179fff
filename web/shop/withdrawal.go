package shop

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/store/orderdb"
	"semel/templates"
	"semel/web/page"
)

func (s *shop) showWithdrawalForm(c echo.Context) error {
	frame, _, err := s.frame(c)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, templates.WithdrawalPage(frame, templates.DetailsForm{}))
}

func showWithdrawalOf(c echo.Context, frame templates.Frame, order orders.Order) error {
	known := url.Values{
		"name": {order.Customer.Name}, "email": {order.Customer.Email}, "order": {strconv.FormatInt(order.Number, 10)},
		"token": {order.PageToken},
	}
	return page.Render(c, http.StatusOK, templates.WithdrawalPage(frame, templates.DetailsForm{Values: known}))
}

// withWithdrawal reads either step's form, and leads back to the first unless it names an order.
func (s *shop) withWithdrawal(c echo.Context, next func(templates.Frame, orders.WithdrawalRequest) error) error {
	frame, _, err := s.frame(c)
	if err != nil {
		return err
	}
	request := orders.WithdrawalRequest{Email: page.Typed(c, "email"), PageToken: page.Field(c, "token")}
	request.OrderNumber, _ = orders.ParseNumber(page.Typed(c, "order")) // Check reports a number that did not parse.
	request.Name = page.Typed(c, "name")
	request.Goods = page.Typed(c, "goods")
	request.ReceiptTo = cmp.Or(page.Typed(c, "receipt_to"), request.Email)
	form := templates.DetailsForm{Values: c.Request().PostForm, Mistakes: request.Check()}
	if form.Mistakes != nil {
		return page.Render(c, http.StatusBadRequest, templates.WithdrawalPage(frame, form))
	}
	// A guess at an order's email counts against the rate limit, whether or not it is right.
	if err := s.limiter.admit(c, fmt.Sprint("withdrawal ", request.OrderNumber, " ", request.Email)); err != nil {
		return err
	}
	err = s.store.CheckWithdrawal(c.Request().Context(), request)
	if check.IsMissing(err) {
		frame.Notice = templates.NoSuchOrder
		return page.Render(c, http.StatusBadRequest, templates.WithdrawalPage(frame, form))
	}
	if err != nil {
		return err
	}
	return next(frame, request)
}

func (s *shop) reviewWithdrawal(c echo.Context) error {
	return s.withWithdrawal(c, func(frame templates.Frame, request orders.WithdrawalRequest) error {
		return page.Render(c, http.StatusOK, templates.WithdrawalReviewPage(frame, request))
	})
}

func (s *shop) withdraw(c echo.Context) error {
	return s.withWithdrawal(c, func(_ templates.Frame, request orders.WithdrawalRequest) error {
		// The key is scoped to the order, so that withdrawing needs no cookie.
		caller := s.buyer(c, "withdrawal:"+strconv.FormatInt(request.OrderNumber, 10))
		location, err := page.Submit(c, s.store, caller, orderdb.Withdraw(request), page.Redirects[orders.Withdrawal]{
			Done: func(w orders.Withdrawal) string { return templates.WithdrawalPath + "/" + w.ID },
			Refused: func(refusal *check.Refusal) string {
				if refusal.Code == check.TooManyWithdrawals {
					return withNotice(templates.WithdrawalPath, templates.Notice(refusal.Code))
				}
				return withNotice(templates.WithdrawalPath, templates.NoSuchOrder)
			},
		})
		if err != nil {
			return err
		}
		return seeOther(c, location)
	})
}

func (s *shop) showWithdrawalReceipt(c echo.Context) error {
	frame, _, err := s.frame(c)
	if err != nil {
		return err
	}
	withdrawal, err := s.store.Withdrawal(c.Request().Context(), c.Param("id"))
	if err != nil {
		return err
	}
	mail, err := s.store.Service(c.Request().Context(), integration.BuyerMail)
	if err != nil {
		return err
	}
	c.Response().Header().Set("X-Robots-Tag", "noindex")
	return page.Render(c, http.StatusOK, templates.WithdrawalReceiptPage(frame, withdrawal, mail.ID != ""))
}
