package orderdb

import (
	"context"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

// CardAttempt returns an attempt by its id.
func (s *Store) CardAttempt(ctx context.Context, id string) (orders.CardAttempt, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (orders.CardAttempt, error) { return getCardAttempt(c, id) })
}

// SelectCardAttempt starts a query of attempts, for [CardAttemptColumns].
const SelectCardAttempt = `
	select a.id, o.id, a.title, a.amount, o.currency, a.email, o.language, a.return_url, a.expires_at,
		a.session_id, a.url, a.state, a.failure, a.check_at, a.wallets, a.wallet_refusal
	from card_attempts a join orders o on o.number = a.order_number `

// CardAttemptColumns leave out whether the attempt is wanted, which only its order knows.
func CardAttemptColumns(a *orders.CardAttempt) []any {
	return []any{
		&a.ID, &a.OrderID, &a.Title, &a.Amount, &a.Currency, &a.Email, &a.Language, &a.ReturnURL, sqlite.Time(&a.ExpiresAt),
		&a.SessionID, &a.URL, &a.State, &a.Failure, sqlite.Time(&a.CheckAt), sqlite.AsJSON(&a.Wallets), &a.WalletRefusal,
	}
}

func cardAttemptsOf(c *sqlite.Conn, orderNumber int64) ([]orders.CardAttempt, error) {
	return sqlite.All(c, CardAttemptColumns, SelectCardAttempt+`where a.order_number = ? order by a.number`, orderNumber)
}

// findCardAttempts asks each attempt's order whether it is still wanted.
func findCardAttempts(c *sqlite.Conn, clauses string, args ...any) ([]orders.CardAttempt, error) {
	attempts, err := sqlite.All(c, CardAttemptColumns, SelectCardAttempt+clauses, args...)
	if err != nil {
		return nil, err
	}
	for i, attempt := range attempts {
		order, err := GetOrder(c, attempt.OrderID)
		if err != nil {
			return nil, err
		}
		withdrawals, err := WithdrawalsOf(c, order.Number)
		if err != nil {
			return nil, err
		}
		attempts[i].Wanted = order.Wants(attempt, withdrawals)
	}
	return attempts, nil
}

func getCardAttempt(c *sqlite.Conn, id string) (orders.CardAttempt, error) {
	attempts, err := findCardAttempts(c, `where a.id = ?`, id)
	if err != nil {
		return orders.CardAttempt{}, err
	}
	if len(attempts) == 0 {
		return orders.CardAttempt{}, check.Missing("card attempt")
	}
	return attempts[0], nil
}

// LastCardAttempt returns an order's newest attempt, or the zero attempt.
func (s *Store) LastCardAttempt(ctx context.Context, orderID string) (orders.CardAttempt, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (orders.CardAttempt, error) {
		attempts, err := findCardAttempts(c, `where o.id = ? order by a.number desc limit 1`, orderID)
		if err != nil || len(attempts) == 0 {
			return orders.CardAttempt{}, err
		}
		return attempts[0], nil
	})
}

// WalletRefusal returns why the newest payment page had to do without the wallets, or "".
func (s *Store) WalletRefusal(ctx context.Context) (string, error) {
	return shopdb.ReadOne(ctx, s.db, func(c *sqlite.Conn) (string, error) {
		refusal, _, err := sqlite.Find(c, sqlite.Single[string],
			`select wallet_refusal from card_attempts /* Scans: only to the first row. */ order by number desc limit 1`)
		return refusal, err
	})
}

// DueCardAttempts returns some live attempts that Stripe should be asked about.
func (s *Store) DueCardAttempts(ctx context.Context, most int) ([]orders.CardAttempt, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) ([]orders.CardAttempt, error) {
		return findCardAttempts(c, `where a.state = 'live' and a.check_at <= ? order by a.check_at limit ?`, sqlite.Millis(s.db.Now()), most)
	})
}

func saveCardAttempt(tx *shopdb.Tx, orderNumber int64, a orders.CardAttempt) error {
	return tx.Exec(`
		insert into card_attempts (id, order_number, title, amount, email, return_url, expires_at, state, session_id, url, failure, check_at,
			wallets, wallet_refusal)
		values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		on conflict (id) do update set state = excluded.state, session_id = excluded.session_id, url = excluded.url,
			failure = excluded.failure, check_at = excluded.check_at, wallet_refusal = excluded.wallet_refusal`,
		a.ID, orderNumber, a.Title, a.Amount, a.Email, a.ReturnURL, sqlite.Millis(a.ExpiresAt),
		a.State, a.SessionID, a.URL, a.Failure, sqlite.Millis(a.CheckAt), sqlite.AsJSON(&a.Wallets), a.WalletRefusal)
}

// stripeDiffers reports whether reconciliation has an open finding about an order's card payments.
func stripeDiffers(c *sqlite.Conn, orderNumber int64) (bool, error) {
	return sqlite.One(c, sqlite.Single[bool], `
		select exists (
			select 1 from findings where destination_number = (select number from destinations where id = ?)
				and order_number = ? and state != 'resolved' and +state = 'open')`,
		integration.Stripe.ServiceID(), orderNumber)
}

// NoteCardReport hands what Stripe has said of an attempt to its order, and returns the attempt as that leaves it.
func NoteCardReport(attemptID string, report orders.CardReport) shopdb.Change[orders.CardAttempt] {
	return func(tx *shopdb.Tx) (orders.CardAttempt, error) {
		attempt, err := getCardAttempt(tx.Conn, attemptID)
		if err != nil {
			return attempt, err
		}
		if _, err := Act(attempt.OrderID, orders.NoteCardReport{AttemptID: attemptID, Report: report})(tx); err != nil {
			return attempt, err
		}
		return getCardAttempt(tx.Conn, attemptID)
	}
}
