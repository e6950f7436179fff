package orders

import (
	"errors"
	"fmt"
)

// Code names the rule behind a refusal. Programs depend on these names.
type Code string

// The rules that can refuse a well-formed request.
const (
	NotFound             Code = "not_found"
	UnknownSKU           Code = "unknown_sku"
	SKUTaken             Code = "sku_taken"
	OutOfStock           Code = "out_of_stock"
	TotalTooLarge        Code = "total_too_large"
	DuplicateExternalRef Code = "duplicate_external_ref"
	CartFull             Code = "cart_full"
	ReviewChanged        Code = "review_changed"
	KeyNotFailed         Code = "key_not_failed"
)

// Refusal is a rule's "no" to a well-formed request. It is an outcome, not a
// fault: it is stored under the request's key and replayed like a success.
type Refusal struct {
	Code   Code
	Detail string

	// The records that the refusal is about, where there are any.
	SKU       string
	Available *int64
	OrderID   string
}

func (r *Refusal) Error() string { return r.Detail }

// Missing refuses a request for a record that does not exist.
func Missing(kind string) *Refusal {
	return &Refusal{Code: NotFound, Detail: fmt.Sprintf("There is no such %s.", kind)}
}

// IsMissing reports whether err says that a record does not exist.
func IsMissing(err error) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Code == NotFound
}
