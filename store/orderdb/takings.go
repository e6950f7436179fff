package orderdb

import (
	"context"
	"time"

	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/tax"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/settingsdb"
)

// Takings adds up the payments and refunds of a period. Years of them take a while, so it has a connection of its own.
func (s *Store) Takings(ctx context.Context, period calendar.Period) ([]*orders.TakingsRow, error) {
	takings := orders.Takings{}
	err := sqlite.WithFile(ctx, s.db.Folder.File(), sqlite.ReadOnly, func(c *sqlite.Conn) error {
		settings, err := settingsdb.GetSettings(c)
		if err != nil {
			return err
		}
		zone, err := settings.Zone()
		if err != nil {
			return err
		}
		return sqlite.Each(c, sqlite.Single[int64], func(number int64) error { return addTakings(c, takings, number, period, zone) }, `
			select order_number from payments where created_at >= ?1 and created_at < ?2
			union select order_number from refunds where changed_at >= ?1 and changed_at < ?2
			union select order_number from refunds where succeeded_at >= max(?1, 1) and succeeded_at < ?2`, sqlite.Millis(period.From), shopdb.UntilOf(period))
	})
	return takings.Rows(), err
}

func addTakings(c *sqlite.Conn, takings orders.Takings, orderNumber int64, period calendar.Period, zone *time.Location) error {
	var invoiced bool
	bill, err := sqlite.All(c, func(v *tax.VAT) []any { return []any{&v.Rate, &v.Net, &v.Tax, &invoiced} },
		`select rate, net, tax, invoice_number != '' from order_vat join orders on number = order_number where order_number = ? order by rate desc`, orderNumber)
	if err != nil {
		return err
	}
	flows, err := sqlite.All(c, func(f *orders.Cashflow) []any { return []any{sqlite.Time(&f.At), &f.Amount} }, `
		select at, amount from (
			select created_at at, amount, 0 kind, number from payments where order_number = ?1
			union all select succeeded_at, -amount, 1, number from refunds where order_number = ?1 and succeeded_at > 0
			union all select changed_at, amount, 2, number from refunds where order_number = ?1 and succeeded_at > 0 and state = 'failed')
		order by at, kind, number`, orderNumber)
	takings.Add(bill, invoiced, flows, period, zone)
	return err
}
