package orders

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"

	"semel/orders/check"
)

// Erasure says how far the erasure of an order's buyer has come. It is empty if none was asked for.
type Erasure string

// The stages.
const (
	ErasureWanted Erasure = "wanted" // it waits for what is under way
	ErasureDone   Erasure = "done"
)

// BuyerErased refuses what would need an erased buyer's data.
func BuyerErased(orderID string) *check.Refusal {
	return &check.Refusal{Code: check.Erased, OrderID: orderID, Detail: "This order's buyer has been erased."}
}

// unlessErased drops text that may lead to the buyer, once they were erased: nothing would erase it later.
func (o Order) unlessErased(text string) string {
	if o.Erasure == ErasureDone {
		return ""
	}
	return text
}

// erasedPrefix marks what is left of a reference. A real one could hardly have the same form.
const erasedPrefix = "erased:"

var erasedReferencePattern = regexp.MustCompile(`^` + erasedPrefix + `[0-9a-f]{32}$`)

// ErasedReference returns what an erasure leaves of a payment's or a refund's reference, which often holds the buyer's name.
// That is a digest: it cannot be read, but a repeat can still be compared with it.
func ErasedReference(orderID, reference string) string {
	if reference == "" || erasedReferencePattern.MatchString(reference) {
		return reference
	}
	digest := sha256.Sum256([]byte(orderID + " " + reference))
	return erasedPrefix + hex.EncodeToString(digest[:16])
}

// LegibleReference returns a reference for people to read, which is nothing if it was erased.
func LegibleReference(reference string) string {
	return erasedReferencePattern.ReplaceAllString(reference, "")
}

// storedReference returns a reference as the order keeps it.
func (o Order) storedReference(reference string) string {
	if o.Erasure == ErasureDone {
		return ErasedReference(o.ID, reference)
	}
	return reference
}

// isSameReference compares a reference that was given with one that is stored. Stripe's own are never erased.
func (o Order) isSameReference(given, stored string) bool {
	return given != "" && (given == stored || o.storedReference(given) == stored)
}
