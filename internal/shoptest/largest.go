package shoptest

import (
	"fmt"
	"strings"

	"semel/orders/check"
)

// LargestProduct returns the valid body with the most values: every member of as many variants as a product may have.
func LargestProduct() string {
	variants := make([]string, check.MaxVariants)
	for i := range variants {
		options := make([]string, check.MaxOptions)
		for j := range options {
			options[j] = fmt.Sprintf(`"Option %d": "Value %d"`, j, i)
		}
		variants[i] = fmt.Sprintf(`{"sku": "L-%d", "price": 200, "stock": 1, "weight": 1, "barcode": "%[1]d", "options": {%s},
			"sale": {"price": 100, "starts_at": "2026-01-01T00:00:00Z", "ends_at": "2027-01-01T00:00:00Z"}}`, i, strings.Join(options, ", "))
	}
	return `{"name": "Large", "vat_rate": "22", "variants": [` + strings.Join(variants, ", ") + `]}`
}
