package orders

import (
	"fmt"
	"maps"

	"semel/orders/check"
	"semel/orders/party"
)

// Correction mends whom an order is for. It never changes the total.
type Correction struct {
	Customer        check.Optional[party.Customer]
	ShippingAddress check.Optional[party.Address]
	Billing         check.Optional[*party.Billing] // nil asks for no invoice
}

// applyTo returns an order's details as the correction leaves them.
func (r Correction) applyTo(d party.Details) party.Details {
	d.Customer = r.Customer.Or(d.Customer)
	d.ShippingAddress = r.ShippingAddress.Or(d.ShippingAddress)
	if r.Billing.Value != nil {
		return d.WithBilling(*r.Billing.Value)
	}
	if r.Billing.Set {
		d.Billing = party.Billing{}
	}
	return d
}

func (r Correction) apply(c *change) error {
	o := &c.Order
	if o.Erasure == ErasureDone {
		return BuyerErased(o.ID)
	}
	// Billing can be judged only with the order's address, so the fields are checked here.
	o.Details = r.applyTo(o.Details)
	if invalid := o.Check(); len(invalid) > 0 {
		return invalid
	}
	if o.InvoiceNumber != "" {
		return o.invoiced()
	}
	if err := o.checkUnshipped(); err != nil {
		return err
	}
	from, to := c.before.ShippingAddress.Country, o.ShippingAddress.Country
	rates := c.facts.Settings.DestinationRates
	if !o.ShippingChoice.Pickup && !maps.Equal(rates[from], rates[to]) {
		return o.refusal(check.VATWouldChange, fmt.Sprintf("%s has other VAT rates than %s. Cancel the order and place it again.", to, from))
	}
	if o.Details != c.before.Details {
		c.alertTo(AlertCorrectionUnsent, func(h Handover) bool { return h.hasOrder() && !h.hears(OrderUpdated) })
		c.emit(Entry{Type: OrderUpdated})
	}
	return nil
}
