// Package legal holds the pages that the law wants a shop to show.
package legal

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"

	"semel/orders/check"
)

// PageName names one of the shop's legal pages.
type PageName string

// The pages that a buyer is shown before ordering.
const (
	TermsPage      PageName = "terms"
	WithdrawalPage PageName = "withdrawal"
)

// PageNames returns the names of all legal pages.
func PageNames() []PageName { return []PageName{TermsPage, "privacy", WithdrawalPage, "guarantee"} }

// Page is a legal page in one language.
type Page struct {
	Name     PageName
	Language string
	Text     string // Markdown
	Starter  bool   // the owner has written none
}

// Contract is the pages that a buyer accepts with an order.
type Contract struct{ Terms, Withdrawal Page }

//go:embed starter/*.md
var starters embed.FS

// StarterPage returns the text that a page has until the owner writes their own.
func StarterPage(name PageName, language string) (Page, error) {
	text, err := starters.ReadFile("starter/" + string(name) + "." + language + ".md")
	if err != nil {
		return Page{}, check.Missing("page")
	}
	return Page{Name: name, Language: language, Text: string(text), Starter: true}, nil
}

// Version returns a hash of the page's text, or "" if it has no text.
func (p Page) Version() string {
	if p.Text == "" {
		return ""
	}
	digest := sha256.Sum256([]byte(p.Text))
	return hex.EncodeToString(digest[:8])
}

// Check lists the malformed fields.
func (p Page) Check() (invalid check.Invalid) {
	invalid.Paragraphs("text", p.Text, check.MaxPageLength)
	return invalid
}
