package store

import (
	"context"
	"time"

	"semel/orders"
	"semel/orders/integration"
	"semel/store/integrationdb"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/orderdb"
)

func countColumns(c *integration.Counts) []any {
	return []any{&c.Orders, &c.Takings, &c.Retries, &c.DuplicatesBlocked}
}

// stuckKeys selects the keys whose holder stopped, as of ?1.
const stuckKeys = `lease_until is not null and lease_until <= ?1 and +expires_at > ?1`

func (s *Store) overdueSince() time.Time { return s.db.Now().Add(-s.options.StuckAfter) }

func (s *Store) countStuck(c *sqlite.Conn) (integration.Stuck, error) {
	return shopdb.Get(c, "count", func(n *integration.Stuck) []any { return []any{&n.Keys, &n.Parked, &n.Overdue} }, `
		select (select count(*) from keys where `+stuckKeys+`),
			(select count(*) from deliveries where state = 'parked'),
			(select count(*) from deliveries where state = 'pending' and queued_at <= ?2)`,
		sqlite.Millis(s.db.Now()), sqlite.Millis(s.overdueSince()))
}

// Signals returns the totals, and what is stuck now.
func (s *Store) Signals(ctx context.Context) (integration.Signals, error) {
	return readWithRepeats(ctx, s, func(c *sqlite.Conn) (integration.Signals, error) {
		signals, err := shopdb.Get(c, "count", func(s *integration.Signals) []any { return append(countColumns(&s.Counts), &s.OpenFindings) }, `
			select coalesce(sum(orders), 0), coalesce(sum(takings), 0), coalesce(sum(retries), 0), coalesce(sum(duplicates_blocked), 0),
				(select count(*) from findings where state = 'open')
			from hourly_counts`)
		if err != nil {
			return signals, err
		}
		signals.Add(s.repeats.counts())
		signals.Stuck, err = s.countStuck(c)
		return signals, err
	})
}

// Days returns the last days of a time zone's calendar, oldest first and today last.
func (s *Store) Days(ctx context.Context, zone *time.Location, count int) ([]integration.Day, error) {
	year, month, today := s.db.Now().In(zone).Date()
	startOf := func(i int) time.Time { return time.Date(year, month, today-count+1+i, 0, 0, 0, 0, zone) }
	return readWithRepeats(ctx, s, func(c *sqlite.Conn) (days []integration.Day, err error) {
		for i := range count {
			day, err := shopdb.Get(c, "count", func(d *integration.Day) []any { return append(countColumns(&d.Counts), &d.MostStuck) }, `
				select coalesce(sum(orders), 0), coalesce(sum(takings), 0), coalesce(sum(retries), 0), coalesce(sum(duplicates_blocked), 0),
					coalesce(max(most_stuck), 0)
				from hourly_counts where hour > ? and hour <= ?`,
				// An hour belongs to the day in which it ends, so that today has the current one in any zone.
				sqlite.Millis(startOf(i).Add(-time.Hour)), sqlite.Millis(startOf(i+1).Add(-time.Hour)))
			if err != nil {
				return nil, err
			}
			day.Date = startOf(i)
			days = append(days, day)
		}
		stuck, err := s.countStuck(c)
		last := &days[count-1]
		last.Add(s.repeats.counts())
		last.MostStuck = max(last.MostStuck, stuck.Total())
		return days, err
	})
}

// sampleStuck keeps each hour's highest number of stuck things, for the chart.
func (s *Store) sampleStuck(ctx context.Context) error {
	stuck, err := shopdb.Read(ctx, s.db, s.countStuck)
	if err != nil || stuck.Total() == 0 {
		return err
	}
	return s.db.Write(ctx, func(tx *shopdb.Tx) error {
		return tx.Exec(`
			insert into hourly_counts (hour, most_stuck) values (?1, ?2)
			on conflict (hour) do update set most_stuck = ?2 where most_stuck < ?2`, sqlite.Millis(tx.Now.Truncate(time.Hour)), stuck.Total())
	})
}

// StuckThings are the newest of what the signal "stuck" counts.
type StuckThings struct {
	Count   integration.Stuck
	Keys    []integration.KeyHistory
	Parked  []integration.Delivery
	Overdue []integration.Delivery
	Cards   []orders.CardAttempt // listed, although the signal does not count them
}

// Stuck returns up to a number of stuck things of each kind.
func (s *Store) Stuck(ctx context.Context, limit int) (StuckThings, error) {
	return readWithRepeats(ctx, s, func(c *sqlite.Conn) (things StuckThings, err error) {
		if things.Count, err = s.countStuck(c); err != nil {
			return things, err
		}
		if things.Keys, err = s.keyHistories(c, `where `+stuckKeys+` order by +id desc limit ?2`, sqlite.Millis(s.db.Now()), limit); err != nil {
			return things, err
		}
		if things.Cards, err = s.listUnansweredCards(c, limit); err != nil {
			return things, err
		}
		paging := Paging{Limit: limit}
		parked, err := integrationdb.ListDeliveries(c, integrationdb.DeliveryFilter{State: integration.Parked}, paging)
		if err != nil {
			return things, err
		}
		overdueFilter := integrationdb.DeliveryFilter{State: integration.Pending, QueuedBy: s.overdueSince()}
		overdue, err := integrationdb.ListDeliveries(c, overdueFilter, paging)
		things.Parked = parked.Items
		things.Overdue = overdue.Items
		return things, err
	})
}

// Backlogs returns the backlog of every destination, by its id.
func (s *Store) Backlogs(ctx context.Context) (map[string]integration.Backlog, error) {
	rows, err := shopdb.Read(ctx, s.db, func(c *sqlite.Conn) ([]integration.Backlog, error) {
		return sqlite.All(c, func(b *integration.Backlog) []any {
			return []any{
				&b.DestinationID, &b.Name, &b.Paused, &b.Trouble.Kind, sqlite.Time(&b.Trouble.Since), &b.FailingID, &b.HasAccepted,
				&b.Pending, &b.Parked, &b.AwaitingOrder, &b.Orders, sqlite.Time(&b.OldestAt),
			}
		}, `
			select t.id, t.name, t.paused, t.trouble, t.trouble_since,
				coalesce(min(d.id) filter (where d.state = 'pending' and not d.waiting and d.last_outcome != '' and d.order_number > 0), ''),
				exists (select 1 from deliveries where state in ('delivered', 'confirmed') and destination_number = t.number),
				count(*) filter (where d.state = 'pending'), count(*) filter (where d.state = 'parked'),
				count(*) filter (where d.waiting and `+orderdb.AwaitsOrder+`),
				count(*) filter (where d.state = 'pending' and not d.waiting and d.order_number > 0), min(d.queued_at)
			from destinations t left join deliveries d indexed by deliveries_by_state
				on d.state in ('pending', 'parked') and d.destination_number = t.number
			where t.removed_at = 0 group by t.number`)
	})
	backlogs := map[string]integration.Backlog{}
	for _, backlog := range rows {
		if backlog.Trouble.IsOutage() && backlog.OldestAt.After(backlog.Trouble.Since) {
			backlog.Trouble.Since = backlog.OldestAt // Before that nothing was being sent, so it may have worked.
		}
		backlogs[backlog.DestinationID] = backlog
	}
	return backlogs, err
}

// unansweredCards selects the attempts whose page had expired by ?2, and of which Stripe has still said nothing.
const unansweredCards = `a.state = 'live' and +a.expires_at <= ?2`

func (s *Store) listUnansweredCards(c *sqlite.Conn, most int) ([]orders.CardAttempt, error) {
	const query = orderdb.SelectCardAttempt + `where ` + unansweredCards + ` limit ?1`
	return sqlite.All(c, orderdb.CardAttemptColumns, query, most, sqlite.Millis(s.overdueSince()))
}
