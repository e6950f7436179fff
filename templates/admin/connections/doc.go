// Package connections holds the pages of the admin's section for destinations, sources, API clients and reconciliation.
package connections
