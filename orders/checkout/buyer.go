package checkout

import "semel/orders"

// BuyerFile is all that the shop holds under one email address.
type BuyerFile struct {
	Email  string
	Orders []OrderFile
	Carts  []Cart // only those that were never ordered
}

// OrderFile is an order with what happened to it.
type OrderFile struct {
	Order    orders.Order
	Timeline []orders.Entry
	Invoices []orders.Invoice
}
