package page

import (
	"errors"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"semel/orders/check"
	"semel/store"
)

// Fail is the one place where a page's errors become statuses. It logs those that it does not expect.
func Fail(c echo.Context, log *slog.Logger, err error) (status int) {
	status = statusOf(err)
	switch status {
	case http.StatusInternalServerError:
		// The route, unlike the path, holds no token.
		log.Error("page failed", "route", c.Path(), "error", err)
	case http.StatusServiceUnavailable:
		c.Response().Header().Set("Retry-After", "1")
	}
	return status
}

func statusOf(err error) int {
	if known, ok := errors.AsType[*echo.HTTPError](err); ok {
		return known.Code
	}
	if _, invalid := errors.AsType[check.Invalid](err); invalid {
		return http.StatusBadRequest
	}
	switch {
	case check.IsMissing(err):
		return http.StatusNotFound
	case errors.Is(err, store.ErrKeyErased):
		return http.StatusGone
	case store.IsUnavailable(err):
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}
