package store

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/store/backup"
)

func (s *shop) backUp() string {
	path := filepath.Join(s.t.TempDir(), "shop.backup")
	OK(s.t, s.Backup(s.t.Context(), path))
	return path
}

func TestARestoreRefusesWhatIsNoWholeBackupAndTouchesNothing(t *testing.T) {
	s := setup(t)
	s.buy(key("k"))
	file := s.backUp()
	_, err := backup.Restore(t.Context(), file, s.folder, s.db.Now())
	wantError(t, err, backup.ErrServed)

	whole := Must(os.ReadFile(file))
	bare := whole[:len(whole)-int(backup.SealLength)]
	OK(t, s.books.Exec(`insert into goose_db_version (version_id, is_applied) values (99, true)`))
	newer := Must(os.ReadFile(s.backUp()))
	folder := t.TempDir()
	OK(t, os.WriteFile(filepath.Join(folder, FileName), []byte("what was there"), 0o600))
	for name, content := range map[string][]byte{
		"a changed letter":   bytes.Replace(whole, []byte("Test Buyer"), []byte("Test Buyes"), 1),
		"cut short":          whole[:len(whole)-7],
		"half its pages":     bare[:len(bare)/8192*4096],
		"a wiped page":       slices.Concat(bare[:4096], make([]byte, 4096), bare[8192:]),
		"empty":              nil,
		"text":               []byte("hello"),
		"of a later version": newer,
	} {
		path := filepath.Join(t.TempDir(), "file")
		OK(t, os.WriteFile(path, content, 0o600))
		_, err := backup.Restore(t.Context(), path, folder, s.db.Now())
		Equal(t, name+" is refused", err != nil, true)
		Equal(t, "the folder", Must(fs.Glob(os.DirFS(folder), "*[^k]")), []string{FileName})
	}

	restored := Must(backup.Restore(t.Context(), file, folder, s.db.Now()))
	Equal(t, "set aside", string(Must(os.ReadFile(filepath.Join(restored.SetAside, FileName)))), "what was there")
	Equal(t, "its numbers were known", restored.IsComplete, false)
	OpenBooks(t, folder).WantOrders(1)
}

func TestABackupReplacesOnlyABackup(t *testing.T) {
	s := setup(t)
	OK(t, s.Backup(t.Context(), s.backUp()))
	notes := filepath.Join(t.TempDir(), "notes.txt")
	OK(t, os.WriteFile(notes, []byte("notes"), 0o600))
	for _, path := range []string{notes, s.db.Folder.File(), s.folder} {
		Equal(t, path+" is spared", s.Backup(t.Context(), path) != nil, true)
	}
	Equal(t, "the shop itself is marked as restored", Must(s.Settings(t.Context())).RestoredAt.IsZero(), true)
}

func TestScheduledBackupsRotateAndAreMissed(t *testing.T) {
	s := setup(t)
	s.backupStore = backup.New(s.db, 24*time.Hour, 3)
	s.buy(key("k"))
	overdue := func() bool { return Must(s.Backups(t.Context())).Overdue }
	Equal(t, "overdue in a new shop", overdue(), false)
	s.clock.Advance(48 * time.Hour)
	Equal(t, "overdue without any", overdue(), true)
	for range 10 {
		OK(t, s.BackUpIfDue(t.Context()))
		s.clock.Advance(12 * time.Hour)
	}
	kept := Must(fs.Glob(os.DirFS(s.BackupPath("")), "*"))
	Equal(t, "kept", kept, []string{"semel-20260306T090000Z.db", "semel-20260307T090000Z.db", "semel-20260308T090000Z.db"})
	Equal(t, "overdue", overdue(), false)

	s.clock.Advance(24 * time.Hour)
	OK(t, s.books.Exec(`delete from products`))
	wantError(t, s.BackUpIfDue(t.Context()), backup.ErrDamaged)
	Equal(t, "kept after one that failed its check", len(Must(os.ReadDir(s.BackupPath("")))), 3)
	Equal(t, "overdue then", overdue(), true)
	OK(t, s.books.Exec(`update variants set product_id = null`))
}

func TestTheDataIsPrivate(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	OK(t, os.Chmod(folder, 0o755)) //nolint:gosec // As mkdir leaves it.
	db := Must(Open(t.Context(), folder, Options{Serving: true, BackupEvery: time.Hour, BackupKeep: 1}))
	defer func() { OK(t, db.Close()) }()
	OK(t, db.BackUpIfDue(t.Context()))
	OK(t, filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		Equal(t, "others' rights to "+path, info.Mode().Perm()&0o077, 0)
		return err
	}))
}

func TestAShopThatWaitsVouchesForNoNumbers(t *testing.T) {
	s := setup(t)
	s.buy(key("k"))
	file, folder := s.backUp(), t.TempDir()
	for range 2 {
		Equal(t, "the numbers are known", Must(backup.Restore(t.Context(), file, folder, s.db.Now())).IsComplete, false)
	}
}

func TestNoEmptyShopIsStartedBesideBackups(t *testing.T) {
	s := setup(t)
	folder := t.TempDir()
	OK(t, os.Mkdir(filepath.Join(folder, backup.BackupFolder), 0o700))
	OK(t, s.Backup(t.Context(), filepath.Join(folder, backup.BackupFolder, s.db.Now().Format(backup.BackupLayout))))
	_, err := Open(t.Context(), folder, Options{})
	wantError(t, err, ErrFileGone)
}
