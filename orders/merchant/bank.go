package merchant

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"semel/orders/check"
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
func (p Payments) TransferCode(cents int64, currency, reference string) string {
	if p.IBAN == "" || p.CodeGap() != "" || currency != "EUR" || cents < 1 || cents > maxCodeCents {
		return ""
	}
	amount, err := money.PlainAmount(cents, currency, ".")
	code := fmt.Sprintf("BCD\n002\n1\nSCT\n%s\n%s\n%s\nEUR%s\n\n\n%s", p.BIC, p.AccountHolder, p.IBAN, amount, reference)
	if err != nil || len(code) > maxCodeBytes {
		return ""
	}
	return code
}

func (p Payments) tidy() Payments {
	p.IBAN = tax.CompactCode(p.IBAN)
	p.BIC = tax.CompactCode(p.BIC)
	return p
}

func (p Payments) check() (invalid check.Invalid) {
	if p.BIC != "" && !bicPattern.MatchString(p.BIC) {
		invalid.Add("bic", "must be a BIC of 8 or 11 characters")
	}
	if p.IBAN == "" {
		invalid.OptionalLine("account_holder", p.AccountHolder, check.MaxHolderLength)
		return invalid
	}
	invalid.Line("account_holder", p.AccountHolder, check.MaxHolderLength)
	if !isIBAN(p.IBAN) {
		invalid.Add("iban", "must be an IBAN whose check digits are right")
	}
	return invalid
}

// bicPattern is the form that SEPA's and FatturaPA's schemas both take: bank, country, place, and perhaps a branch.
var bicPattern = regexp.MustCompile(`^[A-Z]{6}[A-Z2-9][A-NP-Z0-9]([A-Z0-9]{3})?$`)

var ibanPattern = regexp.MustCompile(`^[A-Z]{2}\d{2}[A-Z0-9]{11,30}$`)

func isIBAN(iban string) bool {
	if !ibanPattern.MatchString(iban) {
		return false
	}
	var digits []byte
	for _, character := range iban[4:] + iban[:4] {
		value, _ := strconv.ParseInt(string(character), 36, 0) // A is 10, and Z is 35.
		digits = strconv.AppendInt(digits, value, 10)
	}
	number, _ := new(big.Int).SetString(string(digits), 10)
	return number.Mod(number, big.NewInt(97)).Int64() == 1
}
