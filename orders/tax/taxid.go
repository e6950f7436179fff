package tax

import (
	"regexp"
	"strings"
	"unicode"

	"semel/orders/check"
)

// CompactCode puts a code in upper case, without spaces, dots and dashes.
func CompactCode(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '.' || r == '-' {
			return -1
		}
		return unicode.ToUpper(r)
	}, code)
}

var (
	vatIDPattern = regexp.MustCompile(`^[A-Z]{2}[A-Z0-9+*]{2,13}$`)
	vatIDPrefix  = regexp.MustCompile(`^[A-Z]{2}`)
	elevenDigits = regexp.MustCompile(`^\d{11}$`)
	// Where two people would share a code, letters stand in for its digits.
	personalCode = regexp.MustCompile(`^[A-Z]{6}[0-9L-NP-V]{2}[ABCDEHLMPRST][0-9L-NP-V]{2}[A-Z][0-9L-NP-V]{3}[A-Z]$`)
)

// TidyVATID compacts a VAT number, and adds the country's prefix if it has none. Greece's prefix is EL.
func TidyVATID(id, country string) string {
	id = CompactCode(id)
	if id == "" || vatIDPrefix.MatchString(id) {
		return id
	}
	return strings.Replace(country, "GR", "EL", 1) + id
}

// CheckIDs verifies the check digits of Italian ids, and only the form of others.
func CheckIDs(v *check.Invalid, vatID, taxCode, country string) {
	if vatID != "" && !isVATID(vatID) {
		v.Add("vat_id", "must be a VAT number; an Italian one has 11 digits, the last of which checks the others")
	}
	if !v.OptionalLine("tax_code", taxCode, check.MaxTaxCodeLength) || taxCode == "" || country != Italy {
		return
	}
	if !IsPartitaIVA(taxCode) && !isPersonalCode(taxCode) {
		v.Add("tax_code", "must be a codice fiscale of 16 characters or 11 digits, the last of which checks the others")
	}
}

func isVATID(id string) bool {
	number, isItalian := strings.CutPrefix(id, Italy)
	return vatIDPattern.MatchString(id) && (!isItalian || IsPartitaIVA(number))
}

// IsPartitaIVA reports whether a number is an Italian VAT number: 11 digits that pass Luhn's check.
func IsPartitaIVA(number string) bool {
	if !elevenDigits.MatchString(number) || strings.HasPrefix(number, "0000000") {
		return false
	}
	var sum int
	for i, character := range number {
		value := int(character-'0') * (1 + i%2)
		sum += value/10 + value%10
	}
	return sum%10 == 0
}

// oddPlaceValues are the values of A to Z in the odd places of a codice fiscale. The digits 0 to 9 count like A to J.
var oddPlaceValues = [26]int{1, 0, 5, 7, 9, 13, 15, 17, 19, 21, 2, 4, 18, 20, 11, 3, 6, 8, 12, 14, 16, 10, 22, 25, 24, 23}

func isPersonalCode(code string) bool {
	if !personalCode.MatchString(code) {
		return false
	}
	var sum int
	for i, character := range code[:15] {
		value := int(character - 'A')
		if unicode.IsDigit(character) {
			value = int(character - '0')
		}
		if i%2 == 0 {
			value = oddPlaceValues[value]
		}
		sum += value
	}
	return int(code[15]-'A') == sum%26
}
