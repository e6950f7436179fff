package orders

import (
	"cmp"
	"slices"

	"semel/orders/tax"
)

// toCredit is how much of its invoice an order no longer stands for. Returning an overpayment takes nothing off.
func (o Order) toCredit() int64 {
	if o.Status == Cancelled {
		return o.Total
	}
	return max(o.Refunded()-max(o.Paid()-o.Total, 0), 0)
}

// issueCreditNote takes off the order's own invoice what it says too much. After a refund that failed, the next one needs none.
func (c *change) issueCreditNote() error {
	issued := slices.Concat(c.facts.Invoices, c.Invoices)
	if len(issued) == 0 || !c.facts.Settings.RestoredAt.IsZero() {
		return nil
	}
	invoice := issued[0]
	amount, left := c.Order.toCredit(), tax.Split(slices.Clone(invoice.VAT))
	for _, earlier := range issued[1:] {
		amount -= earlier.Total
		left.Add(earlier.VAT, -1)
	}
	if amount <= 0 {
		return nil
	}
	note := invoice
	note.Kind = KindCreditNote
	note.IBAN = ""
	note.CorrectsNumber = invoice.Number()
	note.CorrectsDate = invoice.Date
	note.Seller = cmp.Or(c.facts.Settings.Seller, invoice.Seller)
	note.Bill = Bill{Currency: invoice.Currency, NoVATNote: invoice.NoVATNote, Total: amount, VAT: left.Share(amount)}
	for _, vat := range note.VAT {
		note.Lines = append(note.Lines, Line{Quantity: 1, UnitPrice: vat.Net, VATRate: vat.Rate})
	}
	note, err := c.issue(note, c.facts.NextCreditNote)
	if err != nil {
		return err
	}
	c.emit(Entry{Type: OrderCredited, Invoice: note.ref()})
	return nil
}
