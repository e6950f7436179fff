package cataloguedb

import (
	"context"
	"runtime/debug"

	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// Upload is a CSV or xlsx file that waits to be compared or imported.
type Upload struct {
	ID      string
	Name    string
	Content []byte
}

// AddUpload stores an upload.
func AddUpload(upload Upload) shopdb.Change[Upload] {
	debug.FreeOSMemory() // SQLite is about to copy the file twice, in memory that the collector does not see.
	return func(tx *shopdb.Tx) (Upload, error) {
		return upload, tx.Exec(`insert into uploads (id, name, created_at, content) values (?, ?, ?, ?)`,
			upload.ID, upload.Name, sqlite.Millis(tx.Now), upload.Content)
	}
}

// Upload returns an upload that has not been used or deleted yet.
func (s *Store) Upload(ctx context.Context, id string) (Upload, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (Upload, error) {
		return shopdb.Get(c, "upload", func(u *Upload) []any { return []any{&u.ID, &u.Name, &u.Content} },
			`select id, name, content from uploads where id = ?`, id)
	})
}
