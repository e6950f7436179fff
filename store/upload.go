package store

import (
	"context"

	"semel/store/internal/sqlite"
)

// Upload is a table that waits to be compared or imported.
type Upload struct {
	ID      string
	Name    string
	Content []byte
}

// AddUpload keeps a table.
func AddUpload(upload Upload) Change[Upload] {
	return func(tx *tx) (Upload, error) {
		return upload, tx.Exec(`insert into uploads (id, name, created_at, content) values (?, ?, ?, ?)`,
			upload.ID, upload.Name, sqlite.Millis(tx.now), upload.Content)
	}
}

// Upload returns a table that is still kept.
func (s *Store) Upload(ctx context.Context, id string) (Upload, error) {
	return read(ctx, s.db, func(c *sqlite.Conn) (Upload, error) {
		return get(c, "upload", func(u *Upload) []any { return []any{&u.ID, &u.Name, &u.Content} }, `select id, name, content from uploads where id = ?`, id)
	})
}
