package wire

import (
	"time"

	"semel/orders/calendar"
	"semel/orders/catalogue"
	"semel/orders/check"
)

// CouponInput creates or replaces a coupon.
type CouponInput struct {
	Amount   int64     `json:"amount,omitempty" example:"500" doc:"Give this or percent."`
	Percent  string    `json:"percent,omitempty" doc:"A decimal string up to 100."`
	Minimum  int64     `json:"minimum,omitempty" doc:"Of the order's goods."`
	StartsAt time.Time `json:"starts_at,omitzero"`
	EndsAt   time.Time `json:"ends_at,omitzero" doc:"The first moment at which it no longer applies."`
	MaxUses  int64     `json:"max_uses,omitempty" minimum:"1"`

	OncePerBuyer bool     `json:"once_per_buyer,omitempty" doc:"A buyer is known by their email, and by their record if they have signed in."`
	Products     []string `json:"products,omitempty" maxItems:"200" doc:"Slugs. With these or categories, the coupon covers only those goods."`
	Categories   []string `json:"categories,omitempty" maxItems:"200" doc:"Slugs, as in the categories' addresses."`
}

// Coupon takes an amount or a share off an order's goods.
type Coupon struct {
	Code string `json:"code" example:"WELCOME"`
	CouponInput
	Uses int64 `json:"uses" doc:"Counts the orders that are not cancelled."`
}

// NewCoupon converts a coupon.
func NewCoupon(c catalogue.Coupon) Coupon {
	in := CouponInput{
		Amount: c.Amount, Minimum: c.Minimum, StartsAt: c.Valid.From, EndsAt: c.Valid.Until, MaxUses: c.MaxUses,
		OncePerBuyer: c.OncePerBuyer, Products: c.Products, Categories: c.Categories,
	}
	if c.Percent > 0 {
		in.Percent = c.Percent.String()
	}
	return Coupon{c.Code, in, c.Uses}
}

const notAShare = `must be a percentage up to 100 with up to two decimals, such as "10"`

// Coupon checks the input and converts it.
func (in CouponInput) Coupon(code string) (catalogue.Coupon, error) {
	percent, isShare := catalogue.ParseShare(in.Percent)
	coupon := catalogue.Coupon{
		Code: catalogue.CouponCode(code), Amount: in.Amount, Percent: percent, Minimum: in.Minimum,
		Valid: calendar.Period{From: in.StartsAt, Until: in.EndsAt}.Tidy(), MaxUses: in.MaxUses,
		OncePerBuyer: in.OncePerBuyer, Products: in.Products, Categories: in.Categories,
	}
	var invalid check.Invalid
	if in.Percent != "" && !isShare {
		invalid.Add("percent", notAShare)
		return coupon, invalid
	}
	return coupon, coupon.Check().Err()
}
