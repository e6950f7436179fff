package orders

import "semel/orders/check"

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
