//go:build linux || darwin

package sqlite

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// FreeBytes returns the room on the disk of a path. A disk that does not tell counts as empty.
func FreeBytes(path string) int64 {
	var disk syscall.Statfs_t
	if syscall.Statfs(path, &disk) != nil || disk.Blocks == 0 {
		return math.MaxInt64
	}
	return int64(float64(disk.Bavail) * float64(disk.Bsize))
}

// CheckNotRoot keeps root from leaving files in another user's folder, who could not open them.
func CheckNotRoot(folder string) error {
	info, err := os.Stat(folder)
	if err != nil || os.Geteuid() != 0 || info.Mode().Perm() != 0o700 {
		return err
	}
	if owner, known := info.Sys().(*syscall.Stat_t); known && owner.Uid != 0 {
		return fmt.Errorf("%s is private to another user; run this as that user, as with sudo -u semel", folder)
	}
	return nil
}
