package stripe

import (
	"context"
	"net/http"
	"strings"
	"time"

	api "github.com/stripe/stripe-go/v85"

	"semel/orders"
	"semel/orders/integration"
)

// Refresh takes an attempt as far as it goes: it makes its page, closes one that is no longer wanted, and
// reports what became of it. While Stripe cannot say, the attempt stays live.
func (c *Client) Refresh(ctx context.Context, account integration.StripeAccount, attempt orders.CardAttempt, now time.Time) orders.CardReport {
	sessions, id := c.as(account).V1CheckoutSessions, attempt.SessionID
	isOver := !now.Before(attempt.ExpiresAt)
	if id == "" {
		session, err := sessions.Create(ctx, pageOf(attempt))
		switch {
		case err != nil:
			// Nobody was given the page's address, if there is a page, so giving it up risks nothing.
			t := troubleOf(err)
			return unanswered("", t, t.isRefusal() || t.replayed || isOver)
		case attempt.Wanted && !isOver:
			return reportOf(session)
		}
		id = session.ID
	}
	if !attempt.Wanted {
		// This fails if the page was paid or has expired, which the query then tells.
		if session, err := sessions.Expire(ctx, id, &api.CheckoutSessionExpireParams{}); err == nil {
			return reportOf(session)
		}
	}
	session, err := sessions.Retrieve(ctx, id, nil)
	if err != nil {
		t := troubleOf(err)
		if t.status == http.StatusNotFound && isOver {
			return unanswered(id, t, true) // The keys are another account's now.
		}
		return unanswered("", t, false)
	}
	return reportOf(session)
}

func unanswered(sessionID string, t trouble, isFinal bool) orders.CardReport {
	report := orders.CardReport{State: orders.CardLive, SessionID: sessionID, Failure: t.words}
	if isFinal {
		report.State = orders.CardClosed
	}
	return report
}

// pageOf has one line, so that Stripe's total cannot differ from the order's. It takes cards
// only: the money of other methods may come days after the page has closed.
func pageOf(a orders.CardAttempt) *api.CheckoutSessionCreateParams {
	tags := map[string]string{orderTag: a.OrderID, attemptTag: a.ID}
	page := &api.CheckoutSessionCreateParams{
		Params: api.Params{IdempotencyKey: &a.ID}, Mode: new("payment"), PaymentMethodTypes: []*string{new("card")},
		ClientReferenceID: &a.OrderID, Metadata: tags, CustomerEmail: &a.Email,
		SuccessURL: &a.ReturnURL, CancelURL: &a.ReturnURL, ExpiresAt: new(a.ExpiresAt.Unix()),
		PaymentIntentData: &api.CheckoutSessionCreatePaymentIntentDataParams{Description: &a.Title, Metadata: tags},
		LineItems: []*api.CheckoutSessionCreateLineItemParams{{
			Quantity: new(int64(1)),
			PriceData: &api.CheckoutSessionCreateLineItemPriceDataParams{
				Currency: new(strings.ToLower(a.Currency)), UnitAmount: &a.Amount,
				ProductData: &api.CheckoutSessionCreateLineItemPriceDataProductDataParams{Name: &a.Title},
			},
		}},
	}
	if a.Language != "" {
		page.Locale = &a.Language
	}
	return page
}

func reportOf(session *api.CheckoutSession) orders.CardReport {
	report := orders.CardReport{State: orders.CardLive, SessionID: session.ID}
	switch {
	case session.PaymentStatus == api.CheckoutSessionPaymentStatusPaid && session.PaymentIntent != nil:
		report.State = orders.CardPaid
		report.PaymentID = session.PaymentIntent.ID
		report.Amount = session.AmountTotal
	case session.Status == api.CheckoutSessionStatusExpired:
		report.State = orders.CardClosed
	case session.Status == api.CheckoutSessionStatusOpen:
		report.URL = session.URL
	}
	return report
}

// Page asks what became of a Checkout page.
func (c *Client) Page(ctx context.Context, account integration.StripeAccount, sessionID string) (orders.CardReport, error) {
	session, err := c.as(account).V1CheckoutSessions.Retrieve(ctx, sessionID, nil)
	if err != nil {
		return orders.CardReport{}, err
	}
	return reportOf(session), nil
}

// PageOfPayment is [Client.Page] by the payment that was made there. It names no attempt if the page is not the shop's.
func (c *Client) PageOfPayment(ctx context.Context, account integration.StripeAccount, paymentID string) (attemptID string, _ orders.CardReport, _ error) {
	pages := c.as(account).V1CheckoutSessions.List(ctx, &api.CheckoutSessionListParams{PaymentIntent: &paymentID})
	if pages.Err() != nil || len(pages.Data()) == 0 {
		return "", orders.CardReport{}, pages.Err()
	}
	return pages.Data()[0].Metadata[attemptTag], reportOf(pages.Data()[0]), nil
}
