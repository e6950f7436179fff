package shop

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"semel/orders"
	"semel/store"
	"semel/templates"
	"semel/web/page"
)

// showError is the one place where a page's errors become statuses.
func (s *shop) showError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	status := statusOf(err)
	if status == http.StatusInternalServerError {
		// The route, unlike the path, holds no order's token.
		s.log.Error("page failed", "route", c.Path(), "error", err)
	}
	frame, _, _ := s.frame(c) // The store may be what failed.
	content := templates.ErrorPage(frame, status)
	if r := c.Request(); status >= http.StatusInternalServerError && len(r.PostForm) > 0 {
		// The same fields, and so the same key: the buyer can retry without JavaScript too.
		content = templates.RetryPage(frame, r.URL.Path, r.PostForm)
	}
	if status == http.StatusServiceUnavailable {
		c.Response().Header().Set("Retry-After", "1")
	}
	_ = page.Render(c, status, content) // It fails only if the visitor has left.
}

func statusOf(err error) int {
	if known, ok := errors.AsType[*echo.HTTPError](err); ok {
		return known.Code
	}
	if _, invalid := errors.AsType[orders.Invalid](err); invalid {
		return http.StatusBadRequest
	}
	switch {
	case orders.IsMissing(err):
		return http.StatusNotFound
	case store.IsUnavailable(err):
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}
