package store

import (
	"context"
	"slices"

	"semel/orders"
	"semel/orders/integration"
	"semel/store/internal/sqlite"
)

// stuckSubjects leaves out the owner's own mail: an alert about that would only queue behind it.
func (s *Store) stuckSubjects(c *sqlite.Conn) ([]string, error) {
	return sqlite.All(c, sqlite.Single[string], `
		select 'keys' where exists (select 1 from keys where `+stuckKeys+`)
		union select '`+integration.Stripe.ServiceID()+`' where exists (select 1 from card_attempts a where `+unansweredCards+`)
		union select t.id from deliveries d indexed by deliveries_by_state join destinations t on t.number = d.destination_number
		where d.state in ('parked', 'pending') and (d.state = 'parked' or d.queued_at <= ?2) and t.kind != 'owner_mail'`,
		sqlite.Millis(s.db.Now()), sqlite.Millis(s.overdueSince()))
}

// RaiseAlerts mails the owner when a destination begins to have something stuck, and not again until it has had nothing.
func (s *Store) RaiseAlerts(ctx context.Context) error {
	stuck, err := read(ctx, s.db, s.stuckSubjects)
	if err != nil {
		return err
	}
	return s.db.write(ctx, func(tx *tx) error {
		mail, err := findService(tx.Conn, integration.OwnerMail)
		if err != nil || mail.ID == "" {
			return err
		}
		told, err := sqlite.All(tx.Conn, sqlite.Single[string], `delete from alerts returning subject`)
		for i := 0; err == nil && i < len(stuck); i++ {
			if err = tx.Exec(`insert into alerts (subject) values (?)`, stuck[i]); err == nil && !slices.Contains(told, stuck[i]) {
				err = alert(tx, orders.ShopStuck, stuck[i])
			}
		}
		return err
	})
}

// alertToFindings mails the owner if a run has opened a finding.
func alertToFindings(tx *tx, run Run) error {
	isNews, err := get(tx.Conn, "finding", sqlite.Single[bool], `
		select exists (select 1 from destinations where kind = 'owner_mail')
			and exists (select 1 from findings where state = 'open' and last_run_number = ? and opened_at >= ?)`, run.number, sqlite.Millis(run.StartedAt))
	if err != nil || !isNews {
		return err
	}
	return alert(tx, orders.ShopDifferences, run.DestinationID)
}

// alert queues a mail whose note is the name of the destination that it is about, if any.
func alert(tx *tx, kind orders.EventType, destinationID string) error {
	name, _, err := sqlite.Find(tx.Conn, sqlite.Single[string], `select name from destinations where id = ?`, destinationID)
	if err == nil {
		tx.actor = orders.Actor{Kind: orders.ByShop}
		_, err = queueWithoutOrder(tx, integration.OwnerMail.ServiceID(), orders.Entry{Type: kind, Note: name})
	}
	return err
}
