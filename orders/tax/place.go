package tax

import (
	"regexp"
	"slices"
	"strings"
)

// The places outside the Union that have rules of their own.
const (
	SanMarino       = "SM"
	Vatican         = "VA"
	NorthernIreland = "XI" // It is no country, but has its own VAT numbers, and follows the EU's rules for goods.
)

// Place is as much of an address as VAT depends on.
type Place struct{ Country, PostalCode string }

// territories match the postal codes of the parts of member states that are outside the EU's VAT area.
var territories = map[string]*regexp.Regexp{
	"DE": regexp.MustCompile(`^(27498|78266)$`),      // Heligoland, Büsingen
	"ES": regexp.MustCompile(`^(35|38|51|52)\d{3}$`), // the Canaries, Ceuta, Melilla
	"FI": regexp.MustCompile(`^22\d{3}$`),            // Åland
	"FR": regexp.MustCompile(`^(97\d|98[1-9])\d\d$`), // overseas; 980 is Monaco
	"GR": regexp.MustCompile(`^63086$`),              // Mount Athos
	"IT": regexp.MustCompile(`^(23041|22061)$`),      // Livigno, Campione d'Italia
}

var notDigits = regexp.MustCompile(`\D`)

// State returns the state of the EU's VAT area that a place belongs to, or "" if it is outside that area.
func (p Place) State() string {
	territory := territories[p.Country]
	switch {
	case p.Country == "MC":
		return "FR"
	case p.Country == "GB" && strings.HasPrefix(CompactCode(p.PostalCode), "BT"):
		return NorthernIreland
	case !slices.Contains(euCountries, p.Country):
		return ""
	case territory != nil && territory.MatchString(notDigits.ReplaceAllString(p.PostalCode, "")):
		return ""
	default:
		return p.Country
	}
}
