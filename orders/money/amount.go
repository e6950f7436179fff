// Package money reads amounts as people write them, and shares them out to the exact minor unit.
package money

import (
	"errors"
	"regexp"
	"strings"
	"unicode"

	"github.com/bojanz/currency"
)

// The reasons why text is not read as an amount.
var (
	ErrNotAnAmount     = errors.New("not an amount")
	ErrAmbiguousAmount = errors.New("its mark may be that of decimals or of thousands")
)

// spellings are the two ways to write an amount, by their decimal mark. Each captures the whole part and the decimals.
var spellings = map[string]*regexp.Regexp{
	".": regexp.MustCompile(`^(\d{0,15}|[1-9]\d{0,2}(?:,\d{3}){1,4})(?:\.(\d{1,20}))?$`),
	",": regexp.MustCompile(`^(\d{0,15}|[1-9]\d{0,2}(?:\.\d{3}){1,4})(?:,(\d{1,20}))?$`),
}

// badGrouping is a space or an apostrophe that cannot be a mark for thousands, as in 12'50.
var badGrouping = regexp.MustCompile(`\d[\pZ'’]+(\d{1,2}(\D|$)|\d{4})`)

// TypedAmount is an amount as people and spreadsheets write it: "19.60", "€ 1.234,56", "(5.00)".
type TypedAmount struct {
	number   string
	sign     string
	currency string
}

// NewTypedAmount strips spaces, the sign and the currency from the number.
// Another currency's symbol is left in, so that the amount is refused.
func NewTypedAmount(text, currencyCode string) TypedAmount {
	symbol, _ := currency.GetSymbol(currencyCode, currency.NewLocale("en"))
	if badGrouping.MatchString(text) {
		return TypedAmount{}
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) || r == '\'' || r == '’':
			return -1
		case r == '−':
			return '-'
		}
		return unicode.ToUpper(r)
	}, text)
	text = strings.Replace(strings.Replace(text, currencyCode, "", 1), symbol, "", 1)
	for _, minus := range []struct{ before, after string }{{"-", ""}, {"", "-"}, {"(", ")"}} {
		number, hasBefore := strings.CutPrefix(text, minus.before)
		number, hasAfter := strings.CutSuffix(number, minus.after)
		if hasBefore && hasAfter {
			return TypedAmount{number: number, sign: "-", currency: currencyCode}
		}
	}
	return TypedAmount{number: strings.TrimPrefix(text, "+"), currency: currencyCode}
}

// DecimalMark returns the only decimal mark that fits the amount, or "" if both or neither do.
func (a TypedAmount) DecimalMark() string {
	switch point, comma := spellings["."].MatchString(a.number), spellings[","].MatchString(a.number); {
	case point == comma:
		return ""
	case point:
		return "."
	default:
		return ","
	}
}

// Decimal returns the amount as plain decimal text. usualMark may be empty;
// it settles only an amount such as "1.234", which can be read both ways.
func (a TypedAmount) Decimal(usualMark string) (string, error) {
	mark := a.DecimalMark()
	switch {
	case mark != "":
	case a.number == "" || !spellings["."].MatchString(a.number):
		return "", ErrNotAnAmount
	case !strings.ContainsAny(a.number, ".,"):
		mark = "."
	case usualMark == "":
		return "", ErrAmbiguousAmount
	default:
		mark = usualMark
	}
	parts := spellings[mark].FindStringSubmatch(a.number)
	whole := strings.NewReplacer(".", "", ",", "").Replace(parts[1])
	return a.sign + "0" + whole + "." + parts[2] + "0", nil
}

// MinorUnits converts the amount, rounding half up.
func (a TypedAmount) MinorUnits(usualMark string) (int64, error) {
	decimal, err := a.Decimal(usualMark)
	if err != nil {
		return 0, err
	}
	amount, err := currency.NewAmount(decimal, a.currency)
	if err != nil {
		return 0, err
	}
	return amount.Round().Int64()
}

// PlainAmount formats minor units for a form field: "1234,50".
func PlainAmount(minorUnits int64, currencyCode, mark string) (string, error) {
	amount, err := currency.NewAmountFromInt64(minorUnits, currencyCode)
	return strings.Replace(amount.Number(), ".", mark, 1), err
}
