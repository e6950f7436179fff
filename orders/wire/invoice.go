package wire

import (
	"time"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/merchant"
	"semel/orders/party"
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
	FileName   string    `json:"file_name,omitempty" example:"IT12345678903_9AD1D.xml" doc:"Of that file. No other has the same."`
	ReplacedBy string    `json:"replaced_by,omitempty" format:"uuid" doc:"Present once it was corrected. Lists then have only its replacement."`
	IssuedAt   time.Time `json:"issued_at"`
}

// InvoiceCorrectionInput corrects a document that SdI has rejected.
type InvoiceCorrectionInput struct {
	Billing BillingInput `json:"billing" doc:"Replaces the order's billing too."`
}

// Action converts the input. It is checked with its order.
func (in InvoiceCorrectionInput) Action(invoiceID string) orders.CorrectInvoice {
	return orders.CorrectInvoice{InvoiceID: invoiceID, Billing: in.Billing.billing()}
}

// NewInvoice converts an invoice.
func NewInvoice(i orders.Invoice) Invoice {
	var fileName string
	if i.Electronic {
		fileName = i.FileName()
	}
	return Invoice{
		ID: i.ID, Kind: string(i.Kind), Number: i.Number(), Date: i.Date, OrderID: i.OrderID, Corrects: i.CorrectsNumber,
		Currency: i.Currency, VAT: NewVAT(i.VAT, i.Treatment.Exemption), Total: i.Total,
		Electronic: i.Electronic, FileName: fileName, ReplacedBy: i.ReplacedBy, IssuedAt: i.IssuedAt,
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

	FirstNumber   int64            `json:"first_number,omitempty" doc:"Where this year's invoices start, if that was set."`
	ShareCapital  int64            `json:"share_capital,omitempty" doc:"Of an Italian company. It stands beside the REA number in the seller's registration."`
	Members       merchant.Members `json:"members,omitempty" enum:"sole,several" doc:"Likewise."`
	InLiquidation bool             `json:"in_liquidation,omitempty" doc:"Likewise."`
}

// InvoicingInput is [Invoicing] in a request.
type InvoicingInput struct {
	Invoicing

	By          string `json:"by,omitempty" enum:"erp,semel" doc:"It may be left out only if first_number stands alone."`
	FirstNumber *int64 `json:"first_number,omitempty" doc:"Where this year's invoices start. If it is left out, that stays as it is."`
}

// addTo leaves all else as it is if only the first number is given.
func (in InvoicingInput) addTo(edit *merchant.SettingsEdit) (invalid check.Invalid) {
	edit.FirstInvoice = editOf(in.FirstNumber)
	in.Invoicing.By = in.By
	if in.Invoicing != (Invoicing{}) || in.FirstNumber == nil {
		invalid.Require("invoicing.by", in.By != "")
		edit.Invoicing = check.Some(in.invoicing())
	}
	return invalid
}

const bySemel = "semel"

func newInvoicing(i merchant.Invoicing) Invoicing {
	by := "erp"
	if i.BySemel {
		by = bySemel
	}
	return Invoicing{
		By: by, OnPayment: i.OnPayment, ZeroVAT: i.ZeroVAT,
		ShareCapital: i.ShareCapital, Members: i.Members, InLiquidation: i.InLiquidation,
	}
}

func (i Invoicing) invoicing() merchant.Invoicing {
	return merchant.Invoicing{
		BySemel: i.By == bySemel, OnPayment: i.OnPayment, ZeroVAT: i.ZeroVAT,
		ShareCapital: i.ShareCapital, Members: i.Members, InLiquidation: i.InLiquidation,
	}
}

// Billing is whom an invoice is for.
type Billing struct {
	Name    string  `json:"name" maxLength:"200" example:"Esempio Srl"`
	VATID   string  `json:"vat_id,omitempty" example:"IT12345678903" doc:"Spaces, letter case and a missing country prefix are forgiven. In Italy, this or tax_code is required."`
	TaxCode string  `json:"tax_code,omitempty" doc:"Italy's codice fiscale."`
	SDICode string  `json:"sdi_code,omitempty" doc:"The recipient code. By default 0000000, or XXXXXXX outside Italy."`
	PEC     string  `json:"pec,omitempty"`
	Address Address `json:"address,omitzero"`

	PurchaseOrder string `json:"purchase_order,omitempty" maxLength:"20" example:"PO-7" doc:"The buyer's own order number, which the invoice repeats. ASCII only."`
}

// BillingInput is [Billing] in a request.
type BillingInput struct {
	Billing

	Address AddressInput `json:"address,omitzero" doc:"By default the shipping address."`
}

// NewBilling converts billing details, if an invoice is wanted.
func NewBilling(b party.Billing) *Billing {
	if !b.Wanted() {
		return nil
	}
	return &Billing{b.Name, b.VATID, b.TaxCode, b.SDICode, b.PEC, Address(b.Address), b.PurchaseOrder}
}

// Billing converts them back.
func (b *Billing) Billing() party.Billing {
	if b == nil {
		return party.Billing{}
	}
	return party.Billing{
		Name: b.Name, VATID: b.VATID, TaxCode: b.TaxCode, SDICode: b.SDICode, PEC: b.PEC,
		Address: party.Address(b.Address), PurchaseOrder: b.PurchaseOrder,
	}
}

func (in BillingInput) billing() party.Billing {
	in.Billing.Address = Address(in.Address)
	return in.Billing.Billing()
}
