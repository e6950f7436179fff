package wire

import (
	"time"

	"semel/orders"
	"semel/orders/merchant"
)

// Invoice is one of Semel's own, or a credit note.
type Invoice struct {
	ID         string    `json:"id" format:"uuid"`
	Kind       string    `json:"kind" enum:"invoice,credit_note"`
	Number     string    `json:"number" example:"1/2026" doc:"Credit notes have a series of their own: NC1/2026."`
	Date       string    `json:"date" format:"date" doc:"In the shop's time zone."`
	OrderID    string    `json:"order_id" format:"uuid"`
	Corrects   string    `json:"corrects,omitempty" doc:"The number of a credit note's invoice."`
	Currency   string    `json:"currency" example:"EUR"`
	VAT        []VAT     `json:"vat"`
	Total      int64     `json:"total" example:"1960" doc:"Positive in a credit note too."`
	Electronic bool      `json:"electronic" doc:"Whether it has a FatturaPA file."`
	IssuedAt   time.Time `json:"issued_at"`
}

// NewInvoice converts an invoice.
func NewInvoice(i orders.Invoice) Invoice {
	return Invoice{
		ID: i.ID, Kind: string(i.Kind), Number: i.Number(), Date: i.Date, OrderID: i.OrderID, Corrects: i.CorrectsNumber,
		Currency: i.Currency, VAT: NewSplit(i.VAT), Total: i.Total, Electronic: i.Electronic, IssuedAt: i.IssuedAt,
	}
}

// InvoiceRef names an invoice or a credit note in an event.
type InvoiceRef struct {
	ID     string `json:"id" format:"uuid"`
	Number string `json:"number" example:"1/2026"`
	Total  int64  `json:"total"`
}

// Invoicing says who invoices.
type Invoicing struct {
	By        string `json:"by" enum:"erp,semel"`
	OnPayment bool   `json:"on_payment,omitempty" doc:"An order with billing is invoiced once it is paid in full."`
	ZeroVAT   string `json:"zero_vat,omitempty" doc:"FatturaPA's reason for goods at a rate of 0: N2.2, N3.1, N3.2 or N4."`
}

// InvoicingInput is [Invoicing] in a request.
type InvoicingInput Invoicing

const bySemel = "semel"

func newInvoicing(i merchant.Invoicing) Invoicing {
	return Invoicing{map[bool]string{true: bySemel, false: "erp"}[i.BySemel], i.OnPayment, i.ZeroVAT}
}

func (i Invoicing) invoicing() merchant.Invoicing {
	return merchant.Invoicing{BySemel: i.By == bySemel, OnPayment: i.OnPayment, ZeroVAT: i.ZeroVAT}
}
