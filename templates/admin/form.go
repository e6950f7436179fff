package admin

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"semel/orders/check"
	"semel/orders/fold"
)

// Posted is a form that comes back as it was filled in.
type Posted struct {
	Action   string
	Values   url.Values
	Mistakes check.Invalid
}

// form is one form of a page.
type form struct {
	Frame

	action string
}

func (f Frame) form(action string) form { return form{f, action} }

func (f form) cameBack() bool { return f.Posted.Action == f.action }

// field is one input. Its label is the message "field." and its name, and its hint, if there is one, ends in "_hint".
type field struct {
	name         string
	label        string // if the message has another name
	title        string // if the label is no plain message
	value        string
	inputType    string
	inputMode    string
	autocomplete string
	optional     bool
	half         bool   // shares its row
	unit         string // stands behind the label
	rows         int    // of a text area
}

func (in field) message() string { return "field." + cmp.Or(in.label, in.name) }

func (f form) id(in field) string {
	return strings.ReplaceAll(strings.TrimPrefix(f.action, Base+"/"), "/", "-") + "-" + in.name
}

func (f form) value(in field) string {
	if f.cameBack() && f.Posted.Values.Has(in.name) {
		return f.Posted.Values.Get(in.name)
	}
	return in.value
}

func (f form) checked(name, value string, atFirst bool) bool {
	if f.cameBack() {
		return slices.Contains(f.Posted.Values[name], value)
	}
	return atFirst
}

// mistake words a field's first mistake, or returns "".
func (f form) mistake(in field) string {
	mistake, found := f.Posted.Mistakes.Find(in.name)
	if !found || !f.cameBack() {
		return ""
	}
	name := "mistake." + cmp.Or(in.label, in.name)
	for _, id := range []string{prefix + name, name, prefix + "mistake." + in.inputMode} {
		if mistake.Fault == check.Malformed && f.Has(id) {
			return f.Locale.T(id)
		}
	}
	return f.Locale.T("mistake." + string(mistake.Fault))
}

// attributes are those that every kind of input shares. Browsers focus the first field with a mistake.
func (f form) attributes(in field) templ.Attributes {
	id := f.id(in)
	attributes := templ.Attributes{"id": id, "name": in.name, "required": !in.optional, "autocomplete": cmp.Or(in.autocomplete, "off")}
	if in.inputMode != "" {
		attributes["inputmode"] = in.inputMode
	}
	if f.mistake(in) != "" {
		attributes["aria-invalid"], attributes["aria-describedby"], attributes["autofocus"] = "true", id+"-mistake", true
	} else if f.Has(prefix + in.message() + "_hint") {
		attributes["aria-describedby"] = id + "-hint"
	}
	return attributes
}

type option struct{ value, label string }

// optionsOf lists some values of a kind under their names.
func optionsOf[T ~string](f Frame, kind string, values ...T) []option {
	options := make([]option, len(values))
	for i, value := range values {
		options[i] = option{string(value), word(f, kind, value)}
	}
	return options
}

// orNone puts an empty choice first.
func orNone(label string, options []option) []option {
	return append([]option{{"", label}}, options...)
}

func byLabel(a, b option) int { return strings.Compare(fold.Text(a.label), fold.Text(b.label)) }
