package backup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/migrations"
	"semel/store/settingsdb"
)

// A backup is a plain SQLite file with this mark and its SHA-256 behind it, where SQLite does not look.
// SQLite's own check would miss a changed letter or digit.
const (
	sealMark   = "SEMEL BACKUP 256"
	SealLength = int64(len(sealMark) + sha256.Size)
)

// partialPattern names a copy until it is whole and checked.
const partialPattern = ".semel-*.partial"

// ErrDamaged refuses a file.
var ErrDamaged = errors.New("it is damaged")

// Backup writes the whole shop, as of one moment, to a file. It replaces only an earlier backup.
func (s *Store) Backup(ctx context.Context, path string) error {
	// The name comes first: closing the shop's own file would drop SQLite's locks on it.
	if existing, err := os.Stat(path); err == nil {
		if own, err := os.Stat(s.db.Folder.File()); err != nil || os.SameFile(existing, own) || !existing.Mode().IsRegular() || sealOf(path) == nil {
			return fmt.Errorf("%s exists and is no backup; choose another name", path)
		}
	}
	partial, err := copyShop(ctx, s.db.Folder.File(), sqlite.ReadOnly, filepath.Dir(path), func(c *sqlite.Conn) error { return settingsdb.MarkRestored(c, s.db.Now()) })
	if err != nil {
		return err
	}
	defer os.Remove(partial) //nolint:errcheck // It is gone if all went well.
	if err := seal(partial); err != nil {
		return err
	}
	return moveDurably(partial, path)
}

// copyShop makes a checked copy in a folder, changes it, and returns its path.
func copyShop(ctx context.Context, from, settings, folder string, change func(*sqlite.Conn) error) (path string, err error) {
	if err := checkRoomFor(from, folder); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(folder, partialPattern)
	if err != nil {
		return "", err
	}
	path = file.Name()
	err = file.Close()
	if err == nil {
		err = sqlite.WithFile(ctx, from, settings, func(c *sqlite.Conn) error { return c.Exec(`vacuum into ?`, path) })
	}
	if err == nil {
		err = sqlite.WithFile(ctx, path, "_pragma=journal_mode(MEMORY)", func(c *sqlite.Conn) error {
			if err := checkCopy(c); err != nil {
				return err
			}
			return change(c)
		})
	}
	if err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	return path, nil
}

// checkRoomFor keeps a copy from filling the disk under the shop.
func checkRoomFor(from, folder string) error {
	source, err := os.Stat(from)
	if err == nil && sqlite.FreeBytes(folder) < source.Size()+sqlite.LeastFreeBytes {
		err = fmt.Errorf("%w: a copy needs %d MB in %s", sqlite.ErrDiskFull, (source.Size()+sqlite.LeastFreeBytes)>>20, folder)
	}
	return err
}

func checkCopy(c *sqlite.Conn) error {
	id, err := shopdb.Get(c, "file", sqlite.Single[int64], `pragma application_id`)
	if err == nil && id != migrations.ApplicationID {
		err = errors.New("it holds no Semel shop")
	}
	for i := 0; err == nil && i < len(FileInvariants); i++ {
		var faults []string
		if faults, err = FileInvariants[i].run(c); len(faults) > 0 {
			err = fmt.Errorf("%w: %s", ErrDamaged, faults[0])
		}
	}
	return err
}

func seal(path string) (err error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0) //nolint:gosec // The shop has just made it.
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	hash := sha256.New()
	if _, err = io.Copy(hash, file); err == nil {
		_, err = file.Write(hash.Sum([]byte(sealMark)))
	}
	return err
}

// sealOf returns the hash that a file ends with, or nil.
func sealOf(path string) []byte {
	file, err := os.Open(path) //nolint:gosec // The user names their own file.
	if err != nil {
		return nil
	}
	defer file.Close() //nolint:errcheck // It was only read.
	end := make([]byte, SealLength)
	if _, err = file.Seek(-SealLength, io.SeekEnd); err == nil {
		_, err = io.ReadFull(file, end)
	}
	if hash, isSealed := bytes.CutPrefix(end, []byte(sealMark)); err == nil && isSealed {
		return hash
	}
	return nil
}

// checkSeal lets a bare database pass, such as Litestream restores: that is made of whole pages.
func checkSeal(path string) error {
	const smallestPage = 512
	file, err := os.Open(path) //nolint:gosec // The user names their own file.
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	info, err := file.Stat()
	if err != nil || info.Size()%smallestPage == 0 {
		return err
	}
	hash := sha256.New()
	if _, err = io.CopyN(hash, file, info.Size()-SealLength); err == nil && !bytes.Equal(hash.Sum(nil), sealOf(path)) {
		err = fmt.Errorf("%w, cut short, or no backup", ErrDamaged)
	}
	return err
}

// moveDurably syncs a file before its new name, and the folder after.
func moveDurably(from, to string) error {
	if err := syncPath(from); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return syncPath(filepath.Dir(to))
}

func syncPath(path string) error {
	file, err := os.Open(path) //nolint:gosec // The shop has just written it.
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
