package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// applicationID marks a file as Semel's. The first migration sets it.
const applicationID = 0x53454d4c

// The reasons to refuse a file.
var (
	ErrNewerFile   = errors.New("it was written by a newer Semel; upgrade this program")
	ErrForeignFile = errors.New(FileName + " is another program's database")
	ErrOlderServer = errors.New("an older Semel is serving it; restart that with this version first")
)

func (s *Store) migrate(ctx context.Context) error {
	if err := s.checkOwner(ctx); err != nil {
		return err
	}
	files, err := fs.Sub(s.options.migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.writeDB, files)
	if err != nil {
		return err
	}
	format, newest, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if format > newest {
		return fmt.Errorf("%w (the file has format %d, and this version reads up to %d)", ErrNewerFile, format, newest)
	}
	if _, err := s.writeDB.ExecContext(ctx, "pragma journal_mode = wal"); err != nil || format == newest {
		return err
	}

	upgrade := func() error {
		if format > 0 {
			if err := s.backUpAs(ctx, fmt.Sprintf("before-format-%d.db", newest), nil); err != nil {
				return fmt.Errorf("back up before the upgrade: %w", err)
			}
		}
		_, err := provider.Up(ctx)
		return err
	}
	if s.options.Serving {
		return upgrade()
	}
	// The schema must not change under a server that knows only the old one.
	if err := s.excludeServers(ErrOlderServer); err != nil {
		return err
	}
	return errors.Join(upgrade(), s.serveLock.Unlock())
}

// checkOwner accepts Semel's files and empty ones, before anything is written.
func (s *Store) checkOwner(ctx context.Context) error {
	var id, tables int64
	err := s.writeDB.QueryRowContext(ctx, `
		select application_id,
			(select count(*) from sqlite_schema where tbl_name not in (?, 'sqlite_sequence'))
		from pragma_application_id`, goose.DefaultTablename).Scan(&id, &tables)
	if err == nil && id != applicationID && tables > 0 {
		return ErrForeignFile
	}
	return err
}

// checkFormat refuses a file that only a later version can read. The migrations are numbered from 1.
func checkFormat(c *conn) error {
	known, _ := migrations.ReadDir("migrations") // They are embedded.
	format, err := get(c, "format", single[int], `select max(version_id) from `+goose.DefaultTablename)
	if err == nil && format > len(known) {
		err = ErrNewerFile
	}
	return err
}
