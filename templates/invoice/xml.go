package invoice

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"strings"
	"unicode"

	"semel/orders"
	"semel/orders/merchant"
	"semel/orders/party"
	"semel/orders/tax"
	"semel/templates/locale"
)

// XML writes an electronic invoice as FatturaPA 1.2, unsigned.
func XML(w io.Writer, i orders.Invoice) error {
	italian, _ := locale.ByCode("it")
	file := fattura{
		Namespace: "http://ivaservizi.agenziaentrate.gov.it/docs/xsd/fatture/v1.2", Version: "FPR12",
		Transmission: transmissionOf(i),
		Seller:       sellerOf(i),
		Buyer:        partyOf(i.Buyer.Name, i.Buyer.VATID, i.Buyer.TaxCode, i.Buyer.Address),
		Document: document{
			Kind: "TD01", Currency: i.Currency, Date: i.Date, Number: i.Number(), Total: euros(i.Total),
			Reasons: []string{italian.OrderName(i.OrderNumber)},
		},
		Lines:     xmlLinesOf(i, italian),
		Summaries: summariesOf(i),
		Payment:   paymentOf(i),
	}
	if i.IsFlatRate() {
		file.Document.Reasons = append(file.Document.Reasons, latin(i.NoVATNote, 200))
	}
	if i.Buyer.PurchaseOrder != "" {
		file.Order = &purchaseOrder{i.Buyer.PurchaseOrder}
	}
	for _, note := range i.DeliveryNotes {
		file.Notes = append(file.Notes, noteReference{note.Number(), note.Date})
	}
	if i.IsDeferred {
		file.Document.Kind = "TD24"
	}
	if i.Kind == orders.KindCreditNote {
		file.Document.Kind = "TD04"
		file.Corrects = &reference{i.CorrectsNumber, i.CorrectsDate}
	}
	if i.BearsStampDuty() {
		file.Document.StampDuty = &stampDuty{"SI", "2.00"}
	}
	text, err := xml.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

func transmissionOf(i orders.Invoice) transmission {
	t := transmission{
		Sender: taxID{tax.Italy, i.Sender()}, Serial: i.FileSerial(), Format: "FPR12", Recipient: i.Buyer.Recipient(i.Treatment.Exemption),
	}
	if i.Buyer.IsItalian() && !i.Buyer.HasSDICode() {
		t.PEC = i.Buyer.PEC
	}
	return t
}

func sellerOf(i orders.Invoice) xmlParty {
	seller := partyOf(i.Seller.Name, i.Seller.VATID, i.Seller.TaxCode, i.Seller.Address)
	seller.Regime = "RF01"
	if i.IsFlatRate() {
		seller.Regime = "RF19"
	}
	if r := i.Register; r.Number != "" {
		seller.Register = &register{
			Office: r.Province, Number: r.Number,
			Members:     map[merchant.Members]string{merchant.SoleMember: "SU", merchant.SeveralMembers: "SM"}[r.Members],
			Liquidation: "LN",
		}
		if r.InLiquidation {
			seller.Register.Liquidation = "LS"
		}
		if r.ShareCapital > 0 {
			seller.Register.Capital = euros(r.ShareCapital)
		}
	}
	return seller
}

// xmlLinesOf writes another country's VAT as a remark: the format has rates only for Italy's. That VAT is in the document's total alone.
func xmlLinesOf(i orders.Invoice, italian *locale.Locale) (lines []line) {
	for n, l := range linesOf(i, italian) {
		unit, total := netPrices(l, i.PricesIncludeVAT)
		written := line{
			Number: n + 1, Name: latin(l.Name, 1000), Quantity: fmt.Sprintf("%d.00", l.Quantity), Unit: "N.",
			UnitPrice: unit, Total: total, Rate: euros(int64(l.VATRate)),
		}
		if l.VATRate == 0 || i.TaxedAbroad {
			written.Rate = euros(0)
			written.Nature = i.ZeroVAT
		}
		if i.TaxedAbroad && i.Treatment.DistanceTo != "" {
			written.Other = &otherData{"OSS", euros(int64(l.VATRate)) + "%"}
		} else if i.TaxedAbroad {
			written.Other = &otherData{"IVA ESTERA", euros(int64(l.VATRate)) + "%"}
		}
		lines = append(lines, written)
	}
	return lines
}

func summariesOf(i orders.Invoice) (summaries []summary) {
	rates := i.VAT
	if i.TaxedAbroad {
		rates = []tax.VAT{{Net: i.Total - i.Tax()}}
	}
	for _, vat := range rates {
		written := summary{Rate: euros(int64(vat.Rate)), Net: euros(vat.Net), Tax: euros(vat.Tax)}
		if vat.Rate == 0 {
			written.Nature = i.ZeroVAT
			written.Basis = i.LegalBasis
		}
		summaries = append(summaries, written)
	}
	return summaries
}

func paymentOf(i orders.Invoice) *payment {
	p := i.Payment
	if p.Method == "" {
		return nil
	}
	methods := map[merchant.PaymentMethod]string{merchant.OnDelivery: "MP01", merchant.BankTransfer: "MP05", merchant.Card: "MP08"}
	return &payment{
		Terms:  "TP02",
		Method: methods[p.Method],
		DueOn:  p.DueOn,
		Amount: euros(cmp.Or(p.Amount, i.Total)),
		IBAN:   p.IBAN,
		BIC:    p.BIC,
	}
}

// euros spells hundredths.
func euros(cents int64) string { return big.NewRat(cents, 100).FloatString(2) }

// netPrices takes VAT out at the eight decimals that the format allows, so that the lines still add up to the cent.
func netPrices(l orders.Line, includesVAT bool) (unit, total string) {
	if !includesVAT {
		return euros(l.UnitPrice), euros(l.Total())
	}
	unit = big.NewRat(l.Total()*100, (100_00+int64(l.VATRate))*l.Quantity).FloatString(8)
	rounded, _ := new(big.Rat).SetString(unit)
	return unit, rounded.Mul(rounded, big.NewRat(l.Quantity, 1)).FloatString(8)
}

var provincePattern = regexp.MustCompile(`^[A-Z]{2}$`)

func partyOf(name, vatID, taxCode string, at party.Address) xmlParty {
	p := xmlParty{Name: latin(name, 80), Street: latin(at.Street(), 60), PostalCode: "00000", City: latin(at.City, 60), Country: at.Country}
	if vatID != "" {
		p.VATID = &taxID{vatID[:2], vatID[2:]}
	}
	if at.Country != tax.Italy {
		// The format wants an id even of a private buyer abroad, and has no room for their postal code.
		p.VATID = cmp.Or(p.VATID, &taxID{at.Country, "0000000"})
		p.City = latin(at.PostalCode+" "+at.City, 60)
		return p
	}
	p.TaxCode = taxCode
	p.PostalCode = at.PostalCode
	p.Province = provincePattern.FindString(strings.ToUpper(at.Province))
	return p
}

// latin fits text to the format, which takes only Latin-1 and limits each field's length.
func latin(text string, most int) string {
	letters := []rune(cmp.Or(spell(text, func(r rune) bool { return r <= unicode.MaxLatin1 }), "-"))
	return string(letters[:min(len(letters), most)])
}
