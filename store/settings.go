package store

import (
	"context"

	"semel/orders"
)

func getSettings(c *conn) (orders.Settings, error) {
	return get(c, "settings", func(s *orders.Settings) []any {
		return []any{&s.Name, &s.Currency, &s.Country, &s.TimeZone, &s.PricesIncludeVAT, &s.Address}
	}, `select name, currency, country, time_zone, prices_include_vat, address from settings`)
}

// Settings returns the shop's settings.
func (s *Store) Settings(ctx context.Context) (orders.Settings, error) {
	return read(ctx, s, getSettings)
}

// RenameShop sets the name that the storefront goes by.
func RenameShop(name string) Change[orders.Settings] {
	return Change[orders.Settings]{func(tx *tx) (orders.Settings, error) {
		if err := tx.exec(`update settings set name = ?`, name); err != nil {
			return orders.Settings{}, err
		}
		return getSettings(tx.conn)
	}}
}

// NoteAddress remembers where the server listens, so that commands can print links to it.
func (s *Store) NoteAddress(ctx context.Context, address string) error {
	return s.write(ctx, func(tx *tx) error { return tx.exec(`update settings set address = ?1 where address != ?1`, address) })
}
