// Package admin serves the owner's pages. Every page works without JavaScript,
// and every form carries a key.
package admin

import (
	"log/slog"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"semel/store"
	"semel/templates"
	"semel/templates/admin/ui"
	"semel/web/admin/account"
	"semel/web/admin/catalogue"
	"semel/web/admin/connections"
	"semel/web/admin/kit"
	"semel/web/admin/orders"
	"semel/web/admin/overview"
	"semel/web/admin/settings"
	"semel/web/page"
)

// Mount adds the admin's routes.
func Mount(e *echo.Echo, db *store.Store, log *slog.Logger, banner templates.Banner, inspect kit.Inspector) {
	a := &kit.Services{Store: db, Log: log, Banner: banner, Inspect: inspect, Throttle: page.NewThrottle[kit.Guesser](db.Now, account.ThrottleWindow)}
	reading := []string{http.MethodGet, http.MethodHead}

	// These four are all that a stranger gets.
	e.Match(reading, ui.SignInPath, serve(a, account.ShowSignIn))
	e.POST(ui.SignInPath, serve(a, through(page.Form, account.SignIn)))
	e.Match(reading, account.SetUpPath+":token", serve(a, account.ShowSetUp))
	e.POST(account.SetUpPath+":token", serve(a, through(page.Form, kit.Keyed(account.SetUp))))

	for _, section := range []kit.Routes{
		overview.Routes(), orders.Routes(), catalogue.Routes(), connections.Routes(), settings.Routes(), account.Routes(),
	} {
		for path, show := range section.Pages {
			e.Match(reading, ui.Base+path, serve(a, account.SignedIn(show)))
		}
		for path, act := range section.Forms {
			e.POST(ui.Base+path, serve(a, account.SignedIn(through(page.LongForm, kit.Keyed(act)))))
		}
		for path, form := range section.FileForms {
			e.POST(ui.Base+path, serve(a, account.SignedIn(through(page.FileForm(form.MaxBytes), kit.Keyed(form.Act)))))
		}
	}
	e.RouteNotFound(ui.Base+"/*", serve(a, account.SignedIn(func(*kit.Request) error { return echo.ErrNotFound })))
}

// serve gives a handler its frame, and shows its errors in that frame.
func serve(a *kit.Services, handle kit.Handler) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Response().Header().Set("X-Robots-Tag", "noindex")
		r := &kit.Request{Context: c, Services: a, Status: http.StatusOK}
		err := r.LoadFrame()
		if err == nil {
			err = handle(r)
		}
		if err == nil || c.Response().Committed {
			return err
		}
		r.Status = page.Fail(c, a.Log, err)
		var again url.Values
		if fields := c.Request().PostForm; r.Status >= http.StatusInternalServerError && len(fields) == len(page.WithoutPasswords(fields)) {
			again = fields
		}
		return r.Show(ui.ErrorPage(r.Frame, r.Status, c.Request().URL.Path, again))
	}
}

// through runs a handler behind one of echo's middlewares.
func through(middleware echo.MiddlewareFunc, handle kit.Handler) kit.Handler {
	return func(r *kit.Request) error {
		return middleware(func(echo.Context) error { return handle(r) })(r.Context)
	}
}
