package sheet

import (
	"semel/orders/check"
	"semel/orders/tax"
)

// Answers are the owner's choices for what a catalogue file leaves open.
type Answers struct {
	Encoding         string
	Decimal          string
	VATRate          check.Optional[tax.Rate] // for new products that have none in the file
	TaxClasses       map[string]tax.Rate      // the rate of each WooCommerce tax class
	PricesIncludeVAT check.Optional[bool]     // the shop's setting by default
	Columns          map[Field]string         // the header chosen for each field of a price list
	EmptyCells       EmptyCells
	KeepNames        bool // known products are not renamed
	MovedStock       MovedStock
	MixedStatus      MixedStatus
}

// EmptyCells says what an empty cell does to a value that the shop has. Without an answer, it clears it.
type EmptyCells string

// The answers.
const (
	KeepValues  EmptyCells = "keep"
	ClearValues EmptyCells = "clear"
)

// MovedStock says what counts if a stock has changed both in an exported file and in the shop.
type MovedStock string

// The answers.
const (
	AdjustStock MovedStock = "adjust" // the shop's figure changes by as much as the file's did
	FilesStock  MovedStock = "file"
	ShopsStock  MovedStock = "shop"
)

// MixedStatus says what happens if a file publishes or hides only some of a product's variants.
type MixedStatus string

// The answers.
const (
	IgnoreStatus MixedStatus = "ignore"
	WholeProduct MixedStatus = "product"
)
