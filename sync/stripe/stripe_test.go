package stripe_test

import (
	"encoding/json"
	"os/exec"
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders"
	"semel/orders/integration"
	"semel/orders/wire"
	"semel/sync/stripe"
)

// Stripe's own mock keeps no state, and checks each request against the API's description.
func TestStripesMockAcceptsEveryRequest(t *testing.T) {
	t.Parallel()
	ctx, address, now := t.Context(), FreeAddress(t), time.Now()
	mock := Tool(t, "stripe-mock-*/stripe-mock")
	StartServer(t, address, exec.CommandContext(ctx, mock, "-http-addr", address, "-https-addr", FreeAddress(t)))
	client, account := stripe.New("http://"+address, Patience), integration.StripeAccount{SecretKey: "sk_test_123"}

	attempt := liveAttempt(now)
	made := client.Refresh(ctx, account, attempt, now)
	Equal(t, "making a page", made.Failure, "")
	unwanted := attempt
	unwanted.SessionID = made.SessionID
	unwanted.Wanted = false
	Equal(t, "closing it", client.Refresh(ctx, account, unwanted, now).Failure, "")
	Must(client.Page(ctx, account, made.SessionID))
	_, _, err := client.PageOfPayment(ctx, account, "pi_1")
	OK(t, err)

	refund := orders.Refund{ID: orders.NewID(), OrderID: attempt.OrderID, Amount: 10_00, CardPayment: "pi_1"}
	body := Must(json.Marshal(wire.NewEvent(orders.Event{Entry: orders.Entry{Refund: &refund}})))
	to := integration.Destination{Stripe: account}
	result := client.Send(ctx, integration.Message{Body: body, Destination: to})
	Equal(t, "refunding, after a look", result.Outcome, integration.OutcomeConfirmed)
	Must(client.RefundsSince(ctx, account, now))
	for _, err := range client.Documents(ctx, to, now) {
		OK(t, err)
	}

	attempt.Language = "no such language"
	Equal(t, "the mock can refuse", client.Refresh(ctx, account, attempt, now).State, orders.CardClosed)
}
