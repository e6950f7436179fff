// Package merchant holds how the shop does business: its settings, the payments that it takes, and who invoices.
package merchant

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/bojanz/currency"

	"semel/orders/calendar"
	"semel/orders/catalogue"
	"semel/orders/check"
	"semel/orders/party"
	"semel/orders/site"
	"semel/orders/tax"
)

// Settings are the facts about the shop that prices and pages depend on.
type Settings struct {
	Name     string
	Tagline  string
	Language string // of the owner's texts; empty is that of the country
	Accent   string // a colour such as "#1f5546"
	Currency string // ISO 4217
	Country  string // ISO 3166-1 alpha-2
	TimeZone string // IANA
	LowStock int64  // the stock from which a variant is listed as low

	PricesIncludeVAT bool
	NoVATNote        string // if set, no VAT is charged, and this says why
	DestinationRates tax.RatesAbroad
	VATReviewed      bool // somebody has saved these three
	OnlyRelays       bool // it has no storefront, and takes its orders from channels and programs
	KeepsPrices      bool // a buyer who pays no VAT pays the price that includes it
	ChecksVATIDs     bool // with VIES

	Seller       party.Seller
	Payments     Payments
	Cards        bool // Stripe is set up, and offered
	Wallets      []Wallet
	Holds        Holds
	MaxUnpaid    int64 // the unpaid orders that one visitor may have; 0 is no limit
	Reminds      bool  // the reminders of overdue orders go by themselves
	Invoicing    Invoicing
	FirstInvoice FirstInvoice
	Phone        PhoneRule
	Courier      Courier

	LogoID     string
	RestoredAt time.Time // zero unless a restore waits for the owner
	Address    string    // by which buyers reach the shop: the links in mail start with it
}

// PhoneRule says whether the checkout asks for a phone number.
type PhoneRule string

// The rules.
const (
	PhoneOff      PhoneRule = "off"
	PhoneOptional PhoneRule = "optional"
	PhoneRequired PhoneRule = "required"
)

// PhoneRules returns them all.
func PhoneRules() []PhoneRule { return []PhoneRule{PhoneOff, PhoneOptional, PhoneRequired} }

// DefaultName is what a shop is called until its owner has named it.
const DefaultName = "Semel"

// DefaultSettings are those of an empty folder.
func DefaultSettings() Settings {
	return Settings{
		Name: DefaultName, Accent: "#1f5546", Currency: "EUR", Country: "IT", TimeZone: "Europe/Rome", LowStock: 5, PricesIncludeVAT: true,
		Holds: Holds{BankTransfer: 7 * 24, Card: 24}, MaxUnpaid: 5, Phone: PhoneOptional, Courier: DefaultCourier(),
	}
}

// Zone returns the time zone in which the shop's days begin.
func (s Settings) Zone() (*time.Location, error) { return calendar.Zone(s.TimeZone) }

// DayOf returns the day of a moment in the shop's calendar, as "2026-03-31".
func (s Settings) DayOf(at time.Time) string {
	zone, _ := s.Zone() // It was checked when it was saved.
	return at.In(cmp.Or(zone, time.UTC)).Format(time.DateOnly)
}

// YearOf returns the year of a moment in the shop's calendar.
func (s Settings) YearOf(at time.Time) (int, error) {
	zone, err := s.Zone()
	if err != nil {
		return 0, err
	}
	return at.In(zone).Year(), nil
}

// LanguageOf returns an order's language, or the shop's own if it has none.
func (s Settings) LanguageOf(language string) string {
	switch {
	case language != "":
		return language
	case s.Language != "":
		return s.Language
	case s.Country == tax.Italy:
		return "it"
	default:
		return "en"
	}
}

// OwnLanguage returns the language in which the owner writes.
func (s Settings) OwnLanguage() string { return s.LanguageOf("") }

// OtherLanguage returns the language into which the owner translates.
func (s Settings) OtherLanguage() string { return site.OtherLanguage(s.OwnLanguage()) }

// SettingsEdit changes the settings that it names.
type SettingsEdit struct {
	Name, Tagline, Language, Accent, Currency, Country, TimeZone check.Optional[string]

	LowStock         check.Optional[int64]
	PricesIncludeVAT check.Optional[bool]
	NoVATNote        check.Optional[string]
	DestinationRates check.Optional[tax.RatesAbroad]
	KeepsPrices      check.Optional[bool]
	OnlyRelays       check.Optional[bool]
	ChecksVATIDs     check.Optional[bool]
	FirstInvoice     check.Optional[int64] // where this year's series starts
	Seller           check.Optional[party.Seller]
	Payments         check.Optional[Payments]
	Holds            check.Optional[Holds]
	MaxUnpaid        check.Optional[int64]
	Reminds          check.Optional[bool]
	Wallets          check.Optional[[]Wallet]
	Invoicing        check.Optional[Invoicing]
	Phone            check.Optional[PhoneRule]
	Courier          check.Optional[Courier]
}

// Apply returns the settings as the edit leaves them.
func (e SettingsEdit) Apply(s Settings) Settings {
	s.Name = e.Name.Or(s.Name)
	s.Tagline = e.Tagline.Or(s.Tagline)
	s.Language = e.Language.Or(s.Language)
	s.Accent = e.Accent.Or(s.Accent)
	s.Currency = e.Currency.Or(s.Currency)
	s.Country = e.Country.Or(s.Country)
	s.TimeZone = e.TimeZone.Or(s.TimeZone)
	s.PricesIncludeVAT = e.PricesIncludeVAT.Or(s.PricesIncludeVAT)
	s.NoVATNote = e.NoVATNote.Or(s.NoVATNote)
	s.DestinationRates = e.DestinationRates.Or(s.DestinationRates)
	s.OnlyRelays = e.OnlyRelays.Or(s.OnlyRelays)
	s.KeepsPrices = e.KeepsPrices.Or(s.KeepsPrices)
	s.ChecksVATIDs = e.ChecksVATIDs.Or(s.ChecksVATIDs)
	s.LowStock = e.LowStock.Or(s.LowStock)
	s.Holds = e.Holds.Or(s.Holds)
	s.MaxUnpaid = e.MaxUnpaid.Or(s.MaxUnpaid)
	s.Wallets = e.Wallets.Or(s.Wallets)
	s.Reminds = e.Reminds.Or(s.Reminds)
	s.Invoicing = e.Invoicing.Or(s.Invoicing)
	s.Phone = e.Phone.Or(s.Phone)
	s.Courier = e.Courier.Or(s.Courier)
	s.VATReviewed = s.VATReviewed || e.PricesIncludeVAT.Set
	s.Seller = e.Seller.Or(s.Seller).Tidy()
	s.Payments = e.Payments.Or(s.Payments).tidy()
	return s
}

// ColourPattern matches an accent colour.
var ColourPattern = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)

// Check lists the malformed fields.
func (e SettingsEdit) Check() (invalid check.Invalid) {
	s := e.Apply(DefaultSettings())
	invalid.Line("name", s.Name, check.MaxNameLength)
	invalid.OptionalLine("tagline", s.Tagline, check.MaxNameLength)
	invalid.OptionalLine("no_vat_note", s.NoVATNote, check.MaxNameLength)
	invalid.Between("low_stock", s.LowStock, 0, check.MaxStock)
	invalid.Between("max_unpaid_orders", s.MaxUnpaid, 0, check.MaxQuantity)
	invalid.Country("country", s.Country)
	if !slices.Contains(site.Languages(), s.OwnLanguage()) {
		invalid.Add("language", "must be en or it")
	}
	if !slices.Contains(PhoneRules(), s.Phone) {
		invalid.Add("checkout_phone", "must be off, optional or required")
	}
	if !ColourPattern.MatchString(s.Accent) {
		invalid.Add("accent", `must be a colour such as "#1f5546"`)
	}
	if s.Currency == "" || !currency.IsValid(s.Currency) {
		invalid.Add("currency", "must be an ISO 4217 code, such as EUR")
	}
	if _, err := s.Zone(); err != nil || s.TimeZone == "" || s.TimeZone == "Local" {
		invalid.Add("time_zone", "must be an IANA time zone, such as Europe/Rome")
	}
	for _, country := range slices.Sorted(maps.Keys(s.DestinationRates)) {
		invalid.Country("destination_rates."+country, country)
	}
	if e.Seller.Set {
		invalid.Within("seller", s.Seller.Check())
	}
	invalid.Within("payments", s.Payments.check())
	invalid.Within("hold_hours", s.Holds.check())
	invalid.Within("invoicing", s.Invoicing.check())
	invalid.Between("invoicing.first_number", e.FirstInvoice.Or(1), 1, check.MaxFirstInvoice)
	return append(invalid, s.Courier.check()...)
}

// CheckCurrencyChange refuses to mix two currencies in one shop's books, or to move every price's decimal mark.
func CheckCurrencyChange(from, to string, hasOrders, hasPrices bool) error {
	before, _ := currency.GetDigits(from)
	after, _ := currency.GetDigits(to)
	if from != to && (hasOrders || (hasPrices && before != after)) {
		return &check.Refusal{Code: check.CurrencyInUse, Detail: fmt.Sprintf("The shop has orders or prices in %s.", from)}
	}
	return nil
}

// Readiness says which steps towards opening have been taken.
type Readiness struct {
	Seller, VAT, Shipping, Payment, Product, Mail, ERP, Channel bool

	OnlyRelays bool // so that the storefront's steps are not needed
}

// TakesOrders reports whether the checkout is open. API orders never wait for it.
func (r Readiness) TakesOrders() bool { return !r.OnlyRelays && r.Seller && r.Shipping && r.Payment }

// Readiness returns the steps that the settings and the shipping methods tell of.
func (s Settings) Readiness(methods []catalogue.ShippingMethod) Readiness {
	return Readiness{
		Seller: s.Seller.Name != "", VAT: s.VATReviewed, Shipping: len(methods) > 0, Payment: len(s.PaymentMethods()) > 0,
		OnlyRelays: s.OnlyRelays,
	}
}
