package account

import (
	"errors"
	"net/http"

	"semel/orders/access"
	"semel/orders/check"
	"semel/store"
	"semel/store/accessdb"
	"semel/templates"
	view "semel/templates/admin/account"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
	"semel/web/page"
)

// SetUpPath is the start of a set-up link. The token follows it.
const SetUpPath = ui.Base + "/setup/"

// SetUpLink returns the address at which a token's holder chooses a password.
func SetUpLink(shopURL, token string) string { return shopURL + SetUpPath + token }

func isSpent(err error) bool {
	refusal, refused := errors.AsType[*check.Refusal](err)
	return refused && refusal.Code == check.LinkSpent
}

// ShowSetUp asks a set-up link's holder to choose a password.
func ShowSetUp(r *kit.Request) error {
	r.Frame.Here.Path = r.Request().URL.Path
	email, err := r.Store.LinkOwner(r.Ctx(), r.Param("token"))
	if isSpent(err) {
		r.Status = http.StatusNotFound
		r.Frame.Problem = ""
		return r.Show(view.SpentLinkPage(r.Frame))
	}
	if err != nil {
		return err
	}
	page.WelcomeVisitor(r)
	return r.Show(view.SetUpPage(r.Frame, email))
}

// SetUp spends a set-up link: it stores the password and signs the browser in.
func SetUp(r *kit.Request) error {
	browser, hasCookie := newBrowser(r)
	if !hasCookie {
		return r.ShowAgain(ShowSetUp, http.StatusBadRequest, r.Frame.T("sign_in.no_cookie"))
	}
	form := kit.Submission[access.User]{
		Page: ShowSetUp, Next: kit.DoneTo[access.User](ui.Base, "welcome"), Arrive: setSignInCookie(r, browser),
	}
	email, err := r.Store.LinkOwner(r.Ctx(), r.Param("token"))
	if isSpent(err) {
		// A known key is the second half of a double click, and gets the first answer. Anyone else causes no write.
		if _, err := r.Store.KeyRecord(r.Ctx(), r.Caller().Scope, r.Field(templates.KeyField)); err != nil {
			return ShowSetUp(r)
		}
		form.Change = store.Refuse[access.User](access.LinkNotValid())
		return kit.Submit(r, form)
	}
	if err != nil {
		return err
	}
	if email == "" {
		email, err = access.ParseEmail(r.Field("email"))
	}
	if mistakes := append(kit.MistakesOf(err), checkNewPassword(r)...); len(mistakes) > 0 {
		return r.ShowMistakes(ShowSetUp, mistakes)
	}
	hash, err := hashPassword(r.Ctx(), r.Field("password"))
	if err != nil {
		return err
	}
	// The link vouches for this address, from which a forgotten password may have been tried many times.
	r.Throttle.Forget(kit.ThrottleKey{Network: page.Network(r)})
	form.Change = accessdb.UseLink(r.Param("token"), email, hash, browser)
	return kit.Submit(r, form)
}

func checkNewPassword(r *kit.Request) check.Invalid {
	mistakes := access.CheckPassword(r.Field("password"))
	if r.Field("password_again") != r.Field("password") {
		mistakes.Add("password_again", "must be the same")
	}
	return mistakes
}
