// Package accessdb stores users, sign-ins and API clients.
package accessdb

import "semel/store/internal/shopdb"

// Store is this package's part of an open shop.
type Store struct{ db *shopdb.DB }

// New returns the store for an open database.
func New(db *shopdb.DB) *Store { return &Store{db} }
