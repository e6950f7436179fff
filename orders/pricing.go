package orders

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"time"
)

// Line is a quantity of one variant, with the name, price and VAT that it had then.
type Line struct {
	SKU       string
	Name      string
	Quantity  int64
	UnitPrice int64
	VATRate   Rate
}

// Total includes VAT if the bill's prices do.
func (l Line) Total() int64 { return l.UnitPrice * l.Quantity }

// Bill is what a purchase costs. All amounts are in minor units.
type Bill struct {
	Currency         string
	PricesIncludeVAT bool
	Lines            []Line
	Carriage         Carriage
	Shipping         int64
	Coupon           string
	Discount         int64
	VAT              []VAT  // highest rate first
	NoVATNote        string // why no VAT is charged, if none is
	TaxedAbroad      bool   // it charges another country's VAT
	Total            int64  // what the buyer pays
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
	Shipping *ShippingMethod // nil is no charge
	Coupon   *Coupon
	At       time.Time
}

// Price makes a bill. It serves cart, review and order alike, so that they
// cannot disagree. VAT is rounded once per rate, never per line.
func Price(settings Settings, p Purchase) (bill Bill, err error) {
	bill = Bill{Currency: settings.Currency, PricesIncludeVAT: settings.PricesIncludeVAT, NoVATNote: settings.NoVATNote, Lines: slices.Clone(p.Lines)}
	goods, taxedIn := bill.Goods(), p.Country
	if goods > MaxTotal {
		return Bill{}, &Refusal{Code: TotalTooLarge, Detail: fmt.Sprintf("The lines of one order may add up to at most %d minor units.", int64(MaxTotal))}
	}
	if p.Coupon != nil {
		if bill.Discount, err = p.Coupon.discount(goods, p.At); err != nil {
			return Bill{}, err
		}
		bill.Coupon = p.Coupon.Code
	}
	if method := p.Shipping; method != nil {
		if err := method.checkTakes(p.Country, p.Grams); err != nil {
			return Bill{}, err
		}
		bill.Carriage, bill.Shipping = Carriage{method.Code, method.Name, method.Pickup}, method.Charge(p.Grams, goods-bill.Discount)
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
	byRate := map[Rate]int64{}
	for _, line := range b.Lines {
		byRate[line.VATRate] += line.Total()
	}
	rates := slices.SortedFunc(maps.Keys(byRate), func(a, b Rate) int { return cmp.Compare(b, a) })
	goods := make([]int64, len(rates))
	for i, rate := range rates {
		goods[i] = byRate[rate]
	}
	split := Rate.ofNet
	if b.PricesIncludeVAT {
		split = Rate.ofGross
	}
	shipping, discount := spread(b.Shipping, goods), spread(b.Discount, goods)
	for i, rate := range rates {
		vat := split(rate, goods[i]+shipping[i]-discount[i])
		vat.Shipping, vat.Discount = shipping[i], discount[i]
		b.VAT, b.Total = append(b.VAT, vat), b.Total+vat.Net+vat.Tax
	}
}

// spread shares an amount out in proportion, to the exact minor unit: what is
// left over goes to the largest remainders. If nothing has weight, the first gets all.
func spread(amount int64, weights []int64) []int64 {
	shares := make([]int64, len(weights))
	if amount == 0 || len(weights) == 0 {
		return shares
	}
	var whole int64
	for _, weight := range weights {
		whole += weight
	}
	if whole == 0 {
		shares[0] = amount
		return shares
	}
	left, rests := amount, make([]int64, len(weights))
	for i, weight := range weights {
		var share, rest big.Int // The product of two amounts can overflow.
		share.QuoRem(share.Mul(big.NewInt(amount), big.NewInt(weight)), big.NewInt(whole), &rest)
		shares[i], rests[i], left = share.Int64(), rest.Int64(), left-share.Int64()
	}
	for range left {
		largest := slices.Index(rests, slices.Max(rests))
		shares[largest], rests[largest] = shares[largest]+1, -1
	}
	return shares
}

// Tariff is what the shop asks at one moment for the things that a draft or a cart names.
type Tariff struct {
	Settings Settings
	Offers   map[string]Offer // those on sale
	Methods  []ShippingMethod
	Coupon   *Coupon // nil if there is none of that code
	At       time.Time
}

// purchase leaves out the items that are not on sale.
func (t Tariff) purchase(items []Item, country string) Purchase {
	p := Purchase{Country: country, At: t.At}
	for _, item := range items {
		if offer, onSale := t.Offers[item.SKU]; onSale {
			p.Lines, p.Grams = append(p.Lines, offer.Line(item.Quantity, t.At)), p.Grams+offer.Weight*item.Quantity
		}
	}
	return p
}

func (t Tariff) method(code string) *ShippingMethod {
	if i := slices.IndexFunc(t.Methods, func(m ShippingMethod) bool { return m.Code == code }); i >= 0 {
		return &t.Methods[i]
	}
	return nil
}

// price makes the bill of a draft, or refuses a choice that the shop does not offer.
func (t Tariff) price(draft Draft) (Bill, error) {
	p := t.purchase(draft.Items, draft.ShippingAddress.Country)
	if p.Shipping = t.method(draft.ShippingMethod); p.Shipping == nil && draft.ShippingMethod != "" {
		return Bill{}, &Refusal{Code: UnknownShippingMethod, Detail: fmt.Sprintf("There is no shipping method %q.", draft.ShippingMethod)}
	}
	if draft.Coupon != "" {
		if p.Coupon = t.Coupon; p.Coupon == nil {
			return Bill{}, &Refusal{Code: UnknownCoupon, Detail: fmt.Sprintf("There is no coupon %q.", draft.Coupon)}
		}
	}
	if err := t.Settings.checkOffers(draft.PaymentMethod); err != nil {
		return Bill{}, err
	}
	return Price(t.Settings, p)
}
