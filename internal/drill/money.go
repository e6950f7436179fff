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
	invoicingSettings = `{"invoicing": {"by": "semel"}, "seller": {"name": "Drill Srl", "email": "drill@example.com", "vat_id": "IT12345678903",
		"address": {"line1": "Via Po 2", "postal_code": "10124", "city": "Torino", "country": "IT"}}}`
	billing = `{"billing": {"name": "Drill Buyer", "vat_id": "IT01234567897"}}`
)

// paidOrder places an order that wants an invoice, and returns its path.
func (t trial) paidOrder(ctx context.Context) (string, error) {
	var order wire.Order
	err := json.Unmarshal(t.call(ctx, t.shop.url, "POST /orders", t.key+"-order", orderBody(t.key, 2, "")).body, &order)
	path := "/orders/" + order.ID
	for _, call := range [][2]string{
		{"PATCH /settings", invoicingSettings}, {"PATCH " + path, billing}, {"POST " + path + "/payments", fmt.Sprintf(`{"amount": %d}`, order.Total)},
	} {
		if err == nil {
			_, err = ask[struct{}](ctx, t.bench, call[0], call[1])
		}
	}
	return path, err
}

// tenTimes makes a call of which the first is killed once it is saved, and the last comes under a new key.
func (t trial) tenTimes(ctx context.Context, route, body, refusal string, event orders.EventType) error {
	if err := t.restart(ctx, DieAfterCommit); err != nil {
		return err
	}
	send := func() answer { return t.call(ctx, t.shop.url, route, t.key, body) }
	first := send()
	t.exactly(Fault, "shops killed before they answered", 1, t.deaths()*oneIf(first.lost()))
	if err := t.restart(ctx, NoTrap); err != nil {
		return err
	}
	answers := atOnce(attempts-2, send)
	t.exactly(Answers, "repeats that get the stored success", attempts-2, countIf(answers, func(a answer) bool { return a.created() && a.replayed }))
	t.exactly(Answers, "different records that they name", 1, distinct(answers, func(a answer) string { return a.ID }))
	last := t.call(ctx, t.shop.url, route, t.key+"-anew", body)
	t.exactly(Answers, "refused under a new key as "+refusal, 1, oneIf(last.status == http.StatusUnprocessableEntity && last.Code == refusal))
	t.exactly(Log, "repeats logged as replays", attempts-2, t.logged(t.key, "replayed=true"))
	err := t.awaitDeliveries(ctx)
	calls, _ := t.inERP(ctx, t.key+"-order")
	t.exactly(ERP, "different "+string(event)+" events received", 1, distinct(slices.DeleteFunc(calls, func(c practice.Call) bool {
		return t.count(ctx, `select count(*) from events where outward_key = ? and type = ?`, c.Key, event) == 0
	}), func(c practice.Call) string { return c.Key }))
	return err
}

func (t trial) invoice(ctx context.Context) error {
	path, err := t.paidOrder(ctx)
	if err == nil {
		err = t.tenTimes(ctx, "POST "+path+"/invoice", "{}", "already_invoiced", orders.OrderInvoiced)
	}
	t.exactly(Database, "invoices", 1, t.count(ctx, `select count(*) from invoices`))
	t.exactly(Database, "numbers spent", 1, t.count(ctx, `select coalesce(max(sequence), 0) from invoices`))
	return err
}

func (t trial) refund(ctx context.Context) error {
	path, err := t.paidOrder(ctx)
	if err == nil {
		_, err = ask[wire.Invoice](ctx, t.bench, "POST "+path+"/invoice", "{}")
	}
	if err == nil {
		err = t.tenTimes(ctx, "POST "+path+"/refunds", fmt.Sprintf(`{"amount": 490, "reference": "RMA-1", "restock": [{"sku": %q, "quantity": 1}]}`, t.key), "duplicate_refund", orders.OrderRefunded)
	}
	t.exactly(Database, "refunds", 1, t.count(ctx, `select count(*) from refunds`))
	t.exactly(Database, "cents refunded", 490, t.count(ctx, `select sum(refunded) from orders`))
	t.exactly(Database, "credit notes", 1, t.count(ctx, `select count(*) from invoices where kind = 'credit_note'`))
	t.exactly(Database, "units still out of stock, of two", 1, fullStock-t.count(ctx, `select stock from variants where sku = ?`, t.key))
	return err
}
