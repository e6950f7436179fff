// Package cashier keeps the shop's books in step with Stripe. Whatever prompts it, be it a buyer,
// a webhook or the clock, it asks Stripe and books the answer.
package cashier

import (
	"context"
	"fmt"
	"net/http"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/store"
	"semel/store/orderdb"
	"semel/sync/stripe"
)

// Cashier follows card payments.
type Cashier struct {
	store  *store.Store
	stripe *stripe.Client
}

// New returns a cashier.
func New(db *store.Store, client *stripe.Client) *Cashier { return &Cashier{db, client} }

func (c *Cashier) account(ctx context.Context) (integration.StripeAccount, error) {
	service, err := c.store.Service(ctx, integration.Stripe)
	return service.Stripe, err
}

// Refresh brings an attempt up to date, if it is live.
func (c *Cashier) Refresh(ctx context.Context, attempt orders.CardAttempt) (orders.CardAttempt, error) {
	if attempt.State != orders.CardLive {
		return attempt, nil
	}
	account, err := c.account(ctx)
	if err != nil {
		return attempt, err
	}
	report := c.stripe.Refresh(ctx, account, attempt, c.store.Now())
	return store.Apply(ctx, c.store, store.As(orders.ByStripe, orderdb.NoteCardReport(attempt.ID, report)))
}

// HandleWebhook acts on a webhook, once per event. After an error, Stripe is to send it again.
func (c *Cashier) HandleWebhook(ctx context.Context, body []byte, signature string) error {
	account, err := c.account(ctx)
	if err != nil {
		return err
	}
	notice, err := stripe.ReadNotice(account, body, signature)
	if err != nil || notice.AttemptID+notice.PaymentID == "" {
		return err
	}
	change, isOurs, err := c.askAbout(ctx, account, notice)
	if err != nil || !isOurs {
		return err
	}
	key := store.Key{
		Scope: "stripe", Value: notice.ID, Fingerprint: store.Fingerprint(http.MethodPost, notice.Type, nil),
		Actor: orders.Actor{Kind: orders.ByStripe}, Request: notice.Type, Wait: true,
	}
	_, err = store.Once(ctx, c.store, key, change, store.Reply[struct{}]{
		Done:    func(struct{}) (store.Answer, error) { return store.Answer{Status: http.StatusOK}, nil },
		Refused: func(refusal *check.Refusal) (store.Answer, error) { return store.Answer{}, refusal },
	})
	return err
}

// askAbout books a payment before its refunds, as the notice of a refund can overtake that of the payment.
func (c *Cashier) askAbout(ctx context.Context, account integration.StripeAccount, notice stripe.Notice) (change store.Change[struct{}], isOurs bool, err error) {
	var page orders.CardReport
	var refunds []orders.RefundReport
	if notice.PaymentID == "" {
		page, err = c.stripe.Page(ctx, account, notice.SessionID)
	} else if notice.AttemptID, page, err = c.stripe.PageOfPayment(ctx, account, notice.PaymentID); err == nil {
		refunds, err = c.stripe.RefundsOf(ctx, account, notice.PaymentID)
	}
	if err != nil {
		return change, false, fmt.Errorf("%w: %w", orders.ErrStripeSilent, err)
	}
	if _, err = c.store.CardAttempt(ctx, notice.AttemptID); check.IsMissing(err) {
		return change, false, nil // The account may serve other shops too.
	}
	return store.Then(orderdb.NoteCardReport(notice.AttemptID, page), orderdb.NoteRefunds(refunds)), true, err
}
