package store

import (
	"context"
	"encoding/json"
	"sync/atomic"
	"time"

	"semel/orders"
	"semel/orders/wire"
	"semel/store/internal/sqlite"
)

// storedSettings build on the API's shape, which no later version may change.
type storedSettings struct {
	wire.Settings

	VATReviewed bool   `json:"vat_reviewed"`
	LogoID      string `json:"logo_id"`
}

func saveSettings(tx *tx, s orders.Settings) error {
	return tx.Exec(`update settings set document = ?`, sqlite.AsJSON(&storedSettings{wire.NewSettings(s), s.VATReviewed, s.LogoID}))
}

// Settings returns the shop's settings.
func (s *Store) Settings(ctx context.Context) (orders.Settings, error) {
	return readOne(ctx, s.db, getSettings)
}

// EditSettings changes the settings. Orders keep what applied when they were placed.
func EditSettings(edit orders.SettingsEdit) Change[orders.Settings] {
	return func(tx *tx) (orders.Settings, error) {
		before, err := getSettings(tx.Conn)
		if err != nil {
			return before, err
		}
		has, err := get(tx.Conn, "count", func(r *[2]bool) []any { return []any{&r[0], &r[1]} }, `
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
	}
}

// Readiness says which steps towards opening have been taken.
func (s *Store) Readiness(ctx context.Context) (orders.Readiness, error) {
	return read(ctx, s.db, func(c *sqlite.Conn) (ready orders.Readiness, err error) {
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
	return s.db.write(ctx, func(tx *tx) error { return tx.Exec(`update settings set address = ?1 where address != ?1`, address) })
}

// parsedSettings are a settings document and what it says.
type parsedSettings struct {
	document string
	settings orders.Settings
}

// lastParsed spares every order and page the parsing of the same text. It cannot be outdated, as the text is always read and compared.
var lastParsed atomic.Pointer[parsedSettings]

func getSettings(c *sqlite.Conn) (orders.Settings, error) {
	type row struct {
		document, address string
		restoredAt        time.Time
	}
	stored, err := sqlite.One(c, func(r *row) []any { return []any{&r.document, &r.address, sqlite.Time(&r.restoredAt)} },
		`select document, address, iif(waits_since > 0, restored_at, 0) from settings`)
	if err != nil {
		return orders.Settings{}, err
	}
	settings, err := parseSettings(stored.document)
	settings.Address = stored.address
	settings.RestoredAt = stored.restoredAt
	return settings, err
}

func parseSettings(document string) (orders.Settings, error) {
	if last := lastParsed.Load(); last != nil && last.document == document {
		return last.settings, nil
	}
	stored := storedSettings{Settings: wire.NewSettings(orders.DefaultSettings())}
	if err := json.Unmarshal([]byte(document), &stored); err != nil {
		return orders.Settings{}, err
	}
	settings := stored.Settings.Settings()
	settings.VATReviewed = stored.VATReviewed
	settings.LogoID = stored.LogoID
	lastParsed.Store(&parsedSettings{document, settings})
	return settings, nil
}
