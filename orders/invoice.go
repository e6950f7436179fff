package orders

import "fmt"

// CheckInvoiceNumber lists what is wrong with the number of an ERP's invoice.
func CheckInvoiceNumber(number string) (invalid Invalid) {
	invalid.line("number", number, maxReferenceLength)
	return invalid
}

// Invoice notes the order's one invoice.
func (o *Order) Invoice(number string) error {
	if o.InvoiceNumber != "" {
		refusal := o.invoiced()
		refusal.Duplicate = true
		return refusal
	}
	o.InvoiceNumber = number
	return nil
}

func (o Order) invoiced() *Refusal {
	return &Refusal{Code: AlreadyInvoiced, OrderID: o.ID, Detail: fmt.Sprintf("This order has the invoice %q.", o.InvoiceNumber)}
}
