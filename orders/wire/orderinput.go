package wire

import (
	"semel/orders"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/merchant"
	"semel/orders/party"
)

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
		Details: party.Details{Customer: party.Customer(in.Customer), ShippingAddress: party.Address(in.ShippingAddress)},
		Origin:  orders.Origin{ClientID: clientID, ExternalRef: in.ExternalRef},
		Items:   each(in.Lines, LineInput.item),
		Choices: orders.Choices{
			ShippingMethod: in.ShippingMethod,
			PaymentMethod:  merchant.PaymentMethod(in.PaymentMethod),
			Coupon:         catalogue.CouponCode(in.Coupon),
		},
	}
	if in.Billing != nil {
		draft.Details = draft.WithBilling(in.Billing.billing())
	}
	return draft, draft.Check().Err()
}

// OrderPatch corrects an order.
type OrderPatch struct {
	VersionInput

	Customer        *CustomerInput         `json:"customer,omitempty" doc:"Replaces the customer as a whole."`
	ShippingAddress *AddressInput          `json:"shipping_address,omitempty" doc:"Replaces the address as a whole."`
	Billing         Nullable[BillingInput] `json:"billing,omitzero" doc:"Replaces them as a whole. Null asks for no invoice."`
}

// Action converts the patch. Its fields can be checked only against the order.
func (in OrderPatch) Action() (orders.Action, error) {
	return in.Guard(orders.Correction{
		Customer:        editOf((*party.Customer)(in.Customer)),
		ShippingAddress: editOf((*party.Address)(in.ShippingAddress)),
		Billing:         check.Optional[*party.Billing]{Set: in.Billing.present, Value: ifAny(in.Billing.value, BillingInput.billing)},
	}), nil
}

// VersionInput is part of every request that changes an order, and all of some.
type VersionInput struct {
	Version *int64 `json:"version,omitempty" doc:"The order's version as you last saw it. If the order has moved on, nothing is done."`
}

// Guard holds an action to the version, if one was given.
func (in VersionInput) Guard(action orders.Action) orders.Action {
	if in.Version == nil {
		return action
	}
	return orders.AtVersion{Version: *in.Version, Action: action}
}
