package tax

import (
	"slices"
	"strings"
	"sync"

	"semel/orders/check"
)

// Italy is the one country whose addresses and tax ids are checked closely.
const Italy = "IT"

var euCountries = strings.Fields("AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK")

// EUCountries returns the members of the European Union.
func EUCountries() []string { return slices.Clone(euCountries) }

// Countries returns every country's code.
var Countries = sync.OnceValue(func() (codes []string) {
	for first := 'A'; first <= 'Z'; first++ {
		for second := 'A'; second <= 'Z'; second++ {
			if code := string(first) + string(second); check.IsCountry(code) {
				codes = append(codes, code)
			}
		}
	}
	return codes
})
