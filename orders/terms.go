package orders

import (
	"slices"
	"time"

	"semel/orders/calendar"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/merchant"
)

// Trade is what an order keeps of the customer in whose name it was placed. It is zero for a guest's.
type Trade struct {
	CustomerID string
	PriceList  string // its code, for goods that an edit adds
	DueOn      string // a day of the shop's calendar; with one, the goods leave before they are paid
	WantsNotes bool   // each parcel gets a delivery note
}

// Trade returns the terms of an order that is placed now.
func (f PricingFacts) Trade() Trade {
	c := f.Customer
	trade := Trade{CustomerID: c.ID, PriceList: c.PriceList, WantsNotes: c.DeliveryNotes}
	if c.PaymentDays > 0 {
		trade.DueOn = calendar.AddDays(f.Settings.DayOf(f.At), int(c.PaymentDays))
	}
	return trade
}

// TakesVATOut reports whether a price list's customers get other prices than the shop's, which include VAT.
func TakesVATOut(settings merchant.Settings, list catalogue.PriceList) bool {
	return list.HidesVAT && settings.PricesIncludeVAT && settings.NoVATNote == ""
}

// ProductFor returns a product as a price list's customers see it. The zero list changes nothing.
func ProductFor(p catalogue.Product, list catalogue.PriceList, settings merchant.Settings, at time.Time) catalogue.Product {
	p.Published = p.Published || slices.Contains(list.Exclusive, p.Slug)
	p.Variants = slices.Clone(p.Variants)
	for i, variant := range p.Variants {
		p.Variants[i] = list.Variant(variant, at)
		if TakesVATOut(settings, list) {
			p.Variants[i] = p.Variants[i].WithoutVAT(p.VATRate)
		}
	}
	return p
}

// PaysBy returns the order's payment method. One with a due date and no method is paid by transfer.
func (o Order) PaysBy() merchant.PaymentMethod {
	if o.PaymentMethod == "" && o.DueOn != "" {
		return merchant.BankTransfer
	}
	return o.PaymentMethod
}

// ReminderDays returns how many days after its due date an order gets each of its reminders.
func ReminderDays() []int64 { return []int64{3, 15, 30} }

// DaysOverdue is 0 until the day after the due date, and if nothing is due.
func (o Order) DaysOverdue(today string) int64 {
	if o.DueOn == "" || o.Due() <= 0 {
		return 0
	}
	return max(calendar.DaysBetween(o.DueOn, today), 0)
}

// Remind mails the buyer of an overdue order. Each step goes once, and one that was missed is passed over.
type Remind struct{}

var _ Action = Remind{}

func (Remind) apply(c *change) error {
	o := &c.Order
	days := o.DaysOverdue(c.facts.Settings.DayOf(c.facts.Now))
	reached := slices.DeleteFunc(ReminderDays(), func(after int64) bool { return after > days })
	switch {
	case !c.facts.Settings.RestoredAt.IsZero():
		return o.restoreUnconfirmed() // It may have been paid in the time that the restore forgot.
	case o.Customer.Email == "" || !c.facts.MailsBuyers:
		return o.refusal(check.NoReminderDue, "The order has no email, or the shop does not mail buyers.")
	case c.facts.HasOpenWithdrawal():
		return o.refusal(check.NoReminderDue, "A withdrawal is open, and may change what is due.")
	case int64(len(reached)) <= o.Reminders:
		return o.refusal(check.NoReminderDue, "The order is not overdue for long enough, or has had this reminder.")
	}
	o.Reminders = int64(len(reached))
	c.emit(Entry{Type: OrderPaymentReminded})
	return nil
}
