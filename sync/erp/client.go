package erp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/bojanz/currency"

	"semel/orders/integration"
	"semel/sync/remote"
)

// maxAnswerBytes holds the products of the longest order many times over.
const maxAnswerBytes = 4 << 20

// Client makes JSON calls to one destination.
type Client struct {
	To integration.Destination

	caller  *remote.Caller
	timeout time.Duration
}

// Post makes one call, and waits one timeout for its answer.
func (c Client) Post(ctx context.Context, url string, header map[string]string, arguments any) (remote.Answer, error) {
	body, err := json.Marshal(arguments)
	if err != nil {
		return remote.Answer{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	return c.caller.Do(ctx, remote.Call{To: c.To, URL: url, Header: header, Body: body, MaxAnswerBytes: maxAnswerBytes})
}

// UnexpectedAnswer is the error for an answer that the ERP's protocol does not explain.
func UnexpectedAnswer(answer remote.Answer) error {
	if answer.Status < http.StatusInternalServerError && answer.Status != http.StatusTooManyRequests {
		return integration.Obstacle{Kind: integration.BadAddress, Subject: fmt.Sprint("HTTP ", answer.Status)}
	}
	result := integration.Result{Outcome: integration.OutcomeUnknown, Status: answer.Status, Answer: remote.Excerpt(string(answer.Body))}
	return remote.Failure{Result: result}
}

// MinorUnits converts an ERP's total.
func MinorUnits(decimal, currencyCode string) (int64, error) {
	amount, err := currency.NewAmount(decimal, currencyCode)
	if err != nil {
		return 0, fmt.Errorf("a sale's total cannot be read: %w", err)
	}
	return amount.Round().Int64()
}
