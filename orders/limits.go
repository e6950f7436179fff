package orders

// Limits on input, set well above what a small shop needs. The numeric ones
// also keep every sum far from overflow, and exact in JavaScript.
const (
	MaxLines    = 500
	MaxQuantity = 100_000
	MaxPrice    = 10_000_000_000
	MaxTotal    = 10_000_000_000_000
	MaxStock    = 1_000_000_000

	maxVariants     = 2048
	maxOptions      = 10
	maxHeaders      = 20
	maxConcurrency  = 64
	maxProductCodes = 1000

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
