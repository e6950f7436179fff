package shopdb

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"semel/store/internal/sqlite"
)

// FileName is the database's name in the data folder.
const FileName = "semel.db"

// Folder is a shop's data folder, with the locks by which processes share it.
type Folder struct {
	Path string

	serveLock *flock.Flock
}

// OpenFolder creates the folder if it is not there.
func OpenFolder(path string) (*Folder, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	if err := sqlite.CheckNotRoot(path); err != nil {
		return nil, err
	}
	// Only an empty folder is made private, as one with other things in it is not Semel's alone. Semel's files are private anyway.
	if entries, err := os.ReadDir(path); err == nil && len(entries) == 0 {
		_ = os.Chmod(path, 0o700) //nolint:gosec // A folder needs the right to search it.
	}
	return &Folder{Path: path, serveLock: flock.New(filepath.Join(path, "serve.lock"))}, nil
}

// File is the database's path.
func (f *Folder) File() string { return filepath.Join(f.Path, FileName) }

// TakeTurn waits for a lock, so that of commands that start together only one migrates or restores.
func (f *Folder) TakeTurn(ctx context.Context) (end func() error, _ error) {
	turn := flock.New(filepath.Join(f.Path, "open.lock"))
	_, err := turn.TryLockContext(ctx, 10*time.Millisecond)
	return turn.Unlock, err
}

// ExcludeServers takes the lock that a server holds, or returns an error if another process has it.
// The system frees the lock when its process ends, however it ends.
func (f *Folder) ExcludeServers(ifHeld error) error {
	locked, err := f.serveLock.TryLock()
	if err == nil && !locked {
		return ifHeld
	}
	return err
}

// AllowServers frees the lock, if this process has it.
func (f *Folder) AllowServers() error { return f.serveLock.Unlock() }
