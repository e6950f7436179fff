package drill

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"semel/internal/practice"
	"semel/orders"
	"semel/orders/wire"
)

const (
	invoicingSettings = `{"invoicing": {"by": "semel"},
		"seller": {"name": "Drill Srl", "email": "drill@example.com", "vat_id": "IT12345678903",
			"address": {"line1": "Via Po 2", "postal_code": "10124", "city": "Torino", "country": "IT"}}}`
	billing = `{"billing": {"name": "Drill Buyer", "vat_id": "IT01234567897"}}`
)

// paidOrder places and pays an order that wants an invoice, and returns its path.
func (t trial) paidOrder(ctx context.Context) (string, error) {
	placed := t.call(ctx, t.shop.url, "POST /orders", t.key+"-order", orderBody(t.key, 2, ""))
	var order wire.Order
	if err := json.Unmarshal(placed.body, &order); err != nil {
		return "", err
	}
	path := "/orders/" + order.ID
	for _, call := range []struct{ route, body string }{
		{"PATCH /settings", invoicingSettings},
		{"PATCH " + path, billing},
		{"POST " + path + "/payments", fmt.Sprintf(`{"amount": %d}`, order.Total)},
	} {
		if _, err := callAPI[struct{}](ctx, t.harness, call.route, call.body); err != nil {
			return "", err
		}
	}
	return path, nil
}

// tenTimes makes one call ten times. The shop is killed once it has saved the first, and the last comes under a new key.
func (t trial) tenTimes(ctx context.Context, route, body, refusal string, event orders.EventType) error {
	if err := t.restart(ctx, DieAfterCommit); err != nil {
		return err
	}
	send := func() answer { return t.call(ctx, t.shop.url, route, t.key, body) }
	t.killedBeforeAnswering(send())
	if err := t.restart(ctx, NoTrap); err != nil {
		return err
	}
	answers := atOnce(attempts-2, send)
	storedSuccesses := countIf(answers, func(a answer) bool { return a.created() && a.replayed })
	t.exactly(Answers, "repeats that get the stored success", attempts-2, storedSuccesses)
	t.exactly(Answers, "different records that they name", 1, distinct(answers, answer.id))
	last := t.call(ctx, t.shop.url, route, t.key+"-anew", body)
	t.exactly(Answers, "refused under a new key as "+refusal, 1, oneIf(last.status == http.StatusUnprocessableEntity && last.Code == refusal))
	t.exactly(Log, "repeats logged as replays", attempts-2, t.logged(t.key, "replayed=true"))
	err := t.awaitDeliveries(ctx)
	calls, _ := t.inERP(ctx, t.key+"-order")
	calls = slices.DeleteFunc(calls, func(c practice.Call) bool {
		return t.count(ctx, `select count(*) from events where outward_key = ? and type = ?`, c.Key, event) == 0
	})
	t.exactly(ERP, "different "+string(event)+" events received", 1, distinct(calls, func(c practice.Call) string { return c.Key }))
	return err
}

func (t trial) invoice(ctx context.Context) error {
	err := t.invoiceTenTimes(ctx)
	t.exactly(Database, "invoices", 1, t.count(ctx, `select count(*) from invoices`))
	t.exactly(Database, "numbers spent", 1, t.count(ctx, `select coalesce(max(sequence), 0) from invoices`))
	return err
}

func (t trial) invoiceTenTimes(ctx context.Context) error {
	path, err := t.paidOrder(ctx)
	if err != nil {
		return err
	}
	return t.tenTimes(ctx, "POST "+path+"/invoice", "{}", "already_invoiced", orders.OrderInvoiced)
}

func (t trial) refund(ctx context.Context) error {
	err := t.refundTenTimes(ctx)
	t.exactly(Database, "refunds", 1, t.count(ctx, `select count(*) from refunds`))
	t.exactly(Database, "cents refunded", 490, t.count(ctx, `select sum(refunded) from orders`))
	t.exactly(Database, "credit notes", 1, t.count(ctx, `select count(*) from invoices where kind = 'credit_note'`))
	t.exactly(Database, "units still out of stock, of two", 1, fullStock-t.count(ctx, `select stock from variants where sku = ?`, t.key))
	return err
}

func (t trial) refundTenTimes(ctx context.Context) error {
	path, err := t.paidOrder(ctx)
	if err != nil {
		return err
	}
	if _, err := callAPI[wire.Invoice](ctx, t.harness, "POST "+path+"/invoice", "{}"); err != nil {
		return err
	}
	body := fmt.Sprintf(`{"amount": 490, "reference": "RMA-1", "restock": [{"sku": %q, "quantity": 1}]}`, t.key)
	return t.tenTimes(ctx, "POST "+path+"/refunds", body, "duplicate_refund", orders.OrderRefunded)
}
