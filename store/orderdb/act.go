package orderdb

import (
	"context"
	"time"

	"semel/orders"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/settingsdb"
)

// Act is the change that does an action to an order. The rules decide all that follows.
func Act(orderID string, action orders.Action) shopdb.Change[orders.Outcome] {
	return func(tx *shopdb.Tx) (orders.Outcome, error) {
		order, err := GetOrder(tx.Conn, orderID)
		if err != nil {
			return orders.Outcome{}, err
		}
		facts, err := getFacts(tx.Conn, order, tx.Now)
		if err != nil {
			return orders.Outcome{}, err
		}
		facts.Actor = tx.Actor
		outcome, err := order.Do(action, facts)
		if err != nil {
			return orders.Outcome{}, err
		}
		return outcome, saveOutcome(tx, order, outcome)
	}
}

// Facts returns what the rules need to know beside an order, so that a page can preview an action.
func (s *Store) Facts(ctx context.Context, order orders.Order) (orders.Facts, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (orders.Facts, error) { return getFacts(c, order, s.db.Now()) })
}

func getFacts(c *sqlite.Conn, order orders.Order, now time.Time) (facts orders.Facts, err error) {
	facts.Now = now
	if facts.Settings, err = settingsdb.GetSettings(c); err != nil {
		return facts, err
	}
	if facts.LastRestore, err = sqlite.One(c, sqlite.SingleTime, `select restored_at from settings`); err != nil {
		return facts, err
	}
	if facts.Invoices, err = invoicesOf(c, order.Number); err != nil {
		return facts, err
	}
	if facts.CardAttempts, err = cardAttemptsOf(c, order.Number); err != nil {
		return facts, err
	}
	if facts.Withdrawals, err = withdrawalsOf(c, order.Number); err != nil {
		return facts, err
	}
	if facts.StripeDiffers, err = stripeDiffers(c, order.Number); err != nil {
		return facts, err
	}
	zone, err := facts.Settings.Zone()
	if err != nil {
		return facts, err
	}
	year := now.In(zone).Year()
	if facts.NextInvoice, err = nextNumber(c, orders.Series{Name: string(orders.KindInvoice), Year: year}); err != nil {
		return facts, err
	}
	facts.NextCreditNote, err = nextNumber(c, orders.Series{Name: string(orders.KindCreditNote), Year: year})
	return facts, err
}
