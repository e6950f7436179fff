package orderdb

import (
	"context"
	"time"

	"semel/orders"
	"semel/orders/calendar"
	"semel/orders/check"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/settingsdb"
)

const fromOverdue = ` from orders indexed by orders_by_due_day where due_on != '' and due > 0 and due_on < ? `

// OverdueNumbers returns the numbers of the orders that are overdue on a day, the longest first, to one past [check.MaxCounted].
func (s *Store) OverdueNumbers(ctx context.Context, today string) ([]int64, error) {
	return shopdb.ReadOne(ctx, s.db, func(c *sqlite.Conn) ([]int64, error) {
		return sqlite.All(c, sqlite.Single[int64], `select number`+fromOverdue+`order by due_on limit ?`, today, check.MaxCounted+1)
	})
}

// toRemind passes over the orders that [orders.Remind] would refuse, so that they cannot fill every batch.
func toRemind(c *sqlite.Conn, today string) ([]string, error) {
	var steps []string // the last due date that has reached each
	for _, days := range orders.ReminderDays() {
		steps = append(steps, calendar.AddDays(today, -int(days)))
	}
	return sqlite.All(c, sqlite.Single[string], `select id`+fromOverdue+`
		and customer_email != '' and reminders < (select count(*) from json_each(?) where due_on <= value)
		and not exists (select 1 from withdrawals where order_number = orders.number and +handled_at = 0) limit ?`,
		today, sqlite.AsJSON(&steps), shopdb.SweepBatch)
}

// RemindAll sends a batch of the reminders that are due, and counts them.
func RemindAll(tx *shopdb.Tx) (sent int64, _ error) {
	settings, err := settingsdb.GetSettings(tx.Conn)
	if err != nil {
		return 0, err
	}
	ids, err := toRemind(tx.Conn, settings.DayOf(tx.Now))
	if err != nil {
		return 0, err
	}
	for _, id := range ids {
		refusal, err := TryAct(tx, id, orders.Remind{})
		if err != nil {
			return 0, err
		}
		if isSent := refusal == nil; !isSent {
			break // The shop does not mail now, so the others would be refused too.
		}
		sent++
	}
	tx.OrderID = "" // The write is about no single order.
	return sent, nil
}

// SendReminders sends those that are due, if the settings say so. It waits out a clock that has jumped.
func (s *Store) SendReminders(ctx context.Context) error {
	settings, err := shopdb.ReadOne(ctx, s.db, settingsdb.GetSettings)
	if now := s.db.Clock.Read(); err != nil || !settings.Reminds || now.Latest.Sub(now.Earliest) > time.Hour {
		return err
	}
	return s.db.InBatches(ctx, func(tx *shopdb.Tx) (int64, error) {
		tx.Actor = orders.Actor{Kind: orders.ByShop}
		return RemindAll(tx)
	})
}
