package wire

import (
	"encoding/json"
	"io"

	"semel/orders"
	"semel/orders/checkout"
)

// BuyerFile is what a buyer gets who asks for their data.
type BuyerFile struct {
	Email  string      `json:"email"`
	Orders []OrderFile `json:"orders"`
	Carts  []Cart      `json:"carts"`
}

// OrderFile is an order with what happened to it.
type OrderFile struct {
	Order
	Timeline []Entry   `json:"timeline"`
	Invoices []Invoice `json:"invoices"`
}

// Cart is one that was never ordered.
type Cart struct {
	Customer        Customer    `json:"customer"`
	ShippingAddress Address     `json:"shipping_address"`
	Billing         *Billing    `json:"billing,omitempty"`
	Lines           []LineInput `json:"lines"`
}

// WriteBuyerFile leaves out the names of those who worked on the orders.
func WriteBuyerFile(w io.Writer, f checkout.BuyerFile) error {
	file := json.NewEncoder(w)
	file.SetIndent("", "  ")
	return file.Encode(BuyerFile{
		Email: f.Email,
		Orders: each(f.Orders, func(o checkout.OrderFile) OrderFile {
			return OrderFile{NewOrder(o.Order), each(o.Timeline, func(e orders.Entry) Entry {
				e.Actor.Name = ""
				return NewEntry(e)
			}), each(o.Invoices, NewInvoice)}
		}),
		Carts: each(f.Carts, func(c checkout.Cart) Cart {
			return Cart{Customer(c.Details.Customer), Address(c.Details.ShippingAddress), NewBilling(c.Details.Billing), each(c.Items, func(i orders.Item) LineInput { return LineInput(i) })}
		}),
	})
}
