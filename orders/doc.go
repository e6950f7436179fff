// Package orders holds the shop's rules: what may be sold, at what price, and
// what becomes of a delivery. It knows neither SQL nor HTTP, and never reads
// the clock.
package orders
