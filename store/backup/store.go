// Package backup copies, restores and verifies a shop's file.
package backup

import (
	"sync"
	"time"

	"semel/store/internal/shopdb"
)

// Store is this package's part of an open shop.
type Store struct {
	db    *shopdb.DB
	every time.Duration // between scheduled backups; 0 is never
	keep  int           // how many scheduled backups are kept

	backingUp sync.Mutex
}

// New returns a store that backs up at an interval, and keeps a number of backups.
func New(db *shopdb.DB, every time.Duration, keep int) *Store {
	return &Store{db: db, every: every, keep: keep}
}
