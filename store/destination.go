package store

import (
	"context"

	"semel/orders"
)

const selectDestination = `
	select number, id, name, kind, url, secret, events, headers, concurrency, expects_receipt, key_retention,
		reconcile_url, paused, revision, created_at
	from destinations `

var destinationColumns = withNumber(func(d *orders.Destination) []any {
	return []any{
		&d.ID, &d.Name, &d.Kind, &d.URL, &d.Secret, asJSON(&d.Events), asJSON(&d.Headers), &d.Concurrency,
		&d.ExpectsReceipt, &d.KeyRetention, &d.ReconcileURL, &d.Paused, &d.Revision, timeColumn{&d.CreatedAt},
	}
})

func getDestination(c *conn, id string) (orders.Destination, error) {
	row, err := get(c, "destination", destinationColumns, selectDestination+`where id = ?`, id)
	return row.record, err
}

// Destination returns a destination by its id.
func (s *Store) Destination(ctx context.Context, id string) (orders.Destination, error) {
	return read(ctx, s, func(c *conn) (orders.Destination, error) { return getDestination(c, id) })
}

// Destinations lists the destinations.
func (s *Store) Destinations(ctx context.Context, paging Paging) (Page[orders.Destination], error) {
	return read(ctx, s, func(c *conn) (Page[orders.Destination], error) {
		return page(c, paging, destinationColumns, selectDestination+`where number < ? order by number desc limit ?`)
	})
}

// AddDestination makes a destination. It is told of events from now on.
func AddDestination(id string, edit orders.DestinationEdit) Change[orders.Destination] {
	return Change[orders.Destination]{func(tx *tx) (orders.Destination, error) {
		destination := edit.Apply(orders.NewDestination(id, tx.now))
		return destination, saveDestination(tx, destination)
	}}
}

// EditDestination changes a destination. As that may be the cure for its
// failures, its deliveries stop backing off.
func EditDestination(id string, edit orders.DestinationEdit) Change[orders.Destination] {
	return Change[orders.Destination]{func(tx *tx) (orders.Destination, error) {
		destination, err := getDestination(tx.conn, id)
		if err != nil {
			return destination, err
		}
		destination = edit.Apply(destination)
		if err := saveDestination(tx, destination); err != nil {
			return destination, err
		}
		return destination, endBackoff(tx, id)
	}}
}

func saveDestination(tx *tx, d orders.Destination) error {
	return tx.exec(`
		insert into destinations (id, name, kind, url, secret, events, headers, concurrency, expects_receipt, key_retention,
			reconcile_url, paused, revision, created_at)
		values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		on conflict (id) do update set name = excluded.name, kind = excluded.kind, url = excluded.url, events = excluded.events,
			headers = excluded.headers, concurrency = excluded.concurrency, expects_receipt = excluded.expects_receipt,
			key_retention = excluded.key_retention, reconcile_url = excluded.reconcile_url, paused = excluded.paused,
			revision = excluded.revision`,
		d.ID, d.Name, d.Kind, d.URL, d.Secret, asJSON(&d.Events), asJSON(&d.Headers), d.Concurrency, d.ExpectsReceipt,
		d.KeyRetention, d.ReconcileURL, d.Paused, d.Revision, millis(d.CreatedAt))
}
