package admin

import (
	"errors"
	"net/http"

	"semel/orders/access"
	"semel/orders/check"
	"semel/store"
	"semel/store/accessdb"
	"semel/templates"
	view "semel/templates/admin"
	"semel/web/page"
)

const setUpPath = view.Base + "/setup/"

// SetUpLink returns the address at which a token's holder chooses a password.
func SetUpLink(shopURL, token string) string { return shopURL + setUpPath + token }

func isSpent(err error) bool {
	refusal, refused := errors.AsType[*check.Refusal](err)
	return refused && refusal.Code == check.LinkSpent
}

func showSetUp(r *request) error {
	r.frame.Here.Path = r.Request().URL.Path
	email, err := r.store.LinkOwner(r.ctx(), r.Param("token"))
	if isSpent(err) {
		r.status, r.frame.Problem = http.StatusNotFound, ""
		return r.show(view.SpentLinkPage(r.frame))
	}
	if err != nil {
		return err
	}
	page.WelcomeVisitor(r)
	return r.show(view.SetUpPage(r.frame, email))
}

func setUp(r *request) error {
	browser, ok := r.browser()
	if !ok {
		return r.showAgain(showSetUp, http.StatusBadRequest, r.frame.T("sign_in.no_cookie"))
	}
	form := submission[access.User]{page: showSetUp, next: doneTo[access.User](view.Base, "welcome"), arrive: r.admit(browser)}
	email, err := r.store.LinkOwner(r.ctx(), r.Param("token"))
	if isSpent(err) {
		// Only the second half of a double click goes on, so a stranger causes no write.
		if _, err := r.store.KeyRecord(r.ctx(), r.caller().Scope, r.field(templates.KeyField)); err != nil {
			return showSetUp(r)
		}
		form.change = store.Refuse[access.User](access.LinkNotValid())
		return submit(r, form)
	}
	if err != nil {
		return err
	}
	if email == "" {
		email, err = access.ParseEmail(r.field("email"))
	}
	if mistakes := append(mistakesOf(err), r.checkNewPassword()...); len(mistakes) > 0 {
		return r.showMistakes(showSetUp, mistakes)
	}
	hash, err := hashPassword(r.ctx(), r.field("password"))
	if err != nil {
		return err
	}
	form.change = accessdb.UseLink(r.Param("token"), email, hash, browser)
	return submit(r, form)
}

func (r *request) checkNewPassword() check.Invalid {
	mistakes := access.CheckPassword(r.field("password"))
	if r.field("password_again") != r.field("password") {
		mistakes.Add("password_again", "must be the same")
	}
	return mistakes
}
