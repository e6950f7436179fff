package store

import (
	"context"

	"semel/orders"
)

// replaceImage gives a new picture a new id, so that browsers may keep one for good.
func replaceImage(tx *tx, productID int64, oldID string, image orders.Image) error {
	id := orders.NewID()
	if err := tx.exec(`insert into images (id, media_type, content) values (?, ?, ?)`, id, image.MediaType, image.Content); err != nil {
		return err
	}
	if err := tx.exec(`update products set image_id = ? where id = ?`, id, productID); err != nil {
		return err
	}
	return tx.exec(`delete from images where id = ?`, oldID)
}

// Image returns a product's picture.
func (s *Store) Image(ctx context.Context, id string) (orders.Image, error) {
	return read(ctx, s, func(c *conn) (orders.Image, error) {
		return get(c, "image", func(i *orders.Image) []any { return []any{&i.MediaType, &i.Content} },
			`select media_type, content from images where id = ?`, id)
	})
}
