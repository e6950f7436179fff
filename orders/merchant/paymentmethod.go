package merchant

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"semel/orders/check"
)

// PaymentMethod is how a buyer means to pay. None costs extra: the law forbids it.
type PaymentMethod string

// The methods. An order with none is paid outside Semel.
const (
	BankTransfer PaymentMethod = "bank_transfer"
	OnDelivery   PaymentMethod = "on_delivery" // or on pickup
	Card         PaymentMethod = "card"
)

// Payments say which methods the shop takes.
type Payments struct {
	IBAN          string // bank transfer is offered if there is one
	BIC           string
	AccountHolder string
	OnDelivery    bool
}

// PaymentMethods returns those that the shop takes, the default first.
func (s Settings) PaymentMethods() (methods []PaymentMethod) {
	if s.Cards && TakesCards(s.Currency) {
		methods = append(methods, Card)
	}
	if s.Payments.IBAN != "" {
		methods = append(methods, BankTransfer)
	}
	if s.Payments.OnDelivery {
		methods = append(methods, OnDelivery)
	}
	return methods
}

// CheckOffers refuses a method that the shop does not take.
func (s Settings) CheckOffers(method PaymentMethod) error {
	if method != "" && !slices.Contains(s.PaymentMethods(), method) {
		return &check.Refusal{Code: check.PaymentMethodUnavailable, Detail: fmt.Sprintf("The shop does not take the payment method %q.", method)}
	}
	return nil
}

// TakesCards reports whether Stripe counts a currency's amounts as Semel does. It differs for some, such as ISK.
func TakesCards(currency string) bool {
	return slices.Contains(strings.Fields("EUR CHF CZK DKK GBP HUF NOK PLN RON SEK USD CAD AUD NZD JPY"), currency)
}

// Holds are the hours for which an unpaid order keeps its stock, by its method. 0 is for good.
type Holds struct{ BankTransfer, Card, OnDelivery int64 }

// Until returns the zero time for a hold that never ends.
func (h Holds) Until(method PaymentMethod, from time.Time) time.Time {
	hours := map[PaymentMethod]int64{BankTransfer: h.BankTransfer, Card: h.Card, OnDelivery: h.OnDelivery}[method]
	if hours == 0 {
		return time.Time{}
	}
	return from.Add(time.Duration(hours) * time.Hour)
}

func (h Holds) check() (invalid check.Invalid) {
	invalid.Between("bank_transfer", h.BankTransfer, 0, check.MaxHoldHours)
	invalid.Between("card", h.Card, 0, check.MaxHoldHours)
	invalid.Between("on_delivery", h.OnDelivery, 0, check.MaxHoldHours)
	return invalid
}

// CheckUnpaid refuses a further order of a visitor who holds too many goods without having paid for any.
func (s Settings) CheckUnpaid(unpaidOrders int64) error {
	if s.MaxUnpaid > 0 && unpaidOrders >= s.MaxUnpaid {
		return &check.Refusal{Code: check.TooManyUnpaid, Detail: fmt.Sprintf("A visitor may have at most %d unpaid orders.", s.MaxUnpaid)}
	}
	return nil
}
