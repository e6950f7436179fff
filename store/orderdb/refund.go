package orderdb

import (
	"cmp"
	"context"
	"slices"

	"semel/orders"
	"semel/orders/catalogue"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

const selectRefund = `
	select r.number, r.id, o.id, r.amount, coalesce(r.reference, ''), r.state, r.card_payment, coalesce(r.provider_id, ''), r.failure, r.created_at
	from refunds r join orders o on o.number = r.order_number `

var refundColumns = sqlite.WithNumber(func(r *orders.Refund) []any {
	return []any{&r.ID, &r.OrderID, &r.Amount, &r.Reference, &r.State, &r.CardPayment, &r.ProviderID, &r.Failure, sqlite.Time(&r.CreatedAt)}
})

// Refunds lists an order's.
func (s *Store) Refunds(ctx context.Context, orderID string, paging shopdb.Paging) (shopdb.Page[orders.Refund], error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (shopdb.Page[orders.Refund], error) {
		number, err := shopdb.Get(c, "order", sqlite.Single[int64], `select number from orders where id = ?`, orderID)
		if err != nil {
			return shopdb.Page[orders.Refund]{}, err
		}
		return shopdb.QueryPage(c, paging, refundColumns, selectRefund+`where r.order_number = ? and +r.number < ? order by +r.number desc limit ?`, number)
	})
}

// Refund returns money. For a card that is an event, which the outbox carries to Stripe.
func Refund(request orders.Refund) shopdb.Change[orders.Event] {
	return func(tx *shopdb.Tx) (orders.Event, error) {
		return changeOrder(tx, request.OrderID, func(order *orders.Order) (entry orders.Entry, err error) {
			// The reference comes first: the repeat of a full refund is a duplicate, not an excess.
			existing, taken, err := sqlite.Find(tx.Conn, sqlite.Single[string], `select id from refunds where order_number = ? and ? in (reference, provider_id)`, order.Number, request.Reference)
			if taken {
				err = orders.RefundReferenceTaken(order.ID, existing)
			}
			if err != nil {
				return entry, err
			}
			cards, err := cardBalances(tx.Conn, order.Number)
			if err != nil {
				return entry, err
			}
			refund := request
			refund.ID, refund.CreatedAt, entry.Refund = orders.NewID(), tx.Now, &refund
			entry.Type, err = order.RequestRefund(&refund, cards)
			for i := 0; err == nil && i < len(refund.Restock); i++ {
				err = restock(tx, order.Number, refund.Restock[i], catalogue.Returned)
			}
			if err != nil {
				return entry, err
			}
			return entry, saveRefund(tx, order.Number, refund)
		})
	}
}

func cardBalances(c *sqlite.Conn, orderNumber int64) ([]orders.CardBalance, error) {
	return sqlite.All(c, func(b *orders.CardBalance) []any { return []any{&b.Payment, &b.Left} }, `
		select reference, amount - (select coalesce(sum(amount), 0) from refunds where order_number = p.order_number and card_payment = p.reference and state != 'failed')
		from payments p where order_number = ? and by_card order by number`, orderNumber)
}

func saveRefund(tx *shopdb.Tx, orderNumber int64, r orders.Refund) error {
	return tx.Exec(`
		insert into refunds (id, order_number, amount, reference, state, card_payment, provider_id, failure, created_at, changed_at, succeeded_at)
		values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, iif(?5 = 'succeeded', ?10, 0))
		on conflict (id) do update set provider_id = excluded.provider_id, failure = excluded.failure,
			state = excluded.state, changed_at = iif(state = excluded.state, changed_at, excluded.changed_at), succeeded_at = iif(succeeded_at > 0, succeeded_at, excluded.succeeded_at)`,
		r.ID, orderNumber, r.Amount, sqlite.NullIfEmpty(r.Reference), r.State, r.CardPayment, sqlite.NullIfEmpty(r.ProviderID), r.Failure, sqlite.Millis(r.CreatedAt), sqlite.Millis(tx.Now))
}

// NoteRefunds books what Stripe has said of some refunds. Hearing it again changes nothing.
func NoteRefunds(reports []orders.RefundReport) shopdb.Change[struct{}] {
	return func(tx *shopdb.Tx) (struct{}, error) { return struct{}{}, ApplyRefundReports(tx, reports) }
}

func ApplyRefundReports(tx *shopdb.Tx, reports []orders.RefundReport) error {
	// One that has failed makes room for the one that was made in its place.
	for _, failed := range []bool{true, false} {
		for _, report := range slices.DeleteFunc(slices.Clone(reports), func(r orders.RefundReport) bool { return (r.State == orders.RefundFailed) != failed }) {
			if err := NoteRefund(tx, report); err != nil {
				return err
			}
		}
	}
	return nil
}

func NoteRefund(tx *shopdb.Tx, report orders.RefundReport) error {
	orderID, isOurs, err := sqlite.Find(tx.Conn, sqlite.Single[string], `select o.id from payments p join orders o on o.number = order_number where by_card and reference = ?`, report.CardPayment)
	if err != nil || !isOurs {
		return err
	}
	row, known, err := sqlite.Find(tx.Conn, refundColumns, selectRefund+`where r.provider_id = ? or (r.id = ? and r.provider_id is null)`, report.ProviderID, report.RefundID)
	if err != nil || (!known && report.State == orders.RefundFailed) {
		return err
	}
	refund := row.Record
	if !known {
		// It was made in Stripe's dashboard, or a restore has forgotten it.
		refund = orders.Refund{ID: orders.NewID(), OrderID: orderID, Amount: report.Amount, CardPayment: report.CardPayment, CreatedAt: tx.Now}
	}
	_, err = changeOrder(tx, orderID, func(order *orders.Order) (entry orders.Entry, _ error) {
		if refund.Follows(report) {
			refund.Failure, entry.Refund = report.Failure, &refund
			entry.Type = order.MoveRefund(&refund, report.State)
		} else if refund.ProviderID != "" {
			return entry, nil
		}
		refund.ProviderID = cmp.Or(refund.ProviderID, report.ProviderID)
		return entry, saveRefund(tx, order.Number, refund)
	})
	return err
}

// PaymentsWithPendingRefunds returns the card payments of the refunds that Stripe has taken and not finished.
func (s *Store) PaymentsWithPendingRefunds(ctx context.Context) ([]string, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) ([]string, error) {
		return sqlite.All(c, sqlite.Single[string], `select distinct card_payment from refunds indexed by refunds_pending where state = 'pending' and provider_id is not null`)
	})
}
