package merchant

import (
	"fmt"
	"slices"
	"strings"

	"semel/orders/check"
)

// Invoicing says who invoices, and how Semel does if it is the one.
type Invoicing struct {
	BySemel   bool
	OnPayment bool   // for orders that ask for an invoice
	ZeroVAT   string // Italy's reason for a rate of 0, such as "N4"
}

// ZeroVATReasons returns those of FatturaPA's that can apply to a sale of goods.
func ZeroVATReasons() []string { return strings.Fields("N2.2 N3.1 N3.2 N4") }

func (i Invoicing) check() (invalid check.Invalid) {
	if i.ZeroVAT != "" && !slices.Contains(ZeroVATReasons(), i.ZeroVAT) {
		invalid.Add("zero_vat", fmt.Sprintf("must be one of %v", ZeroVATReasons()))
	}
	return invalid
}
