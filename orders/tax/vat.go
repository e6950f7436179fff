// Package tax holds VAT rates and amounts, countries, and tax ids.
package tax

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"semel/orders/money"
)

// Rate is a VAT rate in hundredths of a percent: 2200 is 22%.
type Rate int64

// HundredPercent is the rate that stands for the whole amount.
const HundredPercent Rate = 100_00

var ratePattern = regexp.MustCompile(`^(\d{1,2})(?:\.(\d{1,2})0*)?$`)

// ParseRate reads a percentage below 100 with up to two decimals, such as "5.5".
func ParseRate(text string) (Rate, bool) {
	parts := ratePattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	hundredths, err := strconv.ParseInt(parts[1]+(parts[2] + "00")[:2], 10, 64)
	return Rate(hundredths), err == nil
}

// ParseTypedRate is [ParseRate] for what people write: "5,5 %".
func ParseTypedRate(text string) (Rate, bool) { return ParseRate(PlainPercent(text)) }

// PlainPercent turns a typed percentage, such as "5,5 %", into plain decimal text.
func PlainPercent(text string) string {
	return strings.TrimSpace(strings.NewReplacer("%", "", ",", ".").Replace(text))
}

// Gross adds VAT to a net price.
func (r Rate) Gross(net int64) int64 { return net + r.OfNet(net).Tax }

// Net takes VAT out of a gross price.
func (r Rate) Net(gross int64) int64 { return r.OfGross(gross).Net }

// String returns the shortest decimal spelling: "22", "5.5".
func (r Rate) String() string {
	return strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%d.%02d", r/100, r%100), "0"), ".")
}

// VAT is what one rate contributes to a bill.
type VAT struct {
	Rate Rate
	Net  int64
	Tax  int64

	// This rate's shares of the bill's shipping and discount. Net and Tax already include them.
	Shipping, Discount int64
}

// OfGross rounds the net and leaves the rest as tax, so that the buyer pays
// exactly the prices shown.
func (r Rate) OfGross(gross int64) VAT {
	net := money.DivideHalfUp(gross*int64(HundredPercent), int64(HundredPercent+r))
	return VAT{Rate: r, Net: net, Tax: gross - net}
}

// OfNet adds the tax to a net amount, rounding half up.
func (r Rate) OfNet(net int64) VAT {
	return VAT{Rate: r, Net: net, Tax: money.DivideHalfUp(net*int64(r), int64(HundredPercent))}
}
