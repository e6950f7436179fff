package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

const (
	BackupFolder = "backups"
	BackupLayout = "semel-20060102T150405Z.db"

	// lookEvery is how late a backup may begin.
	lookEvery = time.Minute
	// backupPause follows a backup that failed, so that a full disk is not tried every minute.
	backupPause = time.Hour
)

// Backups are the scheduled ones. A file has its name only once it was checked.
type Backups struct {
	Folder  string
	Every   time.Duration // 0 if there is no schedule
	Times   []time.Time   // newest first
	Overdue bool
}

func (s *Store) BackupPath(name string) string {
	return filepath.Join(s.db.Folder.Path, BackupFolder, name)
}

func (s *Store) backupTimes() (times []time.Time, _ error) {
	entries, err := os.ReadDir(s.BackupPath(""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range slices.Backward(entries) {
		if at, err := time.Parse(BackupLayout, entry.Name()); err == nil {
			times = append(times, at)
		}
	}
	return times, err
}

// hasBackupWithin goes by distance, as a wrong clock can have dated one in the future.
func (s *Store) hasBackupWithin(times []time.Time, span time.Duration) bool {
	return slices.ContainsFunc(times, func(at time.Time) bool { return s.db.Now().Sub(at).Abs() < span })
}

// Backups lists them. They are overdue once two were missed, unless the shop has sold nothing that old.
func (s *Store) Backups(ctx context.Context) (Backups, error) {
	b := Backups{Folder: s.BackupPath(""), Every: s.every}
	b.Times, _ = s.backupTimes() // A folder that cannot be read holds no backup to count on.
	firstSale, err := shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (time.Time, error) {
		return shopdb.Get(c, "order", sqlite.SingleTime, `select coalesce((select created_at from orders where number = (select min(number) from orders)), ?)`, sqlite.Millis(s.db.Now()))
	})
	b.Overdue = b.Every > 0 && !s.hasBackupWithin(append([]time.Time{firstSale}, b.Times...), 2*b.Every)
	return b, err
}

// RunBackups keeps the schedule until the context ends. It leaves a start alone for its first moments.
func (s *Store) RunBackups(ctx context.Context) {
	for pause := min(lookEvery, s.every); s.every > 0; {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		pause = min(lookEvery, s.every)
		if err := s.BackUpIfDue(ctx); err != nil && ctx.Err() == nil {
			s.db.Log.ErrorContext(ctx, "the scheduled backup failed", "error", err)
			pause = min(backupPause, s.every)
		}
	}
}

// BackUpIfDue deletes old backups only once it has a new one.
func (s *Store) BackUpIfDue(ctx context.Context) error {
	times, err := s.backupTimes()
	if err != nil || s.hasBackupWithin(times, s.every) {
		return err
	}
	err = s.backUpAs(ctx, s.db.Now().Format(BackupLayout), nil)
	for i := s.keep - 1; err == nil && i < len(times); i++ {
		err = os.Remove(s.BackupPath(times[i].Format(BackupLayout)))
	}
	return err
}

// WithBackup hands the path of a new backup to a function, and then deletes it.
func (s *Store) WithBackup(ctx context.Context, use func(path string) error) error {
	return s.backUpAs(ctx, "download.db", func(path string) error {
		defer os.Remove(path) //nolint:errcheck // The next download replaces it.
		return use(path)
	})
}

// backUpAs makes one backup at a time in the shop's folder, and so can clear away what a kill has left of another.
func (s *Store) backUpAs(ctx context.Context, name string, use func(path string) error) error {
	s.backingUp.Lock()
	defer s.backingUp.Unlock()
	if err := os.MkdirAll(s.BackupPath(""), 0o700); err != nil {
		return err
	}
	leftovers, _ := fs.Glob(os.DirFS(s.BackupPath("")), partialPattern) // The pattern is sound.
	for _, leftover := range leftovers {
		_ = os.Remove(s.BackupPath(leftover)) // It only takes room.
	}
	if err := s.Backup(ctx, s.BackupPath(name)); err != nil || use == nil {
		return err
	}
	return use(s.BackupPath(name))
}

// HasBackups reports whether the folder holds a scheduled backup.
func (s *Store) HasBackups() bool {
	times, _ := s.backupTimes() // A folder that cannot be read holds no backup to count on.
	return len(times) > 0
}

// BackUpBeforeUpgrade keeps the shop as it is before it is taken to a format.
func (s *Store) BackUpBeforeUpgrade(ctx context.Context, format int64) error {
	return s.backUpAs(ctx, fmt.Sprintf("before-format-%d.db", format), nil)
}
