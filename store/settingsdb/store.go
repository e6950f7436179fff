// Package settingsdb stores the shop's settings, legal pages and shipping methods.
package settingsdb

import "semel/store/internal/shopdb"

// Store is this package's part of an open shop.
type Store struct{ db *shopdb.DB }

// New returns the store for an open database.
func New(db *shopdb.DB) *Store { return &Store{db} }
