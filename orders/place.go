package orders

import (
	"fmt"

	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/legal"
	"semel/orders/merchant"
	"semel/orders/party"
)

// Item asks for a quantity of a variant.
type Item struct {
	SKU      string
	Quantity int64
}

// Check lists the malformed fields.
func (i Item) Check() (invalid check.Invalid) {
	catalogue.CheckSKU(&invalid, i.SKU)
	invalid.Between("quantity", i.Quantity, 1, check.MaxQuantity)
	return invalid
}

// Draft asks for an order. It names no prices: those are the shop's to set.
type Draft struct {
	party.Details
	Origin
	Choices

	Items []Item

	// Only the checkout has these.
	Contract legal.Contract
	Language string
}

// Choices say how an order is to be shipped and paid. Each may be empty.
type Choices struct {
	ShippingMethod string
	PaymentMethod  merchant.PaymentMethod
	Coupon         string
}

// Check lists the malformed fields.
func (d Draft) Check() check.Invalid {
	invalid := d.Details.Check()
	invalid.OptionalLine("external_ref", d.ExternalRef, check.MaxReferenceLength)
	invalid.OptionalLine("shipping_method", d.ShippingMethod, check.MaxCodeLength)
	invalid.OptionalLine("coupon", d.Coupon, check.MaxCodeLength)
	invalid.Count("lines", len(d.Items), 1, check.MaxLines)
	for i, item := range d.Items {
		invalid.WithinItem("lines", i, item.Check())
	}
	return invalid
}

// ExternalRefTaken refuses a second order under one client's reference.
func ExternalRefTaken(orderID string) *check.Refusal {
	return &check.Refusal{
		Code: check.DuplicateExternalRef, Duplicate: true, OrderID: orderID,
		Detail: fmt.Sprintf("This external_ref already belongs to the order %s.", orderID),
	}
}

// PlacingFacts are all that placing an order needs to know beside the draft.
type PlacingFacts struct {
	PricingFacts

	Number int64  // the next of the series
	Key    string // of the click or API call
	Actor  Actor
}

// Place makes an order of a draft, or refuses it.
func Place(draft Draft, facts PlacingFacts) (Outcome, error) {
	if err := facts.checkStock(draft.Items); err != nil {
		return Outcome{}, err
	}
	bill, err := facts.PriceDraft(draft)
	if err != nil {
		return Outcome{}, err
	}
	id := NewID()
	c := &change{facts: Facts{Settings: facts.Settings, Now: facts.At, Actor: facts.Actor}}
	c.Order = Order{
		Details: draft.Details, Origin: draft.Origin, Bill: bill,
		ID: id, Number: facts.Number, Key: facts.Key, PageToken: newPageToken(id),
		PaymentMethod: draft.PaymentMethod, Language: draft.Language,
		TermsVersion: draft.Contract.Terms.Version(), WithdrawalVersion: draft.Contract.Withdrawal.Version(),
		Status: Open, FulfillmentStatus: Unfulfilled, CreatedAt: facts.At,
	}
	for i := range bill.Lines {
		line := &c.Order.Lines[i]
		line.ID = NewID()
		line.TookStock = facts.Offers[line.SKU].Stock != nil
		c.moveStock(*line, -line.Quantity, catalogue.Sold)
	}
	if bill.Coupon != "" {
		c.CouponUses = 1
	}
	c.emit(Entry{Type: OrderCreated})
	c.alertToSellOut(facts.Offers)
	return c.Outcome, nil
}

func (t PricingFacts) checkStock(items []Item) error {
	wanted := map[string]int64{} // A SKU may stand on several lines.
	for _, item := range items {
		offer, onSale := t.Offers[item.SKU]
		if !onSale {
			return catalogue.SKUNotOnSale(item.SKU)
		}
		wanted[item.SKU] += item.Quantity
		if !offer.Covers(wanted[item.SKU]) {
			return outOfStock(item.SKU, *offer.Stock)
		}
	}
	return nil
}

func outOfStock(sku string, available int64) *check.Refusal {
	return &check.Refusal{
		Code: check.OutOfStock, SKU: sku, Available: &available,
		Detail: fmt.Sprintf("The order asks for more of %q than the %d in stock.", sku, available),
	}
}
