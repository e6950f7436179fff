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

	"semel/internal/wait"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

const (
	// BackupFolder is the folder of the scheduled backups, inside the data folder.
	BackupFolder = "backups"
	// BackupLayout is the time layout that names a scheduled backup.
	BackupLayout = "semel-20060102T150405Z.db"

	// checkInterval is how often the schedule is checked, and so how late a backup may begin.
	checkInterval = time.Minute
	// pauseAfterFailure keeps a full disk from being tried every minute.
	pauseAfterFailure = time.Hour
)

// Backups describes the scheduled backups. All of them were checked, as a file gets its name only after that.
type Backups struct {
	Folder  string
	Every   time.Duration // 0 if there is no schedule
	Times   []time.Time   // newest first
	Overdue bool
}

// BackupPath returns the path of a file in the backup folder, or of the folder itself for an empty name.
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

// hasBackupWithin looks both ways from now, as a wrong clock may have dated a backup in the future.
func (s *Store) hasBackupWithin(times []time.Time, span time.Duration) bool {
	return slices.ContainsFunc(times, func(at time.Time) bool { return s.db.Now().Sub(at).Abs() < span })
}

// Backups lists the scheduled backups. They are overdue once two were missed, unless the shop has no order that old.
func (s *Store) Backups(ctx context.Context) (Backups, error) {
	b := Backups{Folder: s.BackupPath(""), Every: s.every}
	b.Times, _ = s.backupTimes() // A folder that cannot be read holds no backup to count on.
	firstOrderAt, err := shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (time.Time, error) {
		return shopdb.Get(c, "order", sqlite.SingleTime,
			`select coalesce((select created_at from orders where number = (select min(number) from orders)), ?)`, sqlite.Millis(s.db.Now()))
	})
	b.Overdue = b.Every > 0 && !s.hasBackupWithin(append([]time.Time{firstOrderAt}, b.Times...), 2*b.Every)
	return b, err
}

// RunBackups makes the scheduled backups until the context ends. It waits first, so that a backup does not slow the start.
func (s *Store) RunBackups(ctx context.Context) {
	if s.every <= 0 {
		return
	}
	pause := checkInterval
	for {
		if !wait.For(ctx, min(pause, s.every)) {
			return
		}
		pause = checkInterval
		if err := s.BackUpIfDue(ctx); err != nil && ctx.Err() == nil {
			s.db.Log.ErrorContext(ctx, "the scheduled backup failed", "error", err)
			pause = pauseAfterFailure
		}
	}
}

// BackUpIfDue makes a scheduled backup if one is due. It deletes old ones only after that has worked.
func (s *Store) BackUpIfDue(ctx context.Context) error {
	times, err := s.backupTimes()
	if err != nil || s.hasBackupWithin(times, s.every) {
		return err
	}
	if err := s.backUpAs(ctx, s.db.Now().Format(BackupLayout), nil); err != nil {
		return err
	}
	for i := s.keep - 1; i < len(times); i++ {
		if err := os.Remove(s.BackupPath(times[i].Format(BackupLayout))); err != nil {
			return err
		}
	}
	return nil
}

// WithBackup hands the path of a new backup to a function, and then deletes it.
func (s *Store) WithBackup(ctx context.Context, use func(path string) error) error {
	return s.backUpAs(ctx, "download.db", func(path string) error {
		defer os.Remove(path) //nolint:errcheck // The next download replaces it.
		return use(path)
	})
}

// backUpAs writes a backup into the backup folder. Only one runs at a time, so any partial file there is a killed backup's leftover.
func (s *Store) backUpAs(ctx context.Context, name string, use func(path string) error) error {
	s.backingUp.Lock()
	defer s.backingUp.Unlock()
	if err := os.MkdirAll(s.BackupPath(""), 0o700); err != nil {
		return err
	}
	removeLeftovers(s.BackupPath(""))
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

// BackUpBeforeUpgrade backs up a shop that is about to leave a format. The name has the next format, and not the newest:
// an upgrade that was stopped halfway must not replace the one backup that the old program can read.
func (s *Store) BackUpBeforeUpgrade(ctx context.Context, format int64) error {
	return s.backUpAs(ctx, fmt.Sprintf("before-format-%d.db", format+1), nil)
}
