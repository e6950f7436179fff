package orderdb

import (
	"cmp"
	"context"
	"slices"

	"semel/orders"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

func alertsOf(c *sqlite.Conn, orderNumber int64) ([]orders.Alert, error) {
	columns := func(a *orders.Alert) []any { return []any{&a.Kind, &a.Detail} }
	return sqlite.All(c, columns, `select kind, detail from order_alerts where order_number = ? order by kind`, orderNumber)
}

func saveAlerts(tx *shopdb.Tx, before, o orders.Order) error {
	if slices.Equal(before.Alerts, o.Alerts) {
		return nil
	}
	return cmp.Or(tx.Exec(`delete from order_alerts where order_number = ?`, o.Number), saveEach(tx, o, o.Alerts, insertAlert))
}

func insertAlert(tx *shopdb.Tx, orderNumber int64, alert orders.Alert) error {
	return tx.Exec(`insert into order_alerts (order_number, kind, detail) values (?, ?, ?)`, orderNumber, alert.Kind, alert.Detail)
}

// AlertCounts returns how many orders have each kind of alert.
func (s *Store) AlertCounts(ctx context.Context) (map[orders.AlertKind]int64, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (map[orders.AlertKind]int64, error) {
		counts := map[orders.AlertKind]int64{}
		for _, kind := range orders.AlertKinds() {
			count, err := sqlite.One(c, sqlite.Single[int64], `select count(*) from order_alerts where kind = ?`, kind)
			if err != nil {
				return nil, err
			}
			counts[kind] = count
		}
		return counts, nil
	})
}
