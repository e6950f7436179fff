package drill

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"semel/orders"
	"semel/orders/catalogue"
	"semel/orders/integration"
	"semel/orders/merchant"
	"semel/orders/party"
	"semel/orders/wire"
	"semel/sync/webhook"
)

// settleTime is the pause before a ledger is read, as a receiver may answer before its work is done.
const settleTime = time.Second

// Probe tries a user's own receiver.
type Probe struct {
	Destination integration.Destination
	SKU         string
	Timeout     time.Duration
	Version     string
	OnStep      func(Step)
}

// Warning says what the probe will create at the receiver.
func (p Probe) Warning() string {
	return fmt.Sprintf(`This sends 24 order.created calls about 3 made-up orders to your receiver: each is
one unit of the SKU %q at 1.00 EUR, for the customer "Semel Drill". A safe receiver
creates 3 documents; an unsafe one up to 24. Nothing deletes them, so use a test system.`, p.SKU)
}

// probeRun is a probe under way.
type probeRun struct {
	Probe

	sender    *webhook.Sender
	startedAt time.Time
	named     []string // the documents of earlier steps' receipts
}

// Run carries out the probe.
func (p Probe) Run(ctx context.Context) (Report, error) {
	report := Report{Version: p.Version, StartedAt: time.Now()}
	r := &probeRun{Probe: p, sender: webhook.NewSender(p.Version), startedAt: report.StartedAt}
	for i, spec := range []struct {
		name string
		send func(context.Context, *Step, orders.Event) ([]integration.Result, error)
	}{
		{"The same delivery ten times in turn", r.inTurn},
		{"The same delivery ten times at once, then once more", r.atOnce},
		{"The same key with another quantity", r.altered},
	} {
		step := Step{Number: fmt.Sprint(i + 1), Name: spec.name, Checks: []Check{}}
		event, err := r.event(int64(i + 1))
		if err != nil {
			return report, err
		}
		results, err := spec.send(ctx, &step, event)
		if err == nil {
			err = r.countDocuments(ctx, &step, event, results)
		}
		if ctx.Err() != nil {
			return report, errors.New("the drill was interrupted")
		}
		step.conclude(err)
		report.Steps = append(report.Steps, step)
		p.OnStep(step)
	}
	report.conclude(map[Verdict]string{
		Safe: "This receiver is safe to retry against: each order made one document.",
		Unsafe: "This receiver is not safe to retry against. " +
			`Have it store each key with its document, or set the destination's key_retention to "0s".`,
		CannotTell: "Whether this receiver is safe to retry against could not be told.",
	})
	return report, nil
}

func (r *probeRun) event(number int64) (orders.Event, error) {
	draft := orders.Draft{
		Details: party.Details{
			Customer:        party.Customer{Name: "Semel Drill", Email: "drill@example.com"},
			ShippingAddress: party.Address{Line1: "Via Roma 1", PostalCode: "00184", City: "Roma", Province: "RM", Country: "IT"},
		},
		Items: []orders.Item{{SKU: r.SKU, Quantity: 1}},
	}
	variant := catalogue.Variant{SKU: r.SKU, Prices: catalogue.Prices{Price: 1_00}}
	offers := map[string]catalogue.Offer{r.SKU: {Variant: variant, ProductName: "Semel drill", VATRate: 22_00}}
	outcome, err := orders.Place(draft, orders.PlacingFacts{
		PricingFacts: orders.PricingFacts{Settings: drillSettings, Offers: offers, At: time.Now().UTC()},
		Number:       r.startedAt.UnixMilli()*10 + number, // No real order and no earlier probe has this number.
		Key:          orders.NewID(),
	})
	if err != nil {
		return orders.Event{}, err
	}
	return outcome.Events[0], nil
}

var drillSettings = merchant.Settings{Currency: "EUR", PricesIncludeVAT: true}

func (r *probeRun) send(ctx context.Context, event orders.Event) integration.Result {
	body, _ := json.Marshal(wire.NewEvent(event)) // An event holds only text, numbers and times.
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	message := integration.Message{EventID: event.ID, Key: event.Order.Key, Body: body, Destination: r.Destination, StartedAt: time.Now()}
	return r.sender.Send(ctx, message)
}

func accepted(result integration.Result) bool {
	return result.Outcome == integration.OutcomeConfirmed || result.Outcome == integration.OutcomeDelivered
}

// sendAccepted makes a call that the receiver must accept. Unless one is accepted, a step's repeats prove nothing.
func (r *probeRun) sendAccepted(ctx context.Context, event orders.Event) (integration.Result, error) {
	result := r.send(ctx, event)
	if !accepted(result) {
		return result, fmt.Errorf("the receiver did not accept the order (status %d): %q", result.Status, result.Answer)
	}
	return result, nil
}

func (r *probeRun) inTurn(ctx context.Context, step *Step, event orders.Event) ([]integration.Result, error) {
	first, err := r.sendAccepted(ctx, event)
	if err != nil {
		return nil, err
	}
	results := append(inTurn(attempts-1, func() integration.Result { return r.send(ctx, event) }), first)
	// A repeat that is turned away would be retried without end, or parked.
	step.exactly(Answers, "calls accepted", attempts, countIf(results, accepted))
	return results, nil
}

func (r *probeRun) atOnce(ctx context.Context, _ *Step, event orders.Event) ([]integration.Result, error) {
	// Overlapping calls may be turned away, as long as a later one is accepted.
	results := atOnce(attempts, func() integration.Result { return r.send(ctx, event) })
	last, err := r.sendAccepted(ctx, event)
	return append(results, last), err
}

func (r *probeRun) altered(ctx context.Context, step *Step, event orders.Event) ([]integration.Result, error) {
	first, err := r.sendAccepted(ctx, event)
	if err != nil {
		return nil, err
	}
	other, line := event, event.Order.Lines[0]
	line.Quantity = 2
	if other.Order.Bill, err = orders.Price(drillSettings, orders.Purchase{Lines: []orders.Line{line}}); err != nil {
		return nil, err
	}
	results := []integration.Result{first, r.send(ctx, other), r.send(ctx, event)}
	step.exactly(Answers, "the unaltered delivery is still accepted", 1, oneIf(accepted(results[2])))
	return results, nil
}

// countDocuments counts in the receiver's ledger if it has one, and else by its receipts. A 2xx alone proves nothing.
func (r *probeRun) countDocuments(ctx context.Context, step *Step, event orders.Event, results []integration.Result) error {
	if r.Destination.ReconcileURL != "" {
		return r.countInLedger(ctx, step, event)
	}
	results = slices.DeleteFunc(results, func(result integration.Result) bool { return !accepted(result) })
	names := distinct(results, func(result integration.Result) string { return result.Document })
	// Several names prove a duplicate. One name proves its absence only if every receipt gives it, and no other order had it.
	if names <= 1 {
		if slices.ContainsFunc(results, func(result integration.Result) bool { return result.Document == "" }) {
			return errors.New("not every answer is a receipt that names its document; answer with those, or give --reconcile-url")
		}
		if slices.Contains(r.named, results[0].Document) {
			return fmt.Errorf("two orders got the same document, %q, so its receipts show nothing; give --reconcile-url", results[0].Document)
		}
	}
	r.named = append(r.named, results[0].Document)
	step.exactly(Answers, "different documents named by the receipts", 1, names)
	return nil
}

func (r *probeRun) countInLedger(ctx context.Context, step *Step, event orders.Event) error {
	time.Sleep(settleTime)
	destination, lookUp := r.Destination, integration.LookUpRequest{OrderID: event.Order.ID}
	destination.CreatedAt = r.startedAt
	var documents []integration.Document
	for document, err := range r.sender.Ledger(r.Timeout).Documents(ctx, destination, destination.LedgerStart()) {
		if err != nil {
			return err
		}
		if lookUp.IsAnsweredBy(document) {
			document.Name = cmp.Or(document.Name, fmt.Sprint("unnamed ", len(documents)))
			documents = append(documents, document)
		}
	}
	step.exactly(ERP, "documents in its list", 1, distinct(documents, func(d integration.Document) string { return d.Name }))
	wrongTotals := countIf(documents, func(d integration.Document) bool { return d.Total != event.Order.Total })
	step.exactly(ERP, "documents with another total", 0, wrongTotals)
	return nil
}
