package orders

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// Coupon takes an amount or a share off an order's goods.
type Coupon struct {
	Code    string
	Amount  int64
	Percent Rate
	Minimum int64 // of the goods
	Valid   Period
	MaxUses int64 // 0 is no limit
	Uses    int64 // by orders that are not cancelled
}

// CouponCode returns a code as it is stored: letter case does not count.
func CouponCode(typed string) string { return strings.ToUpper(strings.TrimSpace(typed)) }

// ParseShare reads a coupon's percentage, which unlike a VAT rate may be 100.
func ParseShare(text string) (Rate, bool) {
	if wholeShare.MatchString(text) {
		return hundredPercent, true
	}
	return ParseRate(text)
}

var (
	couponPattern = regexp.MustCompile(`^[A-Z0-9][A-Z0-9_-]*$`)
	wholeShare    = regexp.MustCompile(`^100(\.0+)?$`)
)

// Check lists the malformed fields.
func (c Coupon) Check() (invalid Invalid) {
	if invalid.line("code", c.Code, maxCodeLength) && !couponPattern.MatchString(c.Code) {
		invalid.Add("code", "must be made of letters, digits, hyphens and underscores")
	}
	if (c.Amount == 0) == (c.Percent == 0) {
		invalid.Add("amount", "or percent must be above zero, and not both")
	}
	invalid.between("amount", c.Amount, 0, MaxTotal)
	invalid.between("minimum", c.Minimum, 0, MaxTotal)
	invalid.between("max_uses", c.MaxUses, 0, MaxStock)
	invalid.period(c.Valid)
	return invalid
}

func (v *Invalid) period(p Period) {
	if !p.Until.IsZero() && (!p.From.Before(p.Until) || p.Until.Year() < firstYear) {
		v.Add("ends_at", "must be after starts_at, and after 1970")
	}
	if p.From.Year() > lastYear {
		v.Add("starts_at", "must be before the year 9000")
	}
}

// UsedUp reports whether the coupon has reached its limit.
func (c Coupon) UsedUp() bool { return c.MaxUses > 0 && c.Uses >= c.MaxUses }

func (c Coupon) discount(goods int64, now time.Time) (int64, error) {
	switch {
	case !c.Valid.Includes(now):
		return 0, &Refusal{Code: CouponNotValid, Detail: fmt.Sprintf("The coupon %s is not valid at this time.", c.Code)}
	case c.UsedUp():
		return 0, &Refusal{Code: CouponUsedUp, Detail: fmt.Sprintf("The coupon %s has been used %d times, which is its limit.", c.Code, c.Uses)}
	case goods < c.Minimum:
		return 0, &Refusal{Code: CouponMinimum, Detail: fmt.Sprintf("The coupon %s needs goods of %d minor units.", c.Code, c.Minimum)}
	default:
		return min(c.Amount+divideHalfUp(goods*int64(c.Percent), int64(hundredPercent)), goods), nil
	}
}
