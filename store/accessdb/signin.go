package accessdb

import (
	"context"

	"semel/orders"
	"semel/orders/access"
	"semel/orders/check"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// Browser is one that is about to be signed in.
type Browser struct {
	Token     string // what its cookie will hold
	UserAgent string
}

// SignIn signs in a browser that has shown the user's password.
func SignIn(user access.User, browser Browser) shopdb.Change[access.User] {
	return func(tx *shopdb.Tx) (access.User, error) {
		if err := checkPasswordUnchanged(tx, user); err != nil {
			return user, err
		}
		return user, insertSignIn(tx, user, browser)
	}
}

// SpendCode refuses the code of a time step that has signed the user in before.
func SpendCode(userID string, step int64) shopdb.Change[struct{}] {
	return func(tx *shopdb.Tx) (struct{}, error) {
		spent, err := tx.Change(`update users set totp_step = ?1 where id = ?2 and totp_step < ?1`, step, userID)
		if err == nil && spent == 0 {
			err = &check.Refusal{Code: check.WrongCode, Detail: "This code has been used."}
		}
		return struct{}{}, err
	}
}

// checkPasswordUnchanged keeps a reset from being outrun: checking a password is slow, and done before the write.
func checkPasswordUnchanged(tx *shopdb.Tx, user access.User) error {
	_, err := shopdb.Get(tx.Conn, "user", sqlite.Single[string], `select id from users where id = ? and password_hash = ?`, user.ID, user.PasswordHash)
	return err
}

func insertSignIn(tx *shopdb.Tx, user access.User, browser Browser) error {
	return tx.Exec(`insert or replace into sign_ins (token_hash, id, user_id, browser, created_at, expires_at) values (?, ?, ?, ?, ?, ?)`,
		hashToken(browser.Token), orders.NewID(), user.ID, browser.UserAgent, sqlite.Millis(tx.Now), sqlite.Millis(tx.Now.Add(access.SignInLifetime)))
}

// SignOut ends one of a user's sign-ins. One that has ended already is no error.
func SignOut(userID, signInID string) shopdb.Change[struct{}] {
	return func(tx *shopdb.Tx) (struct{}, error) {
		return struct{}{}, tx.Exec(`delete from sign_ins where user_id = ? and id = ?`, userID, signInID)
	}
}

const selectSignIn = `
	select u.id, u.email, u.password_hash, u.totp_secret, u.created_at, s.id, s.browser, s.created_at, s.expires_at
	from sign_ins s join users u on u.id = s.user_id where s.expires_at > ? `

func signInColumns(s *access.SignIn) []any {
	return append(userColumns(&s.User), &s.ID, &s.Browser, sqlite.Time(&s.CreatedAt), sqlite.Time(&s.ExpiresAt))
}

// SignInByToken returns the sign-in that a cookie holds, if it still lasts.
func (s *Store) SignInByToken(ctx context.Context, token string) (access.SignIn, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (access.SignIn, error) {
		return shopdb.Get(c, "sign-in", signInColumns, selectSignIn+`and s.token_hash = ?`, sqlite.Millis(s.db.Now()), hashToken(token))
	})
}

// SignIns returns a user's sign-ins, newest first.
func (s *Store) SignIns(ctx context.Context, userID string) ([]access.SignIn, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) ([]access.SignIn, error) {
		return sqlite.All(c, signInColumns, selectSignIn+`and u.id = ? order by s.id desc`, sqlite.Millis(s.db.Now()), userID)
	})
}

func SweepSignIns(tx *shopdb.Tx) error {
	if err := tx.Exec(`delete from sign_ins where expires_at <= ?`, sqlite.Millis(tx.Now)); err != nil {
		return err
	}
	return tx.Exec(`delete from set_up_links where expires_at <= ?`, sqlite.Millis(tx.Now))
}
