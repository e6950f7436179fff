// Package locale speaks the shop's languages: messages, amounts, dates and countries.
package locale

import (
	"embed"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/BurntSushi/toml"
	"github.com/bojanz/currency"
	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
	"golang.org/x/text/message"

	"semel/orders/calendar"
	"semel/orders/merchant"
	"semel/orders/tax"
)

//go:embed *.toml
var catalogues embed.FS

// Locale is one language.
type Locale struct {
	Code string

	tag           language.Tag
	messages      func() *i18n.Localizer // the storefront's
	adminMessages func() *i18n.Localizer
	amounts       *currency.Formatter
	regions       display.Namer
}

// The first language is for visitors who speak none of them.
var (
	tags    = []language.Tag{language.English, language.Italian}
	matcher = language.NewMatcher(tags)
	locales = load()
)

func fileNames(code string) []string { return []string{code + ".toml", "admin." + code + ".toml"} }

func load() []*Locale {
	loaded := make([]*Locale, len(tags))
	for i, tag := range tags {
		code := tag.String()
		loaded[i] = &Locale{
			Code: code, tag: tag, messages: lazyMessages(tag, fileNames(code)[0]), adminMessages: lazyMessages(tag, fileNames(code)[1]),
			amounts: currency.NewFormatter(currency.NewLocale(code)), regions: display.Regions(tag),
		}
	}
	return loaded
}

// lazyMessages parses a file of messages on first use, so that starting stays quick.
func lazyMessages(tag language.Tag, file string) func() *i18n.Localizer {
	return sync.OnceValue(func() *i18n.Localizer {
		bundle := i18n.NewBundle(tag)
		bundle.RegisterUnmarshalFunc("toml", toml.Unmarshal)
		if _, err := bundle.LoadMessageFileFS(catalogues, file); err != nil {
			panic(err) // The files are part of the program.
		}
		return i18n.NewLocalizer(bundle, tag.String())
	})
}

// All returns every language.
func All() []*Locale { return locales }

// ByCode finds a language by its code, such as "it".
func ByCode(code string) (*Locale, bool) {
	i := slices.IndexFunc(locales, func(l *Locale) bool { return l.Code == code })
	if i < 0 {
		return nil, false
	}
	return locales[i], true
}

// Negotiate picks a language for an Accept-Language header. Without one, it
// picks that of the shop's country.
func Negotiate(acceptLanguage, shopCountry string) *Locale {
	if acceptLanguage == "" {
		spoken, _ := language.Make("und-" + shopCountry).Base()
		acceptLanguage = spoken.String()
	}
	_, i := language.MatchStrings(matcher, acceptLanguage)
	return locales[i]
}

// Args fill a message's placeholders.
type Args map[string]string

// T returns a message, or its id if there is none. A test checks that none is missing.
func (l *Locale) T(id string) string { return l.With(id, nil) }

// Has reports whether there is a message with an id.
func (l *Locale) Has(id string) bool { return l.Count(id, 2) != id || l.T(id) != id }

// With returns a message with its placeholders filled.
func (l *Locale) With(id string, args Args) string {
	return l.localize(&i18n.LocalizeConfig{MessageID: id, TemplateData: args})
}

// Count returns the form of a message that suits a number, which is its {{.PluralCount}}.
func (l *Locale) Count(id string, count int64) string {
	return l.localize(&i18n.LocalizeConfig{MessageID: id, PluralCount: count})
}

func (l *Locale) localize(config *i18n.LocalizeConfig) string {
	messages := l.messages
	if strings.HasPrefix(config.MessageID, "admin.") {
		messages = l.adminMessages
	}
	text, err := messages().Localize(config)
	if err != nil {
		return config.MessageID
	}
	return text
}

// Money spells an amount in minor units: "€4.90", "4,90 €".
func (l *Locale) Money(minorUnits int64, currencyCode string) (string, error) {
	amount, err := currency.NewAmountFromInt64(minorUnits, currencyCode)
	return l.amounts.Format(amount), err
}

// Number spells a count: "12,345", "12.345".
func (l *Locale) Number(count int64) string { return message.NewPrinter(l.tag).Sprint(count) }

// Name is what the language calls itself.
func (l *Locale) Name() string { return l.T("frame.language") }

// DecimalMark is a comma or a point.
func (l *Locale) DecimalMark() string { return l.T("format.decimal_mark") }

// Percent spells a VAT rate: "5.5%", "5,5%".
func (l *Locale) Percent(rate tax.Rate) string {
	return strings.Replace(rate.String(), ".", l.DecimalMark(), 1) + "%"
}

// Time spells a moment as the clocks of a time zone show it.
func (l *Locale) Time(at time.Time, timeZone string) (string, error) {
	zone, err := calendar.Zone(timeZone)
	if err != nil {
		return "", err
	}
	return at.In(zone).Format(l.T("format.time")), nil
}

// Country names a country by its code.
func (l *Locale) Country(code string) string {
	region, err := language.ParseRegion(code)
	if err != nil {
		return code
	}
	return l.regions.Name(region)
}

// SortCountries orders country codes by their names, each once.
func (l *Locale) SortCountries(codes []string) []string {
	alphabet, names := collate.New(l.tag), map[string]string{}
	for _, code := range codes {
		names[code] = l.Country(code)
	}
	return slices.SortedFunc(maps.Keys(names), func(a, b string) int { return alphabet.CompareString(names[a], names[b]) })
}

// Countries names some countries in one line. All members of the European Union, or all but one, are named together.
func (l *Locale) Countries(codes []string) string {
	var names []string
	union := tax.EUCountries()
	if missing := slices.DeleteFunc(slices.Clone(union), func(code string) bool { return slices.Contains(codes, code) }); len(missing) <= 1 {
		names = []string{l.T("frame.union")}
		codes = slices.DeleteFunc(slices.Clone(codes), func(code string) bool { return slices.Contains(union, code) })
		if len(missing) == 1 {
			names[0] = l.With("frame.union_but", Args{"Country": l.Country(missing[0])})
		}
	}
	for _, code := range l.SortCountries(codes) {
		names = append(names, l.Country(code))
	}
	return strings.Join(names, ", ")
}

// OrderName is what an order is called, also as a transfer's reference.
func (l *Locale) OrderName(number int64) string {
	return l.With("order.title", Args{"Number": strconv.FormatInt(number, 10)})
}

// Of returns the language in which an order's buyer is written to.
func Of(language string, settings merchant.Settings) *Locale {
	return Negotiate(settings.LanguageOf(language), "")
}

// ZeroVAT words one of FatturaPA's reasons for a rate of 0.
func (l *Locale) ZeroVAT(reason string) string {
	return l.T("zero_vat." + strings.ToLower(strings.ReplaceAll(reason, ".", "_")))
}

// Day spells a date that the shop has stored, such as "2026-03-31".
func (l *Locale) Day(date string) string {
	day, _ := time.Parse(time.DateOnly, date) // Semel formatted this date itself.
	return day.Format(l.T("format.day"))
}
