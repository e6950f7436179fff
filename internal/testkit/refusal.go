package testkit

import (
	"errors"

	"semel/orders/check"
)

// CodeOf returns the code of a refusal, or "" for any other error and for none.
func CodeOf(err error) check.Code {
	if refusal, ok := errors.AsType[*check.Refusal](err); ok {
		return refusal.Code
	}
	return ""
}

// FieldsOf returns the names of the malformed fields.
func FieldsOf(invalid check.Invalid) (fields []string) {
	for _, mistake := range invalid {
		fields = append(fields, mistake.Field)
	}
	return fields
}
