package admin

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"semel/orders/access"
	"semel/orders/check"
	"semel/store"
	"semel/store/accessdb"
	"semel/templates"
	view "semel/templates/admin"
	"semel/web/page"
)

const (
	signInCookie = "semel_admin"
	// maxUserAgentBytes is enough to tell one's browsers apart.
	maxUserAgentBytes = 300
)

// signedIn sends a stranger to the sign-in, before anything of the request's body is read.
func signedIn(handle handler) handler {
	return func(r *request) error {
		var token string
		if cookie, err := r.Cookie(signInCookie); err == nil {
			token = cookie.Value
		}
		signIn, err := r.store.SignInByToken(r.ctx(), token)
		if check.IsMissing(err) {
			if r.frame.Here.Path == view.Base {
				return r.seeOther(view.SignInPath)
			}
			return r.seeOther(view.SignInPath + "?next=" + url.QueryEscape(r.frame.Here.RequestURI()))
		}
		if err != nil {
			return err
		}
		r.signIn, r.frame.User = signIn, signIn.User.Email
		return handle(r)
	}
}

func showSignIn(r *request) error {
	page.WelcomeVisitor(r)
	ready, err := r.store.AnyoneCanSignIn(r.ctx())
	if err != nil {
		return err
	}
	return r.show(view.SignInPage(r.frame, ready, r.QueryParam("next")))
}

func signIn(r *request) error {
	browser, ok := r.browser()
	if !ok {
		return r.showAgain(showSignIn, http.StatusBadRequest, r.frame.T("sign_in.no_cookie"))
	}
	email, _ := access.ParseEmail(r.field("email")) // What is no address finds no user.
	user, err := r.store.User(r.ctx(), email)
	if err != nil && !check.IsMissing(err) {
		return err
	}
	change, isCodeRight := accessdb.SignIn(user, browser), true
	if user.TOTPSecret != "" {
		step := r.stepOfCode(user.TOTPSecret)
		change, isCodeRight = store.Then(accessdb.SpendCode(user.ID, step), change), step > 0
	}
	right, wait, err := r.tryPassword(email, r.field("password"), user.PasswordHash, isCodeRight)
	switch {
	case err != nil:
		return err
	case wait > 0:
		return r.showWait(showSignIn, wait)
	case !right:
		r.log.Warn("sign-in refused")
		return r.showAgain(showSignIn, http.StatusUnprocessableEntity, r.frame.T("sign_in.wrong"))
	}
	next := r.field("next")
	if !strings.HasPrefix(next, view.Base+"/") {
		next = view.Base
	}
	return submit(r, submission[access.User]{
		page: showSignIn, change: change,
		next: func(access.User) string { return next }, arrive: r.admit(browser),
	})
}

// tryPassword checks a password, unless there were too many wrong ones: then it returns how long to wait. A try
// counts as wrong before it is checked, so that tries made at once cannot pass the limit.
func (r *request) tryPassword(email, password, hash string, isCodeRight bool) (right bool, wait time.Duration, err error) {
	limits := limitsFor(page.Network(r), email)
	if wait = r.throttle.Charge(limits); wait > 0 {
		return false, wait, nil
	}
	right, err = passwordMatches(r.ctx(), password, hash)
	if right = right && isCodeRight; right {
		r.throttle.Refund(limits)
	}
	return right, 0, err
}

func (r *request) showWait(show handler, wait time.Duration) error {
	r.Response().Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
	return r.showAgain(show, http.StatusTooManyRequests, r.frame.Count("sign_in.wait", int64(math.Ceil(wait.Minutes()))))
}

// browser derives the sign-in's token from the visitor's cookie and the form's
// key. A double click thus gets the same token twice, though it is never stored.
func (r *request) browser() (_ accessdb.Browser, hasCookie bool) {
	secret, agent := page.VisitorSecret(r), r.Request().UserAgent()
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(r.field(templates.KeyField)))
	return accessdb.Browser{
		Token:     hex.EncodeToString(mac.Sum(nil)),
		UserAgent: strings.ToValidUTF8(agent[:min(len(agent), maxUserAgentBytes)], ""),
	}, secret != ""
}

// admit is the arrive of a form that signs a browser in.
func (r *request) admit(browser accessdb.Browser) func(string, bool) error {
	return func(location string, _ bool) error {
		page.SetCookie(r, signInCookie, browser.Token, access.SignInLifetime)
		return r.seeOther(location)
	}
}

// signOut ends this sign-in, or another of the same user.
func signOut(r *request) error {
	id, next := r.field("sign_in"), done(view.Base+"/account", "signed_out_there")
	if id == "" || id == r.signIn.ID {
		id, next = r.signIn.ID, done(view.SignInPath, "signed_out")
	}
	return submit(r, submission[struct{}]{page: showAccount, change: accessdb.SignOut(r.signIn.User.ID, id), next: func(struct{}) string { return next }})
}
