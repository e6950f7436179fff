package calendar

import (
	"sync"
	"time"
)

// zones holds those that were loaded, as the library reads a file each time.
var zones sync.Map

// Zone returns a time zone by its name, such as "Europe/Rome".
func Zone(name string) (*time.Location, error) {
	known, _ := zones.Load(name)
	if zone, isKnown := known.(*time.Location); isKnown {
		return zone, nil
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		zones.Store(name, zone)
	}
	return zone, err
}
