// Package admin holds the pages of the admin.
package admin

import (
	"maps"
	"net/url"
	"strconv"
	"strings"
	"time"

	"semel/orders/check"
	"semel/orders/sheet"
	"semel/templates"
	"semel/templates/locale"
)

// The addresses that both pages and handlers name.
const (
	Base               = "/admin"
	SignInPath         = Base + "/sign-in"
	OrdersPath         = Base + "/orders"
	NewOrderPath       = Base + "/new-order"
	NewDestinationPath = Base + "/new-destination"
	ReconciliationPath = Base + "/reconciliation"
	StuckPath          = Base + "/stuck"
)

// OrderPath is the address of an order.
func OrderPath(id string) string { return OrdersPath + "/" + id }

// DestinationPath is the address of a destination.
func DestinationPath(id string) string { return Base + "/destinations/" + id }

// DeliveryPath is the address of a delivery.
func DeliveryPath(id string) string { return Base + "/deliveries/" + id }

// RunPath is the address of a reconciliation.
func RunPath(id string) string { return Base + "/reconciliations/" + id }

// UploadPath is the address at which an export's columns are chosen.
func UploadPath(id string) string { return Base + "/uploads/" + id }

func tracePath(text string) string { return Base + "/trace?q=" + url.QueryEscape(text) }

// Frame is what every page of the admin shows around its content. Its messages are those under "admin.".
type Frame struct {
	templates.Frame

	User    string // the address of whoever is signed in
	Zone    *time.Location
	Here    url.URL // where the page can be loaded again
	Refresh bool    // the page waits for something, and reloads itself once that is over

	Problem string // why a form was not accepted
	Posted  Posted
	Secret  Secret
}

// Secret is shown once, on the page that answers the form which made it.
type Secret struct {
	Kind string // "token", "link", "destination", "source" or "n8n"
	For  string
	Text string

	ForN8N string // the same, as n8n takes it
}

const prefix = "admin."

// T returns a message.
func (f Frame) T(id string) string { return f.Locale.T(prefix + id) }

// With returns a message with its placeholders filled.
func (f Frame) With(id string, args locale.Args) string { return f.Locale.With(prefix+id, args) }

// Count returns the form of a message that suits a number.
func (f Frame) Count(id string, count int64) string { return f.Locale.Count(prefix+id, count) }

// word names one value of a kind, such as a status.
func word[T ~string](f Frame, kind string, value T) string {
	return f.T(kind + "." + strings.ReplaceAll(string(value), ".", "_"))
}

func (f Frame) moment(at time.Time) string { return at.In(f.Zone).Format(f.T("format.moment")) }

func (f Frame) minute(at time.Time) string { return at.In(f.Zone).Format(f.T("format.minute")) }

func (f Frame) day(at time.Time) string { return at.In(f.Zone).Format(f.T("format.day")) }

// link returns this page's address with one parameter set, or removed if the value is empty.
func (f Frame) link(name, value string) string {
	query := f.Here.Query()
	maps.DeleteFunc(query, func(key string, _ []string) bool {
		return key == name || key == "done" || key == "count" || key == "cursor" || key == "lang"
	})
	var parts []string
	if len(query) > 0 {
		parts = append(parts, query.Encode())
	}
	if value != "" {
		parts = append(parts, name+"="+url.QueryEscape(value))
	}
	return (&url.URL{Path: f.Here.Path, RawQuery: strings.Join(parts, "&")}).String()
}

// languageAddress is this page's address, ready for one more parameter.
func (f Frame) languageAddress() string { return strings.TrimSuffix(f.link("lang", "-"), "lang=-") }

// success words what the form that led here has done. That travels in the address, so only known words are shown.
func (f Frame) success() string {
	query := f.Here.Query()
	id := "done." + query.Get("done")
	if !f.Has(prefix + id) {
		return ""
	}
	if count, err := strconv.ParseInt(query.Get("count"), 10, 64); err == nil && strings.HasPrefix(id, "done.queued") {
		return f.Count(id, count)
	}
	return f.T(id)
}

// RefusalText is how a refusal is stored under a form's key: without a language, which a repeat may have changed.
func RefusalText(refusal *check.Refusal) string { return string(refusal.Code) + " " + refusal.SKU }

// Refusal words what [RefusalText] stored.
func (f Frame) Refusal(stored string) string {
	code, sku, _ := strings.Cut(stored, " ")
	return f.With("refused."+code, locale.Args{"SKU": sku})
}

// FileProblem words what is wrong with a file.
func (f Frame) FileProblem(p *sheet.Problem) string {
	args := locale.Args{"Sheet": p.Sheet, "Row": strconv.Itoa(p.Row), "Column": p.Column, "Value": p.Value, "Other": strconv.Itoa(p.OtherRow), "Field": word(f, "column", "of_"+p.Field)}
	var place string
	if p.Sheet != "" {
		place = f.With("file.in_sheet", args) + " "
	}
	switch {
	case p.Row > 0 && p.Column != "":
		place += f.With("file.in_cell", args) + " "
	case p.Row > 0:
		place += f.With("file.in_row", args) + " "
	}
	return place + f.With("file."+string(p.Cause), args)
}
