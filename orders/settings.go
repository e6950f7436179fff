package orders

// Settings are the facts about the shop that prices and pages depend on.
type Settings struct {
	Name             string
	Currency         string // ISO 4217
	Country          string // ISO 3166-1 alpha-2
	TimeZone         string // IANA
	PricesIncludeVAT bool
}
