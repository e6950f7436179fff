package admin

import (
	"crypto/rand"
	"net/url"

	"semel/orders/access"
	"semel/orders/check"
	"semel/store"
	"semel/store/accessdb"
	view "semel/templates/admin"
)

const accountPath = view.Base + "/account"

func showAccount(r *request) error {
	r.frame.Here.Path = accountPath
	signIns, err := r.store.SignIns(r.ctx(), r.signIn.User.ID)
	if err != nil {
		return err
	}
	users, err := r.store.Users(r.ctx())
	if err != nil {
		return err
	}
	return r.show(view.AccountPage(r.frame, r.signIn, signIns, users))
}

func changePassword(r *request) error {
	if mistakes := r.checkNewPassword(); len(mistakes) > 0 {
		return r.showMistakes(showAccount, mistakes)
	}
	hash, err := hashPassword(r.ctx(), r.field("password"))
	if err != nil {
		return err
	}
	return withPassword(r, showAccount, accessdb.ChangePassword(r.signIn, hash), "password_changed")
}

// withPassword carries out a form that asks for the user's current password.
func withPassword(r *request, show handler, change store.Change[access.User], what string) error {
	user := r.signIn.User
	right, wait, err := r.tryPassword(user.Email, r.field("current_password"), user.PasswordHash, true)
	if err != nil {
		return err
	}
	if wait > 0 {
		return r.showWait(show, wait)
	}
	if !right {
		// On the second half of a double click, the current password may be the old one already.
		change = store.Refuse[access.User](&check.Refusal{Code: check.WrongPassword})
	}
	return save(r, show, nil, change, accountPath, what)
}

func addUser(r *request) error { return handOutLink(r, accessdb.AddUser) }

func resetUser(r *request) error { return handOutLink(r, accessdb.ResetUser) }

func handOutLink(r *request, change func(email, token string) store.Change[access.User]) error {
	email, err := access.ParseEmail(r.field("email"))
	token := rand.Text()
	return submit(r, submission[access.User]{
		page: showAccount, mistakes: mistakesOf(err), change: change(email, token), next: doneTo[access.User](accountPath, ""),
		arrive: r.showSecret(showAccount, view.Secret{Kind: "link", For: email, Text: SetUpLink(r.shopURL(), token)}),
	})
}

// shopURL is the address at which this browser reached the shop. The origin of a form has been checked.
func (r *request) shopURL() string {
	if origin, err := url.Parse(r.Request().Header.Get("Origin")); err == nil && origin.Host != "" {
		return origin.Scheme + "://" + origin.Host
	}
	return r.frame.Shop.Address
}

func removeUser(r *request) error {
	return submit(r, submission[access.User]{
		page: showAccount, change: accessdb.RemoveUser(r.field("email")), next: doneTo[access.User](accountPath, "user_removed"),
	})
}
