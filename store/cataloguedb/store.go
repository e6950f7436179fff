// Package cataloguedb stores products, stock, photos and coupons, and the files that wait to be imported.
package cataloguedb

import "semel/store/internal/shopdb"

// Store is this package's part of an open shop.
type Store struct{ db *shopdb.DB }

// New returns the store for an open database.
func New(db *shopdb.DB) *Store { return &Store{db} }
