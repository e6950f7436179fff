package admin

import (
	"strconv"
	"strings"
	"time"

	"semel/orders"
	"semel/orders/access"
	"semel/orders/calendar"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/store"
	"semel/store/integrationdb"
	view "semel/templates/admin"
)

func showDestinations(r *request) error {
	destinations, err := r.store.AllDestinations(r.ctx())
	if err != nil {
		return err
	}
	backlogs, err := r.store.Backlogs(r.ctx())
	if err != nil {
		return err
	}
	return r.show(view.DestinationsPage(r.frame, destinations, backlogs))
}

func showDestination(r *request) error {
	r.frame.Here.Path = view.DestinationPath(r.id())
	destination, err := r.store.Destination(r.ctx(), r.id())
	if err != nil {
		return err
	}
	if destination.Kind.IsMail() {
		return r.seeOther(view.MailPath)
	}
	if destination.Kind == integration.Stripe {
		return r.seeOther(view.PaymentPath)
	}
	filter := integrationdb.DeliveryFilter{DestinationID: r.id(), State: integration.DeliveryState(r.QueryParam("state"))}
	deliveries, err := r.store.Deliveries(r.ctx(), filter, r.paging())
	if err != nil {
		return err
	}
	return r.show(view.DestinationPage(r.frame, destination, deliveries.Items, deliveries.NextCursor))
}

func showNewDestination(r *request) error {
	r.frame.Here.Path = view.NewDestinationPath
	return r.show(view.NewDestinationPage(r.frame))
}

// destinationEdit reads the form of a destination's settings.
func (r *request) destinationEdit() (edit integration.DestinationEdit, mistakes check.Invalid) {
	concurrency, _ := strconv.ParseInt(r.typed("concurrency"), 10, 64) // The check names what is no number.
	edit = integration.DestinationEdit{
		Name: check.Some(r.typed("name")), URL: check.Some(r.typed("url")), ReconcileURL: check.Some(r.typed("reconcile_url")),
		Concurrency: check.Some(concurrency), ExpectsReceipt: check.Some(r.field("expects_receipt") != ""),
		Events: check.Some([]orders.EventType{}), Headers: check.Some(map[string]string{}), KeyRetention: check.Some[*time.Duration](nil),
	}
	for _, event := range r.Request().PostForm["events"] {
		edit.Events.Value = append(edit.Events.Value, orders.EventType(event))
	}
	for line := range strings.Lines(r.field("headers")) {
		name, value, _ := strings.Cut(line, ":")
		if name = strings.TrimSpace(name); edit.Headers.Value[name] != "" {
			mistakes.Add("headers", "names one twice")
		}
		if strings.TrimSpace(line) != "" {
			edit.Headers.Value[name] = strings.TrimSpace(value)
		}
	}
	if text := r.field("key_retention"); text != "" {
		retention, err := time.ParseDuration(text)
		if err != nil {
			mistakes.Add("key_retention", "is no duration")
		}
		edit.KeyRetention.Value = &retention
	}
	for _, mistake := range edit.Check() {
		// The form has one field for all headers, and one for all events.
		if end := strings.IndexAny(mistake.Field, ".["); end > 0 {
			mistake = check.FieldError{Field: mistake.Field[:end], Fault: check.Malformed}
		}
		mistakes = append(mistakes, mistake)
	}
	return edit, mistakes
}

func addDestination(r *request) error {
	edit, mistakes := r.destinationEdit()
	edit.Kind = check.Some(integration.Webhook)
	return revealSecret(r, showNewDestination, mistakes, integrationdb.AddDestination(orders.NewID(), edit))
}

func revealSecret(r *request, show handler, mistakes check.Invalid, change store.Change[integration.Destination]) error {
	form := submission[integration.Destination]{page: show, mistakes: mistakes, change: change, next: func(d integration.Destination) string { return view.DestinationPath(d.ID) }}
	return reveal(r, form, showDestination, func(d integration.Destination) (string, view.Secret) {
		return d.ID, view.Secret{Kind: "destination", Text: d.Secret, ForN8N: integration.SecretText(d.Signing)}
	})
}

func actOnDestination(r *request, what string, change store.Change[integration.Destination], mistakes check.Invalid) error {
	return submit(r, submission[integration.Destination]{
		page: showDestination, mistakes: mistakes, change: change, next: doneTo[integration.Destination](view.DestinationPath(r.id()), what),
	})
}

func editDestination(r *request) error {
	edit, mistakes := r.destinationEdit()
	stored, err := r.store.Destination(r.ctx(), r.id())
	if err != nil {
		return err
	}
	for name, value := range edit.Headers.Value {
		if value == view.Withheld {
			if edit.Headers.Value[name] = stored.Headers[name]; stored.Headers[name] == "" {
				mistakes.Add("headers", "lacks a value")
			}
		}
	}
	return actOnDestination(r, "saved", integrationdb.EditDestination(r.id(), edit), mistakes)
}

func pauseDestination(r *request) error {
	paused, what := r.field("paused") == "true", "resumed"
	if paused {
		what = "paused"
	}
	return actOnDestination(r, what, integrationdb.EditDestination(r.id(), integration.DestinationEdit{Paused: check.Some(paused)}), nil)
}

func (r *request) overlap() (_ time.Duration, mistakes check.Invalid) {
	overlap, err := time.ParseDuration(r.field("overlap"))
	if err != nil || overlap < 0 || overlap > access.MaxOverlap {
		mistakes.Add("overlap", "is not on the list")
	}
	return overlap, mistakes
}

func rotateSecret(r *request) error {
	overlap, mistakes := r.overlap()
	return revealSecret(r, showDestination, mistakes, integrationdb.RotateSecret(r.id(), overlap))
}

func testDestination(r *request) error {
	return submit(r, submission[integration.Delivery]{
		page: showDestination, change: integrationdb.TestDestination(r.id()),
		next: func(d integration.Delivery) string { return view.DeliveryPath(d.ID) },
	})
}

func retrySince(r *request) error { return queueSince(r, integrationdb.RetrySince) }

func backfill(r *request) error { return queueSince(r, integrationdb.Backfill) }

func queueSince(r *request, change func(destinationID string, since time.Time) store.Change[integrationdb.Batch]) error {
	period, mistakes := calendar.ParsePeriod(r.typed("from"), "", r.frame.Zone)
	if r.typed("from") == "" {
		mistakes = check.Invalid{{Field: "from", Fault: check.Required}}
	}
	return submit(r, submission[integrationdb.Batch]{
		page: showDestination, mistakes: mistakes, change: change(r.id(), period.From), next: queuedAt(view.DestinationPath(r.id())),
	})
}
