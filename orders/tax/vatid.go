package tax

import (
	"regexp"
	"slices"
	"strings"

	"semel/orders/check"
)

// idForm is how a country writes its VAT numbers behind their prefix.
type idForm struct {
	pattern *regexp.Regexp
	passes  func(number string) bool // nil if the check digits are not public
}

func form(pattern string, passes func(string) bool) idForm {
	return idForm{regexp.MustCompile(`^(` + pattern + `)$`), passes}
}

var idForms = map[string]idForm{
	"AT": form(`U\d{8}`, passesAustria),
	"BE": form(`[01]\d{9}`, passesBelgium),
	"BG": form(`\d{9,10}`, passesBulgaria),
	"CY": form(`\d{8}[A-Z]`, passesCyprus),
	"CZ": form(`\d{8,10}`, passesCzechia),
	"DE": form(`[1-9]\d{8}`, passesMod1110),
	"DK": form(`[1-9]\d{7}`, sumsTo(11, 2, 7, 6, 5, 4, 3, 2, 1)),
	"EE": form(`\d{9}`, sumsTo(10, 3, 7, 1, 3, 7, 1, 3, 7, 1)),
	"EL": form(`\d{9}`, endsInRest(256, 128, 64, 32, 16, 8, 4, 2)),
	"ES": form(`[A-Z\d]\d{7}[A-Z\d]`, passesSpain),
	"FI": form(`\d{8}`, sumsTo(11, 7, 9, 10, 5, 8, 4, 2, 1)),
	"FR": form(`[A-HJ-NP-Z\d]{2}\d{9}`, passesFrance),
	"HR": form(`\d{11}`, passesMod1110),
	"HU": form(`\d{8}`, sumsTo(10, 9, 7, 3, 1, 9, 7, 3, 1)),
	"IE": form(`\d{7}[A-W][A-IW]?|\d[A-Z+*]\d{5}[A-W]`, passesIreland),
	"IT": form(`\d{11}`, IsPartitaIVA),
	"LT": form(`\d{9}|\d{12}`, passesLithuania),
	"LU": form(`\d{8}`, func(n string) bool { return value(n[:6])%89 == value(n[6:]) }),
	"LV": form(`\d{11}`, passesLatvia),
	"MT": form(`[1-9]\d{7}`, sumsTo(37, 3, 4, 6, 7, 8, 9, 10, 1)),
	"NL": form(`\d{9}B\d\d`, passesNetherlands),
	"PL": form(`\d{10}`, sumsTo(11, 6, 5, 7, 2, 3, 4, 5, 6, 7, 10)),
	"PT": form(`[1-9]\d{8}`, func(n string) bool { return (11-weighted(n, 9, 8, 7, 6, 5, 4, 3, 2)%11)%11%10 == digit(n, 8) }),
	"RO": form(`[1-9]\d{1,9}`, passesRomania),
	"SE": form(`\d{10}01`, func(n string) bool { return passesLuhn(n[:10]) }),
	"SI": form(`[1-9]\d{7}`, func(n string) bool { return (11-weighted(n, 8, 7, 6, 5, 4, 3, 2)%11)%10 == digit(n, 7) }),
	"SK": form(`[1-9]\d{9}`, func(n string) bool { return value(n)%11 == 0 }),

	"CH":            form(`E\d{9}`, func(n string) bool { return sumsTo(11, 5, 4, 3, 2, 7, 6, 5, 4, 1)(n[1:]) }),
	"GB":            form(`\d{9}|\d{12}|(GD|HA)\d{3}`, passesBritain),
	NorthernIreland: form(`\d{9}|\d{12}|(GD|HA)\d{3}`, passesBritain),
	"NO":            form(`\d{9}`, sumsTo(11, 3, 2, 7, 6, 5, 4, 3, 2, 1)),
	SanMarino:       form(`\d{5}`, nil),
}

var (
	vatIDPattern = regexp.MustCompile(`^[A-Z]{2}[A-Z0-9+*]{2,13}$`)
	vatIDPrefix  = regexp.MustCompile(`^[A-Z]{2}`)
	// otherForm is all that is known of the remaining countries' numbers.
	otherForm = form(`[A-Z]*\d[A-Z\d]{3,}`, nil)
	// taxName follows a Swiss or a Norwegian number, and is no part of it.
	taxName = regexp.MustCompile(`^(CHE\d{9}|NO\d{9})(MWST|TVA|IVA|TPV|VAT|MVA)$`)
	// label is what people type before a number.
	label = regexp.MustCompile(`(?i)^\s*(p(artita|art)?[. ]*i\.?v\.?a|p\.\s*i\.|iva|vat|tva|btw|ust-?id(nr)?|uid|nif|cif|nip|coe)` +
		`\.?\s*(number|no\.|nr\.?|n[.°º]|id)?[\s:]*`)
)

func prefixOf(vatID string) string { return vatIDPrefix.FindString(vatID) }

// vatPrefixes are those that are not their country's code.
var vatPrefixes = map[string]string{"GR": "EL", "MC": "FR"}

// stateOfVATID returns the state of the EU's VAT area that has given a number, or "".
func stateOfVATID(vatID string) string {
	state := strings.Replace(prefixOf(vatID), "EL", "GR", 1)
	if state == NorthernIreland || slices.Contains(euCountries, state) {
		return state
	}
	return ""
}

// TidyVATID compacts a VAT number. One without a prefix gets that of the address's country, unless it is
// sound only as an Italian one: an Italian company may well have goods sent abroad.
func TidyVATID(id, country string) string {
	id = CompactCode(id)
	if id != "" && prefixOf(id) == "" {
		local := country + id
		if prefix, differs := vatPrefixes[country]; differs {
			local = prefix + id
		}
		_, hasForm := idForms[prefixOf(local)]
		if IsPartitaIVA(id) && (!hasForm || DoubtOf(local) != "") {
			return Italy + id
		}
		id = local
	}
	return taxName.ReplaceAllString(id, "$1")
}

// TypedVATID takes away what a person has typed beside a number: its label, and a prefix that VAT numbers spell otherwise.
func TypedVATID(typed string) string {
	id := CompactCode(typed)
	if bare := CompactCode(label.ReplaceAllString(typed, "")); bare != "" {
		id = bare
	}
	if prefix, differs := vatPrefixes[prefixOf(id)]; differs {
		return prefix + id[2:]
	}
	return id
}

// DoubtOf returns what is wrong with a tidy VAT number, or "". Only its country's register knows whether it exists.
func DoubtOf(vatID string) check.Fault {
	prefix := prefixOf(vatID)
	form, isKnown := idForms[prefix]
	if !isKnown {
		form = otherForm
	}
	switch number := vatID[len(prefix):]; {
	case !vatIDPattern.MatchString(vatID) || !form.pattern.MatchString(number):
		return check.Malformed
	case !isKnown && (!check.IsCountry(prefix) || vatPrefixes[prefix] != ""):
		return check.Malformed
	case form.passes != nil && !form.passes(number):
		return check.WrongDigit
	default:
		return ""
	}
}

// CheckVATID notes a doubtful number as a mistake.
func CheckVATID(v *check.Invalid, vatID string) {
	switch doubt := DoubtOf(vatID); {
	case vatID == "" || doubt == "":
	case doubt == check.WrongDigit:
		v.AddFault("vat_id", doubt, "has a wrong digit: its check digits do not fit the others")
	default:
		v.Add("vat_id", "must be a VAT number in its country's form; an Italian one has 11 digits")
	}
}
