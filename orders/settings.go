package orders

import "time"

// Settings are the facts about the shop that prices and pages depend on.
type Settings struct {
	Name             string
	Currency         string // ISO 4217
	Country          string // ISO 3166-1 alpha-2
	TimeZone         string // IANA
	PricesIncludeVAT bool
	Address          string // where the server last listened, for the links that commands print
}

// Zone returns the time zone in which the shop's days begin.
func (s Settings) Zone() (*time.Location, error) { return time.LoadLocation(s.TimeZone) }
