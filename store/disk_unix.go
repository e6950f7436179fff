//go:build linux || darwin

package store

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// freeBytes takes a disk that will not tell for an empty one.
func freeBytes(folder string) int64 {
	var disk syscall.Statfs_t
	if syscall.Statfs(folder, &disk) != nil || disk.Blocks == 0 {
		return math.MaxInt64
	}
	return int64(float64(disk.Bavail) * float64(disk.Bsize))
}

// checkNotRoot keeps root from leaving files in a shop's folder that its own user cannot open.
func checkNotRoot(folder string) error {
	info, err := os.Stat(folder)
	if err != nil || os.Geteuid() != 0 || info.Mode().Perm() != 0o700 {
		return err
	}
	if owner, known := info.Sys().(*syscall.Stat_t); known && owner.Uid != 0 {
		return fmt.Errorf("%s is private to another user; run this as that user, as with sudo -u semel", folder)
	}
	return nil
}
