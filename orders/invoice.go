package orders

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"semel/orders/check"
	"semel/orders/tax"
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

// InvoiceKind tells an invoice from a credit note. Each kind has a series of its own.
type InvoiceKind string

// The kinds.
const (
	KindInvoice    InvoiceKind = "invoice"
	KindCreditNote InvoiceKind = "credit_note"
)

// Invoice is one of Semel's own, or a credit note. It holds all that it says, and never changes.
type Invoice struct {
	Bill

	ID          string
	Kind        InvoiceKind
	Year        int
	Sequence    int64
	Date        string // in the shop's calendar, such as "2026-03-31"
	IssuedAt    time.Time
	OrderID     string
	OrderNumber int64
	Language    string

	Seller Seller
	Buyer  Billing // with its address

	Electronic bool   // it has a FatturaPA form
	ZeroVAT    string // why a rate is 0, in that form
	IBAN       string // if a transfer is still expected

	// A credit note names its invoice.
	CorrectsNumber, CorrectsDate string
}

// Number is "1/2026", or "NC1/2026" for a credit note.
func (i Invoice) Number() string {
	if i.Kind == KindCreditNote {
		return fmt.Sprintf("NC%d/%d", i.Sequence, i.Year)
	}
	return fmt.Sprintf("%d/%d", i.Sequence, i.Year)
}

// IsFlatRate reports whether the seller charges no VAT at all.
func (i Invoice) IsFlatRate() bool { return i.NoVATNote != "" }

// BearsStampDuty reports whether Italy's duty of 2.00 is due: on more than 77.47 without VAT, exports aside.
func (i Invoice) BearsStampDuty() bool {
	const threshold = 77_47
	return !strings.HasPrefix(i.ZeroVAT, "N3") && slices.ContainsFunc(i.VAT, func(vat tax.VAT) bool { return vat.Rate == 0 && vat.Net > threshold })
}

func (i *Invoice) stamp(settings Settings, now time.Time) error {
	zone, err := settings.Zone()
	if err == nil {
		i.ID = NewID()
		i.IssuedAt = now
		i.Year = now.In(zone).Year()
		i.Date = now.In(zone).Format(time.DateOnly)
	}
	return err
}

// DraftInvoice returns the order's invoice without its sequence, or refuses to make one.
func (o Order) DraftInvoice(settings Settings, now time.Time) (Invoice, error) {
	refuse := func(code check.Code, detail string) (Invoice, error) {
		return Invoice{}, &check.Refusal{Code: code, OrderID: o.ID, Detail: detail}
	}
	invoice := Invoice{
		Bill: o.Bill, Kind: KindInvoice, OrderID: o.ID, OrderNumber: o.Number, Language: o.Language,
		Seller: settings.Seller, Buyer: o.Billing, ZeroVAT: settings.Invoicing.ZeroVAT,
	}
	if !o.Billing.Wanted() {
		invoice.Buyer = o.WithBilling(Billing{Name: o.Customer.Name}).Billing
	}
	invoice.Buyer.Address = o.BillingAddress()
	if o.NoVATNote != "" {
		invoice.ZeroVAT = flatRateReason
	}
	if o.PaymentMethod == BankTransfer && o.Due() > 0 {
		invoice.IBAN = settings.Payments.IBAN
	}
	// FatturaPA has no place for another country's VAT.
	invoice.Electronic = settings.Seller.Address.Country == tax.Italy && o.Currency == "EUR" && !o.TaxedAbroad

	switch buyer := invoice.Buyer; {
	case o.InvoiceNumber != "":
		return Invoice{}, o.invoicedTwice()
	case !settings.Invoicing.BySemel:
		return refuse(check.InvoicedByERP, "The settings leave invoicing to the ERP.")
	case !settings.RestoredAt.IsZero():
		return refuse(check.RestoreUnconfirmed, "The shop was restored. Invoicing waits until its owner has resumed it in the admin.")
	case o.Erasure == ErasureDone:
		return Invoice{}, BuyerErased(o.ID)
	case o.Status == Cancelled:
		return Invoice{}, o.CheckUnshipped()
	case settings.Seller.Name == "":
		return refuse(check.SellerMissing, "The settings name no seller.")
	case invoice.Electronic && buyer.Address.Country == tax.Italy && (buyer.VATID+buyer.TaxCode == "" || buyer.Address.checkPostalCode() != nil):
		return refuse(check.BillingMissing, "An Italian buyer's invoice needs billing with a vat_id or a tax_code, and a postal code of five digits.")
	case invoice.Electronic && invoice.ZeroVAT == "" && slices.ContainsFunc(o.VAT, func(vat tax.VAT) bool { return vat.Rate == 0 }):
		return refuse(check.ZeroVATUnexplained, "The order has goods without VAT. Give the reason in the settings, as invoicing.zero_vat.")
	}
	return invoice, invoice.stamp(settings, now)
}

// InvoiceRefusal says why an invoice could not be issued now, or is nil.
func (o Order) InvoiceRefusal(settings Settings, now time.Time) *check.Refusal {
	_, err := o.DraftInvoice(settings, now)
	refusal, _ := errors.AsType[*check.Refusal](err)
	return refusal
}

// flatRateReason is FatturaPA's for a seller who charges no VAT.
const flatRateReason = "N2.2"

// ToCredit is how much of its invoice an order no longer stands for. Returning an overpayment takes nothing off.
func (o Order) ToCredit() int64 {
	if o.Status == Cancelled {
		return o.Total
	}
	return max(o.Refunded-max(o.Paid-o.Total, 0), 0)
}

// DraftCreditNote returns, without its sequence, the note that takes an amount off what earlier ones have left of an invoice.
func (i Invoice) DraftCreditNote(amount int64, earlier []Invoice, settings Settings, now time.Time) (Invoice, error) {
	left := tax.Split(slices.Clone(i.VAT))
	for _, note := range earlier {
		left.Add(note.VAT, -1)
	}
	note := i
	note.Kind = KindCreditNote
	note.IBAN = ""
	note.CorrectsNumber = i.Number()
	note.CorrectsDate = i.Date
	note.Seller = cmp.Or(settings.Seller, i.Seller)
	note.Bill = Bill{Currency: i.Currency, NoVATNote: i.NoVATNote, Total: amount, VAT: left.Share(amount)}
	for _, vat := range note.VAT {
		note.Lines = append(note.Lines, Line{Quantity: 1, UnitPrice: vat.Net, VATRate: vat.Rate})
	}
	return note, note.stamp(settings, now)
}

// CheckInvoiceNumber lists what is wrong with the number of an ERP's invoice.
func CheckInvoiceNumber(number string) (invalid check.Invalid) {
	invalid.Line("number", number, check.MaxReferenceLength)
	return invalid
}

// NoteInvoice notes the order's one invoice. Its hold ends: an invoice is not taken back unasked.
func (o *Order) NoteInvoice(number string) error {
	if o.InvoiceNumber != "" {
		return o.invoicedTwice()
	}
	o.InvoiceNumber = number
	o.HoldUntil = time.Time{}
	return nil
}

func (o Order) invoiced() *check.Refusal {
	return &check.Refusal{Code: check.AlreadyInvoiced, OrderID: o.ID, InvoiceID: o.InvoiceID, Detail: fmt.Sprintf("This order has the invoice %q.", o.InvoiceNumber)}
}

func (o Order) invoicedTwice() *check.Refusal {
	refusal := o.invoiced()
	refusal.Duplicate = true
	return refusal
}
