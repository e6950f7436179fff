package store

import (
	"context"
	"slices"

	"semel/orders"
	"semel/orders/integration"
	"semel/store/integrationdb"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// stuckSubjects returns the ids of the destinations that have something stuck, and "keys" if a key is stuck.
// It leaves out the owner's own mail: an alert about that would only queue behind it.
func (s *Store) stuckSubjects(c *sqlite.Conn) ([]string, error) {
	return sqlite.All(c, sqlite.Single[string], `
		select 'keys' where exists (select 1 from keys where `+stuckKeys+`)
		union select '`+integration.Stripe.ServiceID()+`' where exists (select 1 from card_attempts a where `+unansweredCards+`)
		union select t.id from deliveries d indexed by deliveries_by_state join destinations t on t.number = d.destination_number
		where d.state in ('parked', 'pending') and (d.state = 'parked' or d.queued_at <= ?2) and t.kind != 'owner_mail'`,
		sqlite.Millis(s.db.Now()), sqlite.Millis(s.overdueSince()))
}

// RaiseAlerts mails the owner when something gets stuck at a destination, and not again until all there was cleared.
func (s *Store) RaiseAlerts(ctx context.Context) error {
	stuck, err := shopdb.Read(ctx, s.db, s.stuckSubjects)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *shopdb.Tx) error {
		mail, err := integrationdb.FindService(tx.Conn, integration.OwnerMail)
		if err != nil || mail.ID == "" {
			return err
		}
		alerted, err := sqlite.All(tx.Conn, sqlite.Single[string], `delete from alerts returning subject`)
		if err != nil {
			return err
		}
		for _, subject := range stuck {
			if err := tx.Exec(`insert into alerts (subject) values (?)`, subject); err != nil {
				return err
			}
			if slices.Contains(alerted, subject) {
				continue
			}
			if err := integrationdb.AlertOwner(tx, orders.ShopStuck, subject); err != nil {
				return err
			}
		}
		return nil
	})
}
