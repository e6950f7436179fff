package orderdb

import (
	"context"

	"semel/orders"
	"semel/orders/integration"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/settingsdb"
)

const SelectCardAttempt = `
	select a.id, o.id, a.title, a.amount, o.currency, a.email, o.language, a.return_url, a.expires_at, a.session_id, a.url, a.state, a.failure,
		o.status != 'cancelled' and o.total - o.paid = a.amount
	from card_attempts a join orders o on o.number = a.order_number `

func CardAttemptColumns(a *orders.CardAttempt) []any {
	return []any{
		&a.ID, &a.OrderID, &a.Title, &a.Amount, &a.Currency, &a.Email, &a.Language, &a.ReturnURL, sqlite.Time(&a.ExpiresAt),
		&a.SessionID, &a.URL, &a.State, &a.Failure, &a.Wanted,
	}
}

func getCardAttempt(c *sqlite.Conn, id string) (orders.CardAttempt, error) {
	return shopdb.Get(c, "card attempt", CardAttemptColumns, SelectCardAttempt+`where a.id = ?`, id)
}

// lastCardAttempt returns the zero attempt if there is none. If one is live, it is the last.
func lastCardAttempt(c *sqlite.Conn, orderID string) (orders.CardAttempt, error) {
	attempt, _, err := sqlite.Find(c, CardAttemptColumns, SelectCardAttempt+`where o.id = ? order by a.number desc limit 1`, orderID)
	return attempt, err
}

// CardAttempt returns an attempt by its id.
func (s *Store) CardAttempt(ctx context.Context, id string) (orders.CardAttempt, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (orders.CardAttempt, error) { return getCardAttempt(c, id) })
}

// LastCardAttempt returns an order's, or the zero attempt.
func (s *Store) LastCardAttempt(ctx context.Context, orderID string) (orders.CardAttempt, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (orders.CardAttempt, error) { return lastCardAttempt(c, orderID) })
}

// DueCardAttempts returns some live attempts that Stripe should be asked about.
func (s *Store) DueCardAttempts(ctx context.Context, most int) ([]orders.CardAttempt, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) ([]orders.CardAttempt, error) {
		return sqlite.All(c, CardAttemptColumns, SelectCardAttempt+`where a.state = 'live' and a.check_at <= ? order by a.check_at limit ?`, sqlite.Millis(s.db.Now()), most)
	})
}

// BeginCardPayment records the call that makes a Checkout page, unless the order has a live one. The buyer returns to a path of the shop.
func BeginCardPayment(orderID, title, returnPath string) shopdb.Change[orders.CardAttempt] {
	return func(tx *shopdb.Tx) (attempt orders.CardAttempt, err error) {
		order, err := GetOrder(tx.Conn, orderID)
		if err != nil {
			return attempt, err
		}
		settings, err := settingsdb.GetSettings(tx.Conn)
		if err == nil {
			err = order.CheckCardPayable(settings, tx.Now)
		}
		if err == nil {
			err = checkStripeAgrees(tx.Conn, order)
		}
		if err != nil {
			return attempt, err
		}
		tx.OrderID = orderID
		if attempt, err = lastCardAttempt(tx.Conn, orderID); err != nil || attempt.State == orders.CardLive {
			return attempt, err
		}
		attempt = order.NewCardAttempt(title, settings.Address+returnPath, tx.Now)
		return attempt, tx.Exec(`
			insert into card_attempts (id, order_number, title, amount, email, return_url, expires_at, state, check_at) values (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			attempt.ID, order.Number, attempt.Title, attempt.Amount, attempt.Email, attempt.ReturnURL, sqlite.Millis(attempt.ExpiresAt), attempt.State, sqlite.Millis(tx.Now.Add(orders.CardCheckEvery)))
	}
}

// checkStripeAgrees refuses an order for which Stripe holds money that the shop does not know of.
func checkStripeAgrees(c *sqlite.Conn, order orders.Order) error {
	differs, err := shopdb.Get(c, "finding", sqlite.Single[bool], `
		select exists (select 1 from findings where destination_number = (select number from destinations where id = ?) and order_number = ? and state != 'resolved' and +state = 'open')`,
		integration.Stripe.ServiceID(), order.Number)
	if differs {
		return order.PaymentInDoubt()
	}
	return err
}

// NoteCardReport books what Stripe has said of an attempt. Money is booked once, and no later word undoes it.
func NoteCardReport(attemptID string, report orders.CardReport) shopdb.Change[orders.CardAttempt] {
	return func(tx *shopdb.Tx) (orders.CardAttempt, error) {
		attempt, err := getCardAttempt(tx.Conn, attemptID)
		if err != nil || attempt.State == orders.CardPaid || (attempt.State == orders.CardClosed && report.State != orders.CardPaid) {
			return attempt, err
		}
		if report.State == orders.CardClosed && report.SessionID == "" && attempt.SessionID != "" {
			// It was given up as a page that nobody knows, and meanwhile a buyer was sent there.
			return attempt, nil
		}
		tx.OrderID = attempt.OrderID
		err = tx.Exec(`
			update card_attempts set state = ?1, session_id = iif(?2 = '', session_id, ?2), url = iif(?2 = '' and ?1 = 'live', url, ?3), failure = ?4, check_at = ?5 where id = ?6`,
			report.State, report.SessionID, report.URL, report.Failure, sqlite.Millis(tx.Now.Add(orders.CardCheckEvery)), attemptID)
		if err == nil && report.State == orders.CardPaid {
			err = payByCard(tx, orders.Payment{OrderID: attempt.OrderID, Amount: report.Amount, Reference: report.PaymentID, ByCard: true})
		}
		if err != nil {
			return attempt, err
		}
		return getCardAttempt(tx.Conn, attemptID)
	}
}

func payByCard(tx *shopdb.Tx, payment orders.Payment) error {
	// Somebody may have recorded it by hand, under Stripe's reference.
	known, err := tx.Change(`update payments set by_card = true where order_number = (select number from orders where id = ?) and reference = ?`, payment.OrderID, payment.Reference)
	if err == nil && known == 0 {
		_, err = RecordPayment(payment)(tx)
	}
	return err
}

// recheckCard has an order's Checkout page looked at now, as it asks for money that is no longer due.
func recheckCard(tx *shopdb.Tx, orderNumber int64) error {
	return tx.Exec(`update card_attempts set check_at = 0 where order_number = ? and state = 'live'`, orderNumber)
}

// ReleaseHolds cancels the unpaid orders whose hold has ended. One with a live attempt waits until Stripe has said what became of it,
// and all wait after a restore, which may have forgotten their payment.
func (s *Store) ReleaseHolds(ctx context.Context) error {
	due := func(c *sqlite.Conn) ([]string, error) {
		return sqlite.All(c, sqlite.Single[string], `
			select id from orders o indexed by orders_by_hold where hold_until > 0 and hold_until <= ? and (select waits_since = 0 from settings)
				and not exists (select 1 from card_attempts where order_number = o.number and state = 'live') limit ?`, sqlite.Millis(s.db.Clock.Read().Earliest), shopdb.SweepBatch)
	}
	if ids, err := shopdb.Read(ctx, s.db, due); err != nil || len(ids) == 0 {
		return err
	}
	return s.db.InBatches(ctx, func(tx *shopdb.Tx) (int64, error) {
		tx.Actor = orders.Actor{Kind: orders.ByShop}
		ids, err := due(tx.Conn)
		for i := 0; err == nil && i < len(ids); i++ {
			_, err = CancelOrder(ids[i])(tx)
		}
		return int64(len(ids)), err
	})
}
