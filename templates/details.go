package templates

import (
	"strings"

	"semel/orders"
)

// DetailsForm is the checkout's form, as it was last filled in.
type DetailsForm struct {
	orders.Details

	CartID   string
	Mistakes orders.Invalid
}

// field is one input of the form.
type field struct {
	name         string
	inputType    string
	autocomplete string
	value        string
	optional     bool
}

// mistake returns the id of the message about a field's first mistake, or "".
func (form DetailsForm) mistake(name string) string {
	for _, mistake := range form.Mistakes {
		if !strings.HasSuffix(mistake.Field, "."+name) {
			continue
		}
		if mistake.Fault == orders.Malformed && (name == "email" || name == "postal_code" || name == "country") {
			return "mistake." + name
		}
		return "mistake." + string(mistake.Fault)
	}
	return ""
}
