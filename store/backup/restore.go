package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"semel/orders"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/migrations"
	"semel/store/orderdb"
	"semel/store/settingsdb"
)

// ErrServed refuses to replace a shop under its server.
var ErrServed = errors.New("the shop is running; stop it first")

// Restored says what became of the data that was there.
type Restored struct {
	SetAside    string // the folder that the old data was moved to; empty if there was none
	NumbersKept bool   // the old data could still tell which order and invoice numbers were used
}

// Restore puts a backup, or any whole copy of the database, in a folder. Nothing there is touched before the copy is checked.
func Restore(ctx context.Context, file, path string, now time.Time) (restored Restored, err error) {
	folder, err := shopdb.OpenFolder(path)
	if err != nil {
		return restored, err
	}
	endTurn, err := folder.TakeTurn(ctx)
	if err != nil {
		return restored, err
	}
	defer func() { err = errors.Join(err, folder.AllowServers(), endTurn()) }()
	if err := folder.ExcludeServers(ErrServed); err != nil {
		return restored, err
	}
	if err := checkSeal(file); err != nil {
		return restored, fmt.Errorf("%s: %w", file, err)
	}
	// SQLite would want to make a log beside the file, in a folder that may be another user's.
	settings := sqlite.ReadOnly
	if _, err := os.Stat(file + "-wal"); err != nil {
		settings += "&immutable=1"
	}
	partial, err := copyShop(ctx, file, settings, folder.Path, func(c *sqlite.Conn) error {
		if err := migrations.Schema().CheckFormat(c); err != nil {
			return err
		}
		used, complete := usedNumbers(ctx, folder.File(), now)
		for _, next := range used {
			if err := orderdb.SkipTo(c, next); err != nil {
				return err
			}
		}
		restored.NumbersKept = complete
		return settingsdb.MarkRestored(c, now)
	})
	if err != nil {
		return restored, fmt.Errorf("%s: %w", file, err)
	}
	defer os.Remove(partial) //nolint:errcheck // It is gone if all went well.
	if restored.SetAside, err = setAside(folder.Path, now); err != nil {
		return restored, err
	}
	return restored, moveDurably(partial, folder.File())
}

// usedNumbers reads the next numbers from the data that is being replaced, which may be gone or unreadable.
// An empty shop has used no numbers, so it proves nothing. A shop that still waits after an earlier restore knows only some.
func usedNumbers(ctx context.Context, file string, now time.Time) (numbers []orders.NextNumber, complete bool) {
	err := sqlite.WithFile(ctx, file, sqlite.ReadOnly, func(c *sqlite.Conn) (err error) {
		complete, err = shopdb.Get(c, "settings", sqlite.Single[bool], `select waits_since = 0 from settings`)
		if err != nil {
			return err
		}
		// Around New Year, the shop's time zone may be in another year.
		for year := now.Year() - 1; year <= now.Year()+1; year++ {
			ofYear, err := orderdb.NextNumbers(c, year)
			if err != nil {
				return err
			}
			numbers = append(numbers, ofYear...)
		}
		return nil
	})
	if err != nil || numbers[0].Number == 1 {
		return nil, false
	}
	return numbers, complete
}

// setAside moves the shop's files into a new folder. Litestream's metadata goes too, as it describes the old file.
func setAside(data string, now time.Time) (folder string, err error) {
	const db = shopdb.FileName
	for _, name := range []string{db + "-wal", db + "-shm", db, "." + db + "-litestream"} {
		if _, err := os.Stat(filepath.Join(data, name)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if folder == "" {
			if folder, err = os.MkdirTemp(data, now.UTC().Format("replaced-20060102T150405Z-")); err != nil {
				return "", err
			}
		}
		if err := os.Rename(filepath.Join(data, name), filepath.Join(folder, name)); err != nil {
			return folder, err
		}
	}
	return folder, nil
}
