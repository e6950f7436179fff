package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"time"

	"semel/orders"
	"semel/orders/integration"
	"semel/sync/remote"
)

// maxPageBytes holds some 100,000 documents. A longer ledger has to use pages.
const maxPageBytes = 16 << 20

// Ledger reads what a destination holds from its reconcile_url.
type Ledger struct {
	sender  *Sender
	timeout time.Duration
}

// Ledger returns a ledger that calls as the sender does, and waits up to a timeout for each page.
func (s *Sender) Ledger(timeout time.Duration) Ledger { return Ledger{s, timeout} }

// Documents lists the documents that a destination has made since a time. An error ends the sequence.
func (l Ledger) Documents(ctx context.Context, to integration.Destination, since time.Time) iter.Seq2[integration.Document, error] {
	return func(yield func(integration.Document, error) bool) {
		asked := map[string]bool{}
		var anyRow, anyID bool
		var cursor string
		for {
			asked[cursor] = true
			documents, next, err := l.page(ctx, to, since, cursor)
			if err == nil && next != "" && asked[next] {
				err = errors.New("its next_cursor leads back to an earlier page")
			}
			if err != nil {
				yield(integration.Document{}, fmt.Errorf("page %d of the reconcile_url: %w", len(asked), err))
				return
			}
			for _, document := range documents {
				_, isID := orders.ParseID(document.Reference)
				anyRow = true
				anyID = anyID || isID
				// A row without a reference is a document that did not come from this shop.
				if document.Reference != "" && !yield(document, nil) {
					return
				}
			}
			cursor = next
			if cursor == "" {
				break
			}
		}
		if anyRow && !anyID {
			yield(integration.Document{}, fmt.Errorf("the reconcile_url: %w", integration.ErrNoIDs))
		}
	}
}

func (l Ledger) page(
	ctx context.Context, to integration.Destination, since time.Time, cursor string,
) (documents []integration.Document, next string, err error) {
	ctx, cancel := context.WithTimeout(ctx, l.timeout)
	defer cancel()
	address, err := url.Parse(to.ReconcileURL)
	if err != nil {
		return nil, "", errors.New("it is not a URL")
	}
	query := url.Values{"since": {since.UTC().Format(time.RFC3339)}}
	if cursor != "" {
		query.Set("cursor", cursor)
	}
	// The URL's own query may be signed, so it is kept byte for byte.
	if address.RawQuery != "" {
		address.RawQuery += "&"
	}
	address.RawQuery += query.Encode()

	answer, err := l.sender.caller.Do(ctx, remote.Call{To: to, URL: address.String(), MaxAnswerBytes: maxPageBytes + 1})
	if err != nil {
		return nil, "", err
	}
	if answer.Status != http.StatusOK {
		return nil, "", fmt.Errorf("it answered %d: %s", answer.Status, remote.Excerpt(string(answer.Body)))
	}
	if len(answer.Body) > maxPageBytes {
		return nil, "", fmt.Errorf("the answer is longer than %d MiB; split it with next_cursor", maxPageBytes>>20)
	}
	return readPage(answer.Body)
}

// readPage is strict: an order that it overlooked would be reported as missing, and then sent again.
func readPage(body []byte) (documents []integration.Document, next string, err error) {
	var members map[string]json.RawMessage
	var rows []map[string]json.RawMessage
	if json.Unmarshal(body, &members) != nil || json.Unmarshal(members["data"], &rows) != nil || rows == nil {
		return nil, "", fmt.Errorf(`the answer is not {"data": [...], "next_cursor": ...}: %s`, remote.Excerpt(string(body)))
	}
	cursor, hasCursor := members["next_cursor"]
	next, isText := textOf(cursor)
	// Without a next_cursor, any member beside data may be another way to say that more pages follow.
	if (hasCursor && !isText) || (!hasCursor && len(members) > 1) {
		return nil, "", errors.New("the answer needs a next_cursor: text, or null on the last page")
	}
	for i, row := range rows {
		reference, ok := textOf(row["order_id"])
		if !ok {
			return nil, "", fmt.Errorf("data[%d] needs an order_id", i)
		}
		if reference == "" {
			documents = append(documents, integration.Document{})
			continue
		}
		var number json.Number
		_ = json.Unmarshal(row["total"], &number) // Anything but a number leaves it empty, which Int64 rejects.
		total, err := number.Int64()
		if err != nil {
			return nil, "", fmt.Errorf("data[%d] needs a total that is a whole number of minor units, such as 1960 for 19.60", i)
		}
		name, _ := textOf(row["document"])
		documents = append(documents, integration.Document{Reference: remote.Excerpt(reference), Name: remote.Excerpt(name), Total: total})
	}
	return documents, next, nil
}
