package integration

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/tax"
)

// The kinds of destination that are an ERP's own API.
const (
	Tryton DestinationKind = "tryton"
	Odoo   DestinationKind = "odoo"
)

// IsERP reports whether a connector makes the documents itself. Its repeats are safe whatever became of earlier attempts.
func (k DestinationKind) IsERP() bool { return k == Tryton || k == Odoo }

// Title is the kind's name in a sentence.
func (k DestinationKind) Title() string { return strings.ToUpper(string(k[:1])) + string(k[1:]) }

// erpEvents are those that change a sale.
func erpEvents() []orders.EventType {
	return []orders.EventType{
		orders.OrderCreated, orders.OrderUpdated, orders.OrderEdited, orders.OrderCancelled, orders.OrderCreditRecorded, orders.OrderReopened,
	}
}

// ERPSettings say how a connector signs in, and how it maps rates and SKUs.
type ERPSettings struct {
	Database    string
	User        string                  // Tryton only
	Password    string                  // Odoo's is an API key
	Taxes       map[tax.Rate]int64      // the ERP's tax for each VAT rate
	ExemptTaxes map[tax.Exemption]int64 // its tax for goods that go abroad without VAT; without one, that of the rate 0 applies
	Codes       map[string]string       // the ERP's product code, for the SKUs that differ from it
	Confirm     bool                    // otherwise a sale stays a quotation
}

// CodeOf returns the ERP's product code for a SKU.
func (s ERPSettings) CodeOf(sku string) string {
	if code, differs := s.Codes[sku]; differs {
		return code
	}
	return sku
}

// TaxFor returns the id of the ERP's tax for a rate of an order, or 0.
func (s ERPSettings) TaxFor(rate tax.Rate, exemption tax.Exemption) int64 {
	return cmp.Or(s.ExemptTaxes[exemption.At(rate)], s.Taxes[rate])
}

// ERPEdit changes a connector's settings.
type ERPEdit struct {
	Database    check.Optional[string]
	User        check.Optional[string]
	Password    check.Optional[string]
	Taxes       check.Optional[map[tax.Rate]int64]
	ExemptTaxes check.Optional[map[tax.Exemption]int64]
	Codes       check.Optional[map[string]string]
	Confirm     check.Optional[bool]
}

func (e ERPEdit) apply(s ERPSettings) ERPSettings {
	return ERPSettings{
		Database: e.Database.Or(s.Database), User: e.User.Or(s.User), Password: e.Password.Or(s.Password),
		Taxes: e.Taxes.Or(s.Taxes), ExemptTaxes: e.ExemptTaxes.Or(s.ExemptTaxes), Codes: e.Codes.Or(s.Codes), Confirm: e.Confirm.Or(s.Confirm),
	}
}

// databasePattern keeps a name from changing the path or header that it travels in.
var databasePattern = regexp.MustCompile(`^([A-Za-z0-9_][A-Za-z0-9_.-]{0,99})?$`)

func (e ERPEdit) check() (invalid check.Invalid) {
	if !databasePattern.MatchString(e.Database.Value) {
		invalid.Add("database", "must be made of letters, digits, dots, dashes and underscores")
	}
	invalid.OptionalLine("user", e.User.Value, check.MaxNameLength)
	invalid.OptionalLine("password", e.Password.Value, check.MaxHeaderLength)
	for _, rate := range slices.Sorted(maps.Keys(e.Taxes.Value)) {
		if e.Taxes.Value[rate] < 1 {
			invalid.Add("taxes."+rate.String(), "must be the id of one of the ERP's taxes")
		}
	}
	for _, exemption := range slices.Sorted(maps.Keys(e.ExemptTaxes.Value)) {
		if e.ExemptTaxes.Value[exemption] < 1 || !slices.Contains(tax.ExemptionsAbroad(), exemption) {
			invalid.Add("exempt_taxes."+string(exemption), "must be export, intra_eu or san_marino, with the id of one of the ERP's taxes")
		}
	}
	invalid.Count("codes", len(e.Codes.Value), 0, check.MaxProductCodes)
	for _, sku := range slices.Sorted(maps.Keys(e.Codes.Value)) {
		invalid.Line("codes."+sku, e.Codes.Value[sku], check.MaxCodeLength)
	}
	return invalid
}

// checkWhole lists what a kind of ERP cannot sign in without.
func (s ERPSettings) checkWhole(kind DestinationKind) (invalid check.Invalid) {
	if kind == Tryton {
		invalid.Line("database", s.Database, check.MaxNameLength)
		invalid.Line("user", s.User, check.MaxNameLength)
	}
	invalid.Line("password", s.Password, check.MaxHeaderLength)
	return invalid
}

// SaleReferencePrefix starts the reference of every sale that a connector makes.
const SaleReferencePrefix = "Semel #"

// SaleReference names an order in an ERP: by its number for people, and by its id since a restore can hand a number out again.
func SaleReference(number int64, id string) string {
	return fmt.Sprintf("%s%d %s", SaleReferencePrefix, number, id)
}

// OrderIDOfSale returns the id that a sale's reference gives.
func OrderIDOfSale(reference string) string { return reference[strings.LastIndex(reference, " ")+1:] }

// ERPTax is one of an ERP's taxes on sales.
type ERPTax struct {
	ID       int64
	Name     string
	Rate     tax.Rate
	Included bool // it is taken out of the price, not added to it

	RoundsDiscountsApart bool // it is rounded once for the lines above zero, and once for those below
}

// ERPTerms are the rules by which an ERP adds a sale up.
type ERPTerms struct {
	Taxes    []ERPTax
	Decimals int // that it keeps of a unit price
}

// EnoughDecimals let a net price reach a gross total in all but large quantities.
const EnoughDecimals = 4

// Tax returns a tax by its id.
func (t ERPTerms) Tax(id int64) (ERPTax, bool) {
	if i := slices.IndexFunc(t.Taxes, func(tax ERPTax) bool { return tax.ID == id }); i >= 0 {
		return t.Taxes[i], true
	}
	return ERPTax{}, false
}

// ObviousTaxes maps each rate that only one of the taxes has. Among several, the choice is the owner's.
func (t ERPTerms) ObviousTaxes() map[tax.Rate]int64 {
	taxes := map[tax.Rate]int64{}
	for _, tax := range t.Taxes {
		if _, taken := taxes[tax.Rate]; taken {
			tax.ID = 0
		}
		taxes[tax.Rate] = tax.ID
	}
	maps.DeleteFunc(taxes, func(_ tax.Rate, id int64) bool { return id == 0 })
	return taxes
}

// Inspection is what a test of the connection to an ERP showed.
type Inspection struct {
	ERPTerms

	Failure     Result   // has no outcome if the ERP answered
	UnknownSKUs []string // of those that were asked for
}
