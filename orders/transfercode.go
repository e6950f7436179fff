package orders

import (
	"fmt"
	"slices"
	"strings"

	"semel/orders/money"
	"semel/orders/tax"
)

// The limits of an EPC QR code.
const (
	maxCodeBytes = 331
	maxCodeCents = 999_999_999_99
)

// The countries that SEPA reaches beside the EU's, by the first letters of their IBANs.
var (
	restOfEEA  = strings.Fields("IS LI NO")
	restOfSEPA = strings.Fields("AD AL CH GB GI MC MD ME MK RS SM VA")
)

// CodeGap is why a bank would reject a QR code for the shop's account.
type CodeGap string

// The gaps.
const (
	NeedsBIC    CodeGap = "needs_bic"
	OutsideSEPA CodeGap = "outside_sepa"
)

// CodeGap returns what keeps the account from having a QR code, or "" if nothing does or there is no account.
func (p Payments) CodeGap() CodeGap {
	if p.IBAN == "" {
		return ""
	}
	switch country := p.IBAN[:2]; {
	case slices.Contains(tax.EUCountries(), country) || slices.Contains(restOfEEA, country):
		return ""
	case !slices.Contains(restOfSEPA, country):
		return OutsideSEPA
	case p.BIC == "":
		return NeedsBIC
	default:
		return ""
	}
}

// TransferCode is what a banking app reads from an EPC QR code, or "" if a bank would reject it.
func (p Payments) TransferCode(o Order, reference string) string {
	if p.IBAN == "" || p.CodeGap() != "" || o.Currency != "EUR" || o.Due() < 1 || o.Due() > maxCodeCents {
		return ""
	}
	amount, err := money.PlainAmount(o.Due(), o.Currency, ".")
	code := fmt.Sprintf("BCD\n002\n1\nSCT\n%s\n%s\n%s\nEUR%s\n\n\n%s", p.BIC, p.AccountHolder, p.IBAN, amount, reference)
	if err != nil || len(code) > maxCodeBytes {
		return ""
	}
	return code
}
