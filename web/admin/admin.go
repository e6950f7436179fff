// Package admin serves the owner's pages. Every page works without JavaScript,
// and every form carries a key.
package admin

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"semel/orders/access"
	"semel/store"
	"semel/templates"
	view "semel/templates/admin"
	"semel/web/page"
)

// pageLength is how many rows a list shows at a time.
const pageLength = 50

type admin struct {
	store    *store.Store
	log      *slog.Logger
	banner   templates.Banner
	inspect  Inspector
	throttle *page.Throttle[guesser]
}

// request is one call of a page or form.
type request struct {
	echo.Context
	*admin

	frame  view.Frame
	signIn access.SignIn // zero for a stranger
	madeID string        // of the record that a form has just made, whose page is shown
	status int           // of the page that is shown
}

type handler func(*request) error

// Mount adds the admin's routes.
func Mount(e *echo.Echo, db *store.Store, log *slog.Logger, banner templates.Banner, inspect Inspector) {
	a := &admin{store: db, log: log, banner: banner, inspect: inspect, throttle: page.NewThrottle[guesser](db.Now, throttleWindow)}
	reading := []string{http.MethodGet, http.MethodHead}

	// These four are all that a stranger gets.
	e.Match(reading, view.SignInPath, a.serve(showSignIn))
	e.POST(view.SignInPath, a.serve(through(page.Form, signIn)))
	e.Match(reading, setUpPath+":token", a.serve(showSetUp))
	e.POST(setUpPath+":token", a.serve(through(page.Form, keyed(setUp))))

	for path, show := range pages {
		e.Match(reading, view.Base+path, a.serve(signedIn(show)))
	}
	for path, act := range forms {
		e.POST(view.Base+path, a.serve(signedIn(through(page.LongForm, keyed(act)))))
	}
	for path, form := range fileForms {
		e.POST(view.Base+path, a.serve(signedIn(through(page.FileForm(form.maxBytes), keyed(form.act)))))
	}
	e.RouteNotFound(view.Base+"/*", a.serve(signedIn(func(*request) error { return echo.ErrNotFound })))
}

// serve gives a handler its frame, and shows its errors in that frame.
func (a *admin) serve(handle handler) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Response().Header().Set("X-Robots-Tag", "noindex")
		r := &request{Context: c, admin: a, status: http.StatusOK}
		err := r.loadFrame()
		if err == nil {
			err = handle(r)
		}
		if err == nil || c.Response().Committed {
			return err
		}
		r.status = page.Fail(c, a.log, err)
		var again url.Values
		if fields := c.Request().PostForm; r.status >= http.StatusInternalServerError && len(fields) == len(page.WithoutPasswords(fields)) {
			again = fields
		}
		return r.show(view.ErrorPage(r.frame, r.status, c.Request().URL.Path, again))
	}
}

// loadFrame leaves a frame that is good enough for an error page even if it fails.
func (r *request) loadFrame() error {
	settings, err := r.store.Settings(r.ctx())
	r.frame = view.Frame{
		Frame: templates.Frame{Locale: page.Locale(r, settings.Country), Shop: settings, Now: r.store.Now(), Banner: r.banner},
		Here:  *r.Request().URL,
	}
	if r.Request().Method == http.MethodPost {
		r.frame.Here = url.URL{Path: view.Base}
	}
	if err == nil {
		r.frame.Zone, err = settings.Zone()
	}
	return err
}

// through runs a handler behind one of echo's middlewares.
func through(middleware echo.MiddlewareFunc, handle handler) handler {
	return func(r *request) error { return middleware(func(echo.Context) error { return handle(r) })(r.Context) }
}

func (r *request) ctx() context.Context { return r.Request().Context() }

func (r *request) id() string { return cmp.Or(r.madeID, r.Param("id")) }

func (r *request) paging() store.Paging {
	return store.Paging{Limit: pageLength, Cursor: r.QueryParam("cursor")}
}

func (r *request) show(content templ.Component) error { return page.Render(r, r.status, content) }

func (r *request) seeOther(location string) error { return r.Redirect(http.StatusSeeOther, location) }
