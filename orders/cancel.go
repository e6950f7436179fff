package orders

import (
	"time"

	"semel/orders/catalogue"
)

// Cancel ends an order whose goods have not left, and gives back its stock and its coupon.
type Cancel struct{}

func (Cancel) apply(c *change) error {
	o := &c.Order
	if err := o.checkUnshipped(); err != nil {
		return err
	}
	for i, line := range o.Lines {
		if line.TookStock {
			c.moveStock(line, line.Quantity-line.Restocked, catalogue.Cancelled)
			o.Lines[i].Restocked = line.Quantity
		}
	}
	if o.Coupon != "" {
		c.CouponUses = -1
	}
	o.Status = Cancelled
	o.HoldUntil = time.Time{}
	c.emit(Entry{Type: OrderCancelled})
	return nil
}

func (c *change) startHold() {
	c.Order.HoldUntil = c.facts.Settings.Holds.until(c.Order.PaymentMethod, c.facts.Now)
}
