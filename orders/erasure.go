package orders

// Erasure says how far the erasure of an order's buyer has come. It is empty if none was asked for.
type Erasure string

// The stages.
const (
	ErasureWanted Erasure = "wanted" // it waits for what is under way
	ErasureDone   Erasure = "done"
)

// BuyerErased refuses what would need an erased buyer's data.
func BuyerErased(orderID string) *Refusal {
	return &Refusal{Code: Erased, OrderID: orderID, Detail: "This order's buyer has been erased."}
}

// BuyerFile is all that the shop holds under one email address.
type BuyerFile struct {
	Email  string
	Orders []OrderFile
	Carts  []Cart // that were never ordered
}

// OrderFile is an order with what happened to it.
type OrderFile struct {
	Order    Order
	Timeline []Entry
	Invoices []Invoice
}
