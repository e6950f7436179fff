package orders

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
)

// PaymentMethod is how a buyer means to pay. None costs extra: the law forbids it.
type PaymentMethod string

// The methods. An order with none is paid outside Semel.
const (
	BankTransfer PaymentMethod = "bank_transfer"
	OnDelivery   PaymentMethod = "on_delivery" // or on pickup
)

// Payments say which methods the shop takes.
type Payments struct {
	IBAN          string // bank transfer is offered if there is one
	AccountHolder string
	OnDelivery    bool
}

// Offered returns the methods, the default first.
func (p Payments) Offered() (methods []PaymentMethod) {
	if p.IBAN != "" {
		methods = append(methods, BankTransfer)
	}
	if p.OnDelivery {
		methods = append(methods, OnDelivery)
	}
	return methods
}

func (p Payments) checkOffers(method PaymentMethod) error {
	if method != "" && !slices.Contains(p.Offered(), method) {
		return &Refusal{Code: PaymentMethodUnavailable, Detail: fmt.Sprintf("The shop does not take the payment method %q.", method)}
	}
	return nil
}

func (p Payments) tidy() Payments {
	p.IBAN = compact(p.IBAN)
	return p
}

func (p Payments) check() (invalid Invalid) {
	if p.IBAN == "" {
		invalid.optionalLine("account_holder", p.AccountHolder, maxHolderLength)
		return invalid
	}
	invalid.line("account_holder", p.AccountHolder, maxHolderLength)
	if !isIBAN(p.IBAN) {
		invalid.Add("iban", "must be an IBAN whose check digits are right")
	}
	return invalid
}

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
