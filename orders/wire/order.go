package wire

import (
	"time"

	"semel/orders"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/tax"
)

// Customer is who placed an order.
type Customer struct {
	Name  string `json:"name" maxLength:"200" example:"Test Buyer"`
	Email string `json:"email" maxLength:"254" example:"buyer@example.com"`
}

// Address is where goods go.
type Address struct {
	Line1      string `json:"line1" maxLength:"200" example:"Via Roma 1"`
	PostalCode string `json:"postal_code" maxLength:"20" example:"00184"`
	City       string `json:"city" maxLength:"200" example:"Roma"`
	Province   string `json:"province,omitempty" maxLength:"200" example:"RM"`
	Country    string `json:"country" example:"IT" doc:"ISO 3166-1 alpha-2, in capitals."`
}

// Order is an order as the API and the webhooks show it.
type Order struct {
	ID                string    `json:"id" format:"uuid"`
	Number            int64     `json:"number" example:"17" doc:"Counts the shop's orders without gaps. Use the id to refer to an order."`
	IdempotencyKey    string    `json:"idempotency_key" doc:"The key of the click or API call that placed the order."`
	ExternalRef       *string   `json:"external_ref"`
	Status            string    `json:"status" enum:"open,completed,cancelled" doc:"Completed is paid in full and shipped."`
	PaymentStatus     string    `json:"payment_status" enum:"unpaid,partially_paid,paid,partially_refunded,refunded"`
	FulfillmentStatus string    `json:"fulfillment_status" enum:"unfulfilled,shipped,delivered"`
	Currency          string    `json:"currency" example:"EUR" doc:"All amounts are in its minor units."`
	PricesIncludeVAT  bool      `json:"prices_include_vat" doc:"Whether the lines, shipping and discount include VAT. The total always does."`
	Customer          Customer  `json:"customer"`
	ShippingAddress   Address   `json:"shipping_address"`
	Billing           *Billing  `json:"billing,omitempty" doc:"Present if the buyer wants an invoice."`
	ShippingMethod    *string   `json:"shipping_method" doc:"Its code."`
	Pickup            bool      `json:"pickup,omitempty" doc:"True if the buyer comes for the goods."`
	PaymentMethod     *string   `json:"payment_method" doc:"bank_transfer, on_delivery, card, or others in time. Null is paid outside Semel."`
	Coupon            *string   `json:"coupon"`
	TermsVersion      string    `json:"terms_version,omitempty" doc:"Names the terms that the buyer accepted at the checkout. They stay at /terms/{version}."`
	NoVATNote         string    `json:"no_vat_note,omitempty" doc:"Why no VAT is charged, under such a regime."`
	Shipment          *Shipment `json:"shipment,omitempty" doc:"Present once the order is shipped."`
	InvoiceNumber     string    `json:"invoice_number,omitempty" doc:"Present once the order is invoiced."`
	InvoiceID         string    `json:"invoice_id,omitempty" format:"uuid" doc:"Present if the invoice is Semel's own."`
	Lines             []Line    `json:"lines"`
	Shipping          int64     `json:"shipping"`
	Discount          int64     `json:"discount"`
	VAT               []VAT     `json:"vat" doc:"One entry per rate, highest first. Net and tax add up to the total."`
	Total             int64     `json:"total" example:"1960"`
	Paid              int64     `json:"paid"`
	Refunded          int64     `json:"refunded"`
	Refunding         int64     `json:"refunding,omitempty" doc:"What is on its way back to a card."`
	HoldUntil         time.Time `json:"hold_until,omitzero" doc:"When the order is cancelled unless something is paid."`
	Erased            bool      `json:"erased,omitempty" doc:"True once the buyer was erased. Customer and address are empty then."`
	CreatedAt         time.Time `json:"created_at"`
}

// Line is a line of an order.
type Line struct {
	SKU       string `json:"sku" example:"MUG"`
	Name      string `json:"name" example:"Mug"`
	Quantity  int64  `json:"quantity" example:"4"`
	UnitPrice int64  `json:"unit_price" example:"490"`
	VATRate   string `json:"vat_rate" example:"22"`
	Total     int64  `json:"total" example:"1960"`
}

// VAT is one rate's share of an order.
type VAT struct {
	Rate string `json:"rate" example:"22"`
	Net  int64  `json:"net" example:"1607"`
	Tax  int64  `json:"tax" example:"353"`

	Shipping int64 `json:"shipping,omitempty" doc:"This rate's share of the order's shipping."`
	Discount int64 `json:"discount,omitempty" doc:"This rate's share of the order's discount."`
}

// NewOrder converts an order.
func NewOrder(o orders.Order) Order {
	if o.Billing.Wanted() {
		o.Billing.Address = o.BillingAddress()
	}
	return Order{
		Billing: NewBilling(o.Billing), ShippingMethod: orNull(o.ShippingChoice.Code), Pickup: o.ShippingChoice.Pickup, Coupon: orNull(o.Coupon),
		PaymentMethod: orNull(string(o.PaymentMethod)), TermsVersion: o.TermsVersion, NoVATNote: o.NoVATNote,
		ID: o.ID, Number: o.Number, IdempotencyKey: o.Key, ExternalRef: orNull(o.ExternalRef),
		Status: string(o.Status), PaymentStatus: string(o.PaymentStatus()), FulfillmentStatus: string(o.FulfillmentStatus),
		Currency: o.Currency, PricesIncludeVAT: o.PricesIncludeVAT,
		Customer: Customer(o.Customer), ShippingAddress: Address(o.ShippingAddress), Shipment: ifAny(o.Shipment, NewShipment),
		Lines: each(o.Lines, newLine), Shipping: o.Shipping, Discount: o.Discount, VAT: each(o.VAT, newVAT),
		InvoiceID: o.InvoiceID, Refunding: o.Refunding(), HoldUntil: o.HoldUntil, Erased: o.Erasure == orders.ErasureDone,
		InvoiceNumber: o.InvoiceNumber, Total: o.Total, Paid: o.Paid(), Refunded: o.Refunded(), CreatedAt: o.CreatedAt,
	}
}

// Details converts back whom the order is for.
func (o Order) Details() orders.Details {
	return orders.Details{Customer: orders.Customer(o.Customer), ShippingAddress: orders.Address(o.ShippingAddress), Billing: o.Billing.Billing()}
}

// Bill converts the amounts back.
func (o Order) Bill() orders.Bill {
	return Bill{Currency: o.Currency, PricesIncludeVAT: o.PricesIncludeVAT, Lines: o.Lines, Shipping: o.Shipping, Discount: o.Discount, VAT: o.VAT, Total: o.Total}.Bill()
}

func newLine(l orders.Line) Line {
	return Line{SKU: l.SKU, Name: l.Name, Quantity: l.Quantity, UnitPrice: l.UnitPrice, VATRate: l.VATRate.String(), Total: l.Total()}
}

func newVAT(v tax.VAT) VAT {
	return VAT{Rate: v.Rate.String(), Net: v.Net, Tax: v.Tax, Shipping: v.Shipping, Discount: v.Discount}
}

// Requests have shapes of their own: they refuse unknown members, while answers may gain some.
type (
	// CustomerInput is a [Customer] in a request.
	CustomerInput Customer
	// AddressInput is an [Address] in a request.
	AddressInput Address
)

// OrderInput places an order.
type OrderInput struct {
	Customer        CustomerInput `json:"customer"`
	ShippingAddress AddressInput  `json:"shipping_address"`
	Billing         *BillingInput `json:"billing,omitempty" doc:"Asks for an invoice."`
	ShippingMethod  string        `json:"shipping_method,omitempty" maxLength:"100" doc:"Its code. With none there is no charge, and any country is accepted."`
	PaymentMethod   string        `json:"payment_method,omitempty" enum:"bank_transfer,on_delivery,card" doc:"With none, it is paid outside Semel."`
	Coupon          string        `json:"coupon,omitempty" maxLength:"100"`
	Lines           []LineInput   `json:"lines" minItems:"1" maxItems:"500"`
	ExternalRef     string        `json:"external_ref,omitempty" maxLength:"255" example:"PO-7" doc:"Your own name for the order. It makes one order for good, even after its key has expired."`
}

// LineInput asks for a quantity of a variant.
type LineInput struct {
	SKU      string `json:"sku" maxLength:"100" example:"MUG"`
	Quantity int64  `json:"quantity" minimum:"1" maximum:"100000" example:"4"`
}

func (in LineInput) item() orders.Item { return orders.Item(in) }

// Draft checks the input and converts it.
func (in OrderInput) Draft(clientID string) (orders.Draft, error) {
	draft := orders.Draft{
		Details: orders.Details{Customer: orders.Customer(in.Customer), ShippingAddress: orders.Address(in.ShippingAddress)},
		Origin:  orders.Origin{ClientID: clientID, ExternalRef: in.ExternalRef},
		Items:   each(in.Lines, LineInput.item),
		Choices: orders.Choices{ShippingMethod: in.ShippingMethod, PaymentMethod: orders.PaymentMethod(in.PaymentMethod), Coupon: catalogue.CouponCode(in.Coupon)},
	}
	if in.Billing != nil {
		draft.Details = draft.WithBilling(in.Billing.billing())
	}
	return draft, draft.Check().Err()
}

// OrderPatch corrects an order.
type OrderPatch struct {
	Customer        *CustomerInput         `json:"customer,omitempty" doc:"Replaces the customer as a whole."`
	ShippingAddress *AddressInput          `json:"shipping_address,omitempty" doc:"Replaces the address as a whole."`
	Billing         Nullable[BillingInput] `json:"billing,omitzero" doc:"Replaces them as a whole. Null asks for no invoice."`
}

// Action converts the patch. Its fields can be checked only against the order.
func (in OrderPatch) Action() (orders.Action, error) {
	return orders.Correction{
		Customer:        editOf((*orders.Customer)(in.Customer)),
		ShippingAddress: editOf((*orders.Address)(in.ShippingAddress)),
		Billing:         check.Optional[*orders.Billing]{Set: in.Billing.present, Value: ifAny(in.Billing.value, BillingInput.billing)},
	}, nil
}
