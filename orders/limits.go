package orders

// Limits on input, set well above what a small shop needs. The numeric ones
// also keep every sum far from overflow, and exact in JavaScript.
const (
	MaxLines    = 500
	MaxQuantity = 100_000
	MaxPrice    = 10_000_000_000
	MaxTotal    = 10_000_000_000_000
	MaxStock    = 1_000_000_000

	MaxWeight       = 1_000_000_000 // grams
	MaxVariants     = 2048
	MaxOptions      = 10
	MaxPhotos       = 20
	MaxWeightPrices = 20

	maxHoldHours    = 365 * 24
	maxCategories   = 20
	maxCountries    = 250
	maxHeaders      = 20
	maxConcurrency  = 64
	maxProductCodes = 1000

	maxTaxCodeLength     = 30
	maxHolderLength      = 70
	maxPageLength        = 50_000
	maxCodeLength        = 100
	maxNameLength        = 200
	maxEmailLength       = 254
	maxPostalCodeLength  = 20
	maxReferenceLength   = 255
	maxNoteLength        = 2000
	maxDescriptionLength = 20_000
	maxURLLength         = 2000
	maxHeaderLength      = 4000
)
