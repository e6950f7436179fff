package store

import (
	"context"
	"encoding/json"
	"time"

	"semel/orders"
	"semel/orders/wire"
)

// storedSettings build on the API's shape, which no later version may change.
type storedSettings struct {
	wire.Settings

	VATReviewed bool   `json:"vat_reviewed"`
	LogoID      string `json:"logo_id"`
}

// parsedSettings spare every order and page the parsing of the same text.
type parsedSettings struct {
	orders.Settings

	document string
}

func getSettings(c *conn) (orders.Settings, error) {
	return recall(c, &c.memory.settings, struct{}{}, func() (orders.Settings, error) { return loadSettings(c) })
}

func loadSettings(c *conn) (orders.Settings, error) {
	var address string
	var restoredAt time.Time
	document, err := get(c, "settings", func(d *string) []any { return []any{d, &address, timeColumn{&restoredAt}} }, `select document, address, iif(waits_since > 0, restored_at, 0) from settings`)
	if err == nil && document != c.settings.document {
		stored := storedSettings{Settings: wire.NewSettings(orders.DefaultSettings())}
		if err := json.Unmarshal([]byte(document), &stored); err != nil {
			return orders.Settings{}, err
		}
		c.settings = parsedSettings{stored.Settings.Settings(), document}
		c.settings.VATReviewed, c.settings.LogoID = stored.VATReviewed, stored.LogoID
	}
	c.settings.Address, c.settings.RestoredAt = address, restoredAt
	return c.settings.Settings, err
}

func saveSettings(tx *tx, s orders.Settings) error {
	return tx.exec(`update settings set document = ?`, asJSON(&storedSettings{wire.NewSettings(s), s.VATReviewed, s.LogoID}))
}

// Settings returns the shop's settings.
func (s *Store) Settings(ctx context.Context) (orders.Settings, error) {
	return glance(ctx, s, getSettings)
}

// EditSettings changes the settings. Orders keep what applied when they were placed.
func EditSettings(edit orders.SettingsEdit) Change[orders.Settings] {
	return Change[orders.Settings]{func(tx *tx) (orders.Settings, error) {
		before, err := getSettings(tx.conn)
		if err != nil {
			return before, err
		}
		has, err := get(tx.conn, "count", func(r *[2]bool) []any { return []any{&r[0], &r[1]} }, `
			select /* Scans: only to the first row. */
				exists (select 1 from orders), exists (select 1 from variants) or exists (select 1 from shipping_methods) or exists (select 1 from coupons)`)
		if err != nil {
			return before, err
		}
		after := edit.Apply(before)
		if err := orders.CheckCurrencyChange(before.Currency, after.Currency, has[0], has[1]); err != nil {
			return before, err
		}
		return after, saveSettings(tx, after)
	}}
}

// Readiness says which steps towards opening have been taken.
func (s *Store) Readiness(ctx context.Context) (orders.Readiness, error) {
	return read(ctx, s, func(c *conn) (ready orders.Readiness, err error) {
		settings, err := getSettings(c)
		if err != nil {
			return ready, err
		}
		methods, err := listShippingMethods(c)
		if err != nil {
			return ready, err
		}
		ready = settings.Readiness(methods)
		_, err = get(c, "count", func(*struct{}) []any { return []any{&ready.Product, &ready.Mail, &ready.ERP} },
			`select /* Scans: only to the first row. */ exists (select 1 from products where published),
				exists (select 1 from destinations where kind = 'buyer_mail'),
				exists (select 1 from destinations where `+ordinary+`)`)
		return ready, err
	})
}

// NoteAddress remembers by which address the shop is reached, for the links in mail and from commands.
func (s *Store) NoteAddress(ctx context.Context, address string) error {
	return s.write(ctx, func(tx *tx) error { return tx.exec(`update settings set address = ?1 where address != ?1`, address) })
}
