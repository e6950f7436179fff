package orders

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/merchant"
	"semel/orders/money"
	"semel/orders/tax"
)

// Line is a quantity of one variant, with the name, price and VAT that it had then.
type Line struct {
	SKU       string
	Name      string
	Quantity  int64
	UnitPrice int64
	VATRate   tax.Rate

	// Only the line of an order has these.
	ID        string
	TookStock bool // its variant was tracked
	Shipped   int64
}

// Total includes VAT if the bill's prices do.
func (l Line) Total() int64 { return l.UnitPrice * l.Quantity }

// Bill is what a purchase costs. All amounts are in minor units.
type Bill struct {
	Currency         string
	PricesIncludeVAT bool
	Lines            []Line
	ShippingChoice   ShippingChoice
	Shipping         int64
	Coupon           string
	Discount         int64
	VAT              []tax.VAT // highest rate first
	NoVATNote        string    // why no VAT is charged, if none is
	TaxedAbroad      bool      // it charges another country's VAT
	Total            int64     // what the buyer pays
}

// Goods adds the lines up.
func (b Bill) Goods() (sum int64) {
	for _, line := range b.Lines {
		sum += line.Total()
	}
	return sum
}

// Tax adds the VAT of all rates up.
func (b Bill) Tax() (sum int64) {
	for _, vat := range b.VAT {
		sum += vat.Tax
	}
	return sum
}

// Purchase is all that a bill depends on, beside the settings.
type Purchase struct {
	Lines    []Line // at the shop's own VAT rates
	Grams    int64
	Country  string
	Shipping *catalogue.ShippingMethod // nil is no charge
	Coupon   *catalogue.Coupon
	At       time.Time
}

// Price makes a bill. It serves cart, review and order alike, so that they
// cannot disagree. VAT is rounded once per rate, never per line.
func Price(settings merchant.Settings, p Purchase) (bill Bill, err error) {
	bill = Bill{
		Currency:         settings.Currency,
		PricesIncludeVAT: settings.PricesIncludeVAT,
		NoVATNote:        settings.NoVATNote,
		Lines:            slices.Clone(p.Lines),
	}
	goods := bill.Goods()
	taxedIn := p.Country
	if goods > check.MaxTotal {
		detail := fmt.Sprintf("The lines of one order may add up to at most %d minor units.", int64(check.MaxTotal))
		return Bill{}, &check.Refusal{Code: check.TotalTooLarge, Detail: detail}
	}
	if p.Coupon != nil {
		if bill.Discount, err = p.Coupon.Discount(goods, p.At); err != nil {
			return Bill{}, err
		}
		bill.Coupon = p.Coupon.Code
	}
	if method := p.Shipping; method != nil {
		if err := method.CheckTakes(p.Country, p.Grams); err != nil {
			return Bill{}, err
		}
		bill.ShippingChoice = ShippingChoice{method.Code, method.Name, method.Pickup}
		bill.Shipping = method.Charge(p.Grams, goods-bill.Discount)
		if method.Pickup {
			taxedIn = settings.Country
		}
	}
	for i := range bill.Lines {
		_, isMapped := settings.DestinationRates[taxedIn][bill.Lines[i].VATRate]
		bill.Lines[i].VATRate = settings.RateFor(bill.Lines[i].VATRate, taxedIn)
		bill.TaxedAbroad = bill.TaxedAbroad || (isMapped && bill.Lines[i].VATRate > 0 && taxedIn != settings.Country)
	}
	bill.addVAT()
	return bill, nil
}

func (b *Bill) addVAT() {
	byRate := map[tax.Rate]int64{}
	for _, line := range b.Lines {
		byRate[line.VATRate] += line.Total()
	}
	rates := slices.SortedFunc(maps.Keys(byRate), func(a, b tax.Rate) int { return cmp.Compare(b, a) })
	goods := make([]int64, len(rates))
	for i, rate := range rates {
		goods[i] = byRate[rate]
	}
	split := tax.Rate.OfNet
	if b.PricesIncludeVAT {
		split = tax.Rate.OfGross
	}
	shipping, discount := money.Spread(b.Shipping, goods), money.Spread(b.Discount, goods)
	for i, rate := range rates {
		vat := split(rate, goods[i]+shipping[i]-discount[i])
		vat.Shipping = shipping[i]
		vat.Discount = discount[i]
		b.VAT = append(b.VAT, vat)
		b.Total += vat.Net + vat.Tax
	}
}

// PricingFacts are the shop's prices and terms, at one moment, for the things that a draft or a cart names.
type PricingFacts struct {
	Settings merchant.Settings
	Offers   map[string]catalogue.Offer // those on sale
	Methods  []catalogue.ShippingMethod
	Coupon   *catalogue.Coupon // nil if there is none of that code
	At       time.Time
}

// Purchase leaves out the items that are not on sale.
func (f PricingFacts) Purchase(items []Item, country string) Purchase {
	p := Purchase{Country: country, At: f.At}
	for _, item := range items {
		if offer, onSale := f.Offers[item.SKU]; onSale {
			p.Lines = append(p.Lines, LineOf(offer, item.Quantity, f.At))
			p.Grams += offer.Weight * item.Quantity
		}
	}
	return p
}

func (f PricingFacts) method(code string) *catalogue.ShippingMethod {
	if i := slices.IndexFunc(f.Methods, func(m catalogue.ShippingMethod) bool { return m.Code == code }); i >= 0 {
		return &f.Methods[i]
	}
	return nil
}

// PriceDraft makes the bill of a draft, or refuses a choice that the shop does not offer.
func (f PricingFacts) PriceDraft(draft Draft) (Bill, error) {
	p := f.Purchase(draft.Items, draft.ShippingAddress.Country)
	p.Shipping = f.method(draft.ShippingMethod)
	if p.Shipping == nil && draft.ShippingMethod != "" {
		detail := fmt.Sprintf("There is no shipping method %q.", draft.ShippingMethod)
		return Bill{}, &check.Refusal{Code: check.UnknownShippingMethod, Detail: detail}
	}
	if draft.Coupon != "" {
		p.Coupon = f.Coupon
		if p.Coupon == nil {
			return Bill{}, &check.Refusal{Code: check.UnknownCoupon, Detail: fmt.Sprintf("There is no coupon %q.", draft.Coupon)}
		}
	}
	if err := f.Settings.CheckOffers(draft.PaymentMethod); err != nil {
		return Bill{}, err
	}
	return Price(f.Settings, p)
}

// ShippingChoice is what an order keeps of its shipping method.
type ShippingChoice struct {
	Code   string // empty if it has none
	Name   string
	Pickup bool
}

// LineOf prices a quantity of the offer.
func LineOf(o catalogue.Offer, quantity int64, at time.Time) Line {
	return Line{SKU: o.SKU, Name: o.Name(), Quantity: quantity, UnitPrice: o.Charged(at), VATRate: o.VATRate}
}
