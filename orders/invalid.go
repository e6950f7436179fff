package orders

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Fault is the kind of a field's mistake, by which pages choose their wording.
type Fault string

// The kinds of mistake.
const (
	Required   Fault = "required"
	TooLong    Fault = "too_long"
	Malformed  Fault = "malformed"
	NoTaxID    Fault = "no_tax_id"
	NotServed  Fault = "not_served"
	Overweight Fault = "overweight"
)

// FieldError is one mistake in a request.
type FieldError struct {
	Field   string // the path in the API's JSON, such as "lines[0].quantity"
	Fault   Fault
	Message string // completes a sentence that starts with the field
}

// Invalid lists what is malformed in a request. Unlike a [Refusal] it depends
// on no stored state, so it is never stored and leaves the request's key free.
type Invalid []FieldError

func (v Invalid) Error() string {
	sentences := make([]string, len(v))
	for i, mistake := range v {
		sentences[i] = mistake.Field + " " + mistake.Message + "."
	}
	return strings.Join(sentences, " ")
}

// Err returns the list as an error, or nil if it is empty.
func (v Invalid) Err() error {
	if len(v) == 0 {
		return nil
	}
	return v
}

// Add notes a malformed field.
func (v *Invalid) Add(field, message string) {
	*v = append(*v, FieldError{field, Malformed, message})
}

// within notes the mistakes of a part under the part's path.
func (v *Invalid) within(path string, part Invalid) {
	for _, mistake := range part {
		mistake.Field = path + "." + mistake.Field
		*v = append(*v, mistake)
	}
}

// withinItem is within for one item of a list.
func (v *Invalid) withinItem(list string, index int, part Invalid) {
	if len(part) > 0 {
		v.within(fmt.Sprintf("%s[%d]", list, index), part)
	}
}

// line checks required text of one line, and reports whether it is sound.
func (v *Invalid) line(field, text string, limit int) bool {
	if strings.TrimSpace(text) == "" {
		*v = append(*v, FieldError{field, Required, "is required"})
		return false
	}
	return v.optionalLine(field, text, limit)
}

// optionalLine refuses control characters, as such text ends up in mail
// headers, documents and other systems' files.
func (v *Invalid) optionalLine(field, text string, limit int) bool {
	switch {
	case utf8.RuneCountInString(text) > limit:
		*v = append(*v, FieldError{field, TooLong, fmt.Sprintf("must be at most %d characters long", limit)})
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		v.Add(field, "must be UTF-8 text without control characters")
	default:
		return true
	}
	return false
}

var spaceForLineBreaks = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ")

func (v *Invalid) paragraphs(field, text string, limit int) {
	v.optionalLine(field, spaceForLineBreaks.Replace(text), limit)
}

func (v *Invalid) between(field string, number, least, most int64) {
	if number < least || number > most {
		v.Add(field, fmt.Sprintf("must be between %d and %d", least, most))
	}
}

func (v *Invalid) count(field string, items, least, most int) {
	if items < least || items > most {
		v.Add(field, fmt.Sprintf("must have between %d and %d entries", least, most))
	}
}

// Find returns the first mistake in a field, which is named by the end of its path.
func (v Invalid) Find(name string) (FieldError, bool) {
	for _, mistake := range v {
		if mistake.Field == name || strings.HasSuffix(mistake.Field, "."+name) {
			return mistake, true
		}
	}
	return FieldError{}, false
}
