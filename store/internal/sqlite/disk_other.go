//go:build !linux && !darwin

package sqlite

import "math"

// FreeBytes cannot tell on this system, and takes the disk for empty.
func FreeBytes(string) int64 { return math.MaxInt64 }

// CheckNotRoot has nothing to check on this system.
func CheckNotRoot(string) error { return nil }
