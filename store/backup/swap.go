package backup

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"semel/store/internal/shopdb"
)

// A shop is several files, and no system renames several at once. So a restore has one deciding step: it moves the checked copy
// into the staging folder. Until then the old shop is untouched. From then on, whoever opens the data folder finishes the swap first.
const (
	stagingFolder = "restoring"
	stagedName    = "restored.db"
)

// ErrUnfinished says that the data folder holds neither shop in a state that can be opened.
var ErrUnfinished = errors.New("a restore is not finished, and nothing is lost: mend the cause and start Semel, which finishes it")

// shopFiles includes Litestream's metadata, as that describes the old file.
var shopFiles = []string{shopdb.FileName + "-wal", shopdb.FileName + "-shm", shopdb.FileName, "." + shopdb.FileName + "-litestream"}

// step is one file operation.
type step func() error

func run(steps []step) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func renaming(from, to string) step { return func() error { return os.Rename(from, to) } }

func syncing(path string) step { return func() error { return syncPath(path) } }

// mayExist is false only for what is known to be absent, so that any other trouble shows in the step that follows.
func mayExist(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// stagingSteps end with the deciding one.
func stagingSteps(data, copied string) []step {
	staging := filepath.Join(data, stagingFolder)
	return []step{
		syncing(copied),
		func() error { return os.Mkdir(staging, 0o700) },
		syncing(data),
		renaming(copied, filepath.Join(staging, stagedName)),
	}
}

// swapSteps returns those that are left, and the folder in which the old shop's files will then be, if it had any.
func swapSteps(data string, now time.Time) (steps []step, setAside string) {
	staging := filepath.Join(data, stagingFolder)
	if !mayExist(staging) {
		return nil, ""
	}
	hasOldFiles := slices.ContainsFunc(shopFiles, func(name string) bool { return mayExist(filepath.Join(staging, name)) })
	if staged := filepath.Join(staging, stagedName); mayExist(staged) {
		steps = append(steps, syncing(staging))
		for _, name := range shopFiles {
			if mayExist(filepath.Join(data, name)) {
				steps = append(steps, renaming(filepath.Join(data, name), filepath.Join(staging, name)))
				hasOldFiles = true
			}
		}
		// The old log must be gone for good before the new file can meet it.
		steps = append(steps, syncing(staging), syncing(data), renaming(staged, filepath.Join(data, shopdb.FileName)), syncing(data))
	}
	if !hasOldFiles {
		return append(steps, func() error { return os.Remove(staging) }), ""
	}
	setAside = filepath.Join(data, now.UTC().Format("replaced-20060102T150405Z-")+rand.Text()[:8])
	return append(steps, renaming(staging, setAside), syncing(data)), setAside
}

// HoldsShop reports whether a folder has a shop. In the middle of a restore, its file is not in its place.
func HoldsShop(data string) bool {
	return mayExist(filepath.Join(data, shopdb.FileName)) || mayExist(filepath.Join(data, stagingFolder, stagedName))
}

// FinishRestore finishes a restore that has been decided, if there is one. The caller must have the folder's turn.
// It returns the folder to which the old shop has moved, if any.
func FinishRestore(data string, now time.Time) (setAside string, _ error) {
	steps, setAside := swapSteps(data, now)
	if err := run(steps); err != nil {
		return "", fmt.Errorf("%w: %w", ErrUnfinished, err)
	}
	return setAside, nil
}
