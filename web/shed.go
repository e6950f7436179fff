package web

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"semel/web/api"
)

const (
	// maxRequests bounds memory, and keeps the wait behind other requests to a fraction of a second.
	maxRequests = 512

	// MaxHeaders and maxParameters bound memory too: once parsed, each takes 100 bytes, however short it is.
	MaxHeaders    = 100
	maxParameters = 100
)

// busyText is in both languages and needs no template, so that sending it costs next to nothing.
const busyText = "The shop is very busy. Please reload in a moment.\nIl negozio è molto occupato. Ricarica tra un attimo.\n"

// shed turns requests away at once while the shop is handling too many.
func shed() echo.MiddlewareFunc {
	requests := make(chan struct{}, maxRequests)
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			select {
			case requests <- struct{}{}:
				defer func() { <-requests }()
			default:
				return turnAway(c)
			}
			return next(c)
		}
	}
}

func turnAway(c echo.Context) error {
	if path := c.Request().URL.Path; strings.HasPrefix(path, api.Base) || strings.HasPrefix(path, api.HooksBase) {
		api.WriteOverloaded(c.Response(), c.Request())
		return nil
	}
	c.Response().Header().Set("Retry-After", "1")
	return c.String(http.StatusServiceUnavailable, busyText)
}

// limitHead answers in plain text, as the HTTP server does for a head that is too long. An error page would parse the query.
func limitHead(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		var headers int
		for _, values := range r.Header {
			headers += len(values)
		}
		if headers > MaxHeaders {
			return c.String(http.StatusRequestHeaderFieldsTooLarge, fmt.Sprintf("A request may have at most %d headers.\n", MaxHeaders))
		}
		if strings.Count(r.URL.RawQuery, "&") >= maxParameters {
			return c.String(http.StatusRequestURITooLong, fmt.Sprintf("An address may have at most %d parameters.\n", maxParameters))
		}
		return next(c)
	}
}
