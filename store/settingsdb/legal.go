package settingsdb

import (
	"context"

	"semel/orders/legal"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// GetPage returns a legal page in a language. The owner's text in another language is preferred
// to the starter text, which may contradict it.
func GetPage(c *sqlite.Conn, name legal.PageName, language string) (legal.Page, error) {
	written, found, err := sqlite.Find(c, func(p *legal.Page) []any { return []any{&p.Name, &p.Language, &p.Text} },
		`select name, language, text from pages where name = ? order by language != ?, language limit 1`, name, language)
	if err != nil || found {
		return written, err
	}
	return legal.StarterPage(name, language)
}

// GetContract returns the pages that a buyer accepts with an order.
func GetContract(c *sqlite.Conn, language string) (contract legal.Contract, err error) {
	if contract.Terms, err = GetPage(c, legal.TermsPage, language); err != nil {
		return contract, err
	}
	contract.Withdrawal, err = GetPage(c, legal.WithdrawalPage, language)
	return contract, err
}

// LegalPage returns what a page says to those who speak a language.
func (s *Store) LegalPage(ctx context.Context, name legal.PageName, language string) (legal.Page, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (legal.Page, error) { return GetPage(c, name, language) })
}

// CurrentLegalPage reads a page as part of a change.
func CurrentLegalPage(name legal.PageName, language string) shopdb.Change[legal.Page] {
	return func(tx *shopdb.Tx) (legal.Page, error) { return GetPage(tx.Conn, name, language) }
}

// SaveLegalPage stores the owner's text, or removes it if it is empty.
func SaveLegalPage(page legal.Page) shopdb.Change[struct{}] {
	return func(tx *shopdb.Tx) (done struct{}, err error) {
		if _, err := legal.StarterPage(page.Name, page.Language); err != nil {
			return done, err
		}
		if page.Text == "" {
			return done, tx.Exec(`delete from pages where name = ? and language = ?`, page.Name, page.Language)
		}
		return done, tx.Exec(`insert or replace into pages (name, language, text) values (?, ?, ?)`, page.Name, page.Language, page.Text)
	}
}

// KeepContract keeps the texts that an order has accepted, each under its version.
func KeepContract(tx *shopdb.Tx, contract legal.Contract) error {
	for _, page := range []legal.Page{contract.Terms, contract.Withdrawal} {
		if page.Text == "" {
			continue
		}
		if err := tx.Exec(`insert into terms (version, text) values (?, ?) on conflict do nothing`, page.Version(), page.Text); err != nil {
			return err
		}
	}
	return nil
}

// Terms returns a version of the terms that an order has accepted.
func (s *Store) Terms(ctx context.Context, version string) (legal.Page, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (legal.Page, error) {
		text, err := shopdb.Get(c, "page", sqlite.Single[string], `select text from terms where version = ?`, version)
		return legal.Page{Name: legal.TermsPage, Text: text}, err
	})
}
