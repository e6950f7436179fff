package wire

import (
	"time"

	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/customer"
	"semel/orders/party"
)

// CustomerRecord is the shop's record of a buyer.
type CustomerRecord struct {
	ID              string    `json:"id" format:"uuid"`
	Name            string    `json:"name" example:"Bar Esempio"`
	Email           *string   `json:"email"`
	Phone           *string   `json:"phone"`
	ShippingAddress *Address  `json:"shipping_address,omitempty"`
	Billing         *Billing  `json:"billing,omitempty"`
	PriceList       *string   `json:"price_list" doc:"Its code."`
	PaymentDays     *int64    `json:"payment_days" doc:"Null is payment in advance."`
	DeliveryNotes   bool      `json:"delivery_notes" doc:"Whether each parcel gets a delivery note."`
	Notes           string    `json:"notes" doc:"The shop's own."`
	Gathered        bool      `json:"gathered" doc:"True if it was made of a guest's first order, and nobody has saved it since."`
	OtherEmails     []string  `json:"other_emails,omitempty" doc:"Those of the records that were merged into it."`
	CreatedAt       time.Time `json:"created_at"`
}

// NewCustomerRecord converts a customer.
func NewCustomerRecord(c customer.Customer) CustomerRecord {
	return CustomerRecord{
		ID: c.ID, Name: c.Name(), Email: orNull(c.Email()), Phone: orNull(c.Details.Customer.Phone),
		ShippingAddress: orNull(Address(c.Details.ShippingAddress)), Billing: NewBilling(c.Details.Billing),
		PriceList: orNull(c.PriceList), PaymentDays: orNull(c.PaymentDays), DeliveryNotes: c.DeliveryNotes,
		Notes: c.Notes, Gathered: c.IsGathered, OtherEmails: c.OtherEmails, CreatedAt: c.CreatedAt,
	}
}

// Customer converts it back.
func (r CustomerRecord) Customer() customer.Customer {
	return customer.Customer{
		ID: r.ID, Notes: r.Notes, IsGathered: r.Gathered, OtherEmails: r.OtherEmails, CreatedAt: r.CreatedAt,
		Terms: customer.Terms{PriceList: editOf(r.PriceList).Value, PaymentDays: editOf(r.PaymentDays).Value, DeliveryNotes: r.DeliveryNotes},
		Details: party.Details{
			Customer:        party.Customer{Name: r.Name, Email: editOf(r.Email).Value, Phone: editOf(r.Phone).Value},
			ShippingAddress: party.Address(editOf(r.ShippingAddress).Value), Billing: r.Billing.Billing(),
		},
	}
}

// CustomerPatch changes the members that it names. Null removes one.
type CustomerPatch struct {
	Name            *string                `json:"name,omitempty" maxLength:"200"`
	Email           Nullable[string]       `json:"email,omitzero" doc:"Earlier orders stay with the customer."`
	Phone           Nullable[string]       `json:"phone,omitzero"`
	ShippingAddress Nullable[AddressInput] `json:"shipping_address,omitzero"`
	Billing         Nullable[BillingInput] `json:"billing,omitzero"`
	PriceList       Nullable[string]       `json:"price_list,omitzero" doc:"Its code."`
	PaymentDays     Nullable[int64]        `json:"payment_days,omitzero" doc:"Up to 365. With any, orders have a due date and no hold."`
	DeliveryNotes   *bool                  `json:"delivery_notes,omitempty"`
	Notes           *string                `json:"notes,omitempty" maxLength:"2000"`
}

// Edit converts the patch. It is checked with its record.
func (in CustomerPatch) Edit() customer.Edit {
	return customer.Edit{
		Name: editOf(in.Name), Email: in.Email.orZero(), Phone: in.Phone.orZero(), Notes: editOf(in.Notes), PriceList: in.PriceList.orZero(),
		ShippingAddress: check.Optional[party.Address]{Set: in.ShippingAddress.present, Value: party.Address(in.ShippingAddress.orZero().Value)},
		Billing:         check.Optional[party.Billing]{Set: in.Billing.present, Value: in.Billing.orZero().Value.billing()},
		PaymentDays:     in.PaymentDays.orZero(), DeliveryNotes: editOf(in.DeliveryNotes),
	}
}

// NewCustomerInput adds a customer.
type NewCustomerInput struct {
	CustomerPatch

	Name string `json:"name" maxLength:"200" example:"Bar Esempio"`
}

// Edit checks the input and converts it.
func (in NewCustomerInput) Edit() (customer.Edit, error) {
	in.CustomerPatch.Name = &in.Name
	edit := in.CustomerPatch.Edit()
	return edit, edit.Apply(customer.Customer{}).Check().Err()
}

// MergeInput names the record that another takes over.
type MergeInput struct {
	CustomerID string `json:"customer_id" maxLength:"100" doc:"Its id goes on leading to the merged record."`
}

// PriceList holds the prices of some customers.
type PriceList struct {
	Code              string      `json:"code" example:"bars"`
	Name              string      `json:"name" example:"Bars"`
	Percent           string      `json:"percent" example:"10"`
	Prices            []ListPrice `json:"prices"`
	WithoutVAT        bool        `json:"without_vat"`
	ExclusiveProducts []string    `json:"exclusive_products"`
}

// ListPrice is a unit's price from some quantity on.
type ListPrice struct {
	SKU          string `json:"sku" example:"MUG"`
	Price        int64  `json:"price" example:"400"`
	FromQuantity int64  `json:"from_quantity" example:"1"`
}

// NewPriceList converts a list.
func NewPriceList(l catalogue.PriceList) PriceList {
	return PriceList{
		Code: l.Code, Name: l.Name, Percent: l.Percent.String(), WithoutVAT: l.HidesVAT, ExclusiveProducts: append([]string{}, l.Exclusive...),
		Prices: each(l.Prices, func(p catalogue.ListPrice) ListPrice { return ListPrice{p.SKU, p.Price, p.FromQuantity} }),
	}
}

// PriceListInput creates or replaces a price list.
type PriceListInput struct {
	Name              string           `json:"name" maxLength:"200" example:"Bars"`
	Percent           string           `json:"percent,omitempty" example:"10" doc:"Off the regular price, wherever the list has no price of its own."`
	Prices            []ListPriceInput `json:"prices,omitempty" maxItems:"20000" doc:"With or without VAT, as the shop's prices are."`
	WithoutVAT        bool             `json:"without_vat,omitempty" doc:"Its customers see prices without VAT, and their orders are stated that way."`
	ExclusiveProducts []string         `json:"exclusive_products,omitempty" maxItems:"500" doc:"The slugs of unpublished products that its customers can see and buy."`
}

// ListPriceInput is a [ListPrice] in a request.
type ListPriceInput struct {
	SKU          string `json:"sku" maxLength:"100" example:"MUG"`
	Price        int64  `json:"price" minimum:"0" maximum:"10000000000" example:"400"`
	FromQuantity *int64 `json:"from_quantity,omitempty" minimum:"1" maximum:"100000" doc:"By default 1. It counts the SKU's units in the whole order."`
}

// PriceList checks the input and converts it.
func (in PriceListInput) PriceList(code string) (catalogue.PriceList, error) {
	percent, isShare := catalogue.ParseShare(in.Percent)
	list := catalogue.PriceList{
		Code: code, Name: in.Name, Percent: percent, HidesVAT: in.WithoutVAT, Exclusive: in.ExclusiveProducts,
		Prices: each(in.Prices, func(p ListPriceInput) catalogue.ListPrice {
			return catalogue.ListPrice{SKU: p.SKU, PriceStep: catalogue.PriceStep{FromQuantity: editOf(p.FromQuantity).Or(1), Price: p.Price}}
		}),
	}
	invalid := list.Check()
	if in.Percent != "" && !isShare {
		invalid.Add("percent", notAShare)
	}
	return list, invalid.Err()
}
