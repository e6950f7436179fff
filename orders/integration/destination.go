// Package integration holds the rules of talking to other systems:
// destinations and their deliveries, sources, reconciliation, and the signals.
package integration

import (
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"semel/orders"
	"semel/orders/access"
	"semel/orders/check"
)

// DestinationKind says which protocol a destination speaks.
type DestinationKind string

// Webhook is the kind that posts signed JSON to a URL.
const Webhook DestinationKind = "webhook"

// Destination is a system that is told about orders.
type Destination struct {
	access.Signing

	ID             string
	Name           string
	Kind           DestinationKind
	URL            string
	Events         []orders.EventType
	Headers        map[string]string
	Concurrency    int64
	ExpectsReceipt bool
	KeyRetention   *time.Duration // how long it remembers a key; nil is for good
	ReconcileURL   string
	ERP            ERPSettings
	Mail           MailAccount
	Stripe         StripeAccount
	Paused         bool
	Trouble        Trouble
	CreatedAt      time.Time
	RemovedAt      time.Time

	CreatedFirst     bool // an earlier order's new events wait until the order itself is sent
	HasEarlierOrders bool // the owner says that it has them, so that their events need not wait
	SkipCancelled    bool // an order that is cancelled before anything of it can have arrived is never sent

	// Revision grows whenever a person steps in. What the dispatcher had
	// concluded about the destination's health no longer counts then.
	Revision int64
}

// NewDestination returns a destination with the default settings and a new secret.
func NewDestination(id string, now time.Time) Destination {
	return Destination{
		Signing:     access.Signing{Secret: access.NewSecret()},
		ID:          id,
		Events:      []orders.EventType{orders.OrderCreated},
		Concurrency: 4,
		CreatedAt:   now,
	}
}

// AwaitsEarlierOrders reports whether an event waits if its order was never sent to the destination.
func (d Destination) AwaitsEarlierOrders() bool {
	return d.CreatedFirst && !d.HasEarlierOrders && slices.Contains(d.Events, orders.OrderCreated)
}

// IsRemoved reports whether only the destination's history is left.
func (d Destination) IsRemoved() bool { return !d.RemovedAt.IsZero() }

// Removed returns what is kept of a destination: enough to read its history, and nothing with which to call it.
func (d Destination) Removed(now time.Time) (Destination, error) {
	removed := Destination{
		ID: d.ID, Name: d.Name, Kind: d.Kind, URL: d.URL, Events: []orders.EventType{}, Concurrency: d.Concurrency,
		Paused: true, CreatedAt: d.CreatedAt, RemovedAt: now, Revision: d.Revision + 1,
	}
	return removed, d.CheckOrdinary()
}

// CheckNotRemoved refuses to step in on the history of a destination that is gone.
func (d Destination) CheckNotRemoved() error {
	if d.IsRemoved() {
		return &check.Refusal{Code: check.DestinationRemoved, Detail: "This destination was removed."}
	}
	return nil
}

// CheckTestable refuses to test a paused destination, where the test would only wait, or a built-in one other than the owner's mail.
func (d Destination) CheckTestable() error {
	if d.Kind != OwnerMail && d.Kind.IsService() {
		return d.CheckOrdinary()
	}
	if d.Paused {
		return &check.Refusal{Code: check.DestinationPaused, Detail: "This destination is paused. Resume it first."}
	}
	return nil
}

// DestinationEdit changes a destination's settings.
type DestinationEdit struct {
	Name           check.Optional[string]
	Kind           check.Optional[DestinationKind]
	URL            check.Optional[string]
	Events         check.Optional[[]orders.EventType]
	Headers        check.Optional[map[string]string]
	Concurrency    check.Optional[int64]
	ExpectsReceipt check.Optional[bool]
	KeyRetention   check.Optional[*time.Duration]
	ReconcileURL   check.Optional[string]
	ERP            *ERPEdit
	Paused         check.Optional[bool]

	CreatedFirst     check.Optional[bool]
	HasEarlierOrders check.Optional[bool]
	SkipCancelled    check.Optional[bool]
}

// WithSafeguards turns on what a new destination should have. The API leaves that off, as programs may count on it.
func (e DestinationEdit) WithSafeguards() DestinationEdit {
	e.CreatedFirst = check.Some(true)
	e.SkipCancelled = check.Some(true)
	return e
}

// Apply returns the destination as the edit leaves it.
func (e DestinationEdit) Apply(d Destination) Destination {
	if d.Kind == "" && e.Kind.Value.IsERP() {
		d.Events = erpEvents()
		// Parallel calls to an ERP would only wait for each other's locks.
		d.Concurrency = 1
	}
	if e.ERP != nil {
		d.ERP = e.ERP.apply(d.ERP)
	}
	d.Name = e.Name.Or(d.Name)
	d.Kind = e.Kind.Or(d.Kind)
	d.URL = e.URL.Or(d.URL)
	d.Events = e.Events.Or(d.Events)
	d.Headers = e.Headers.Or(d.Headers)
	d.Concurrency = e.Concurrency.Or(d.Concurrency)
	d.ExpectsReceipt = e.ExpectsReceipt.Or(d.ExpectsReceipt)
	d.KeyRetention = e.KeyRetention.Or(d.KeyRetention)
	d.ReconcileURL = e.ReconcileURL.Or(d.ReconcileURL)
	d.Paused = e.Paused.Or(d.Paused)
	d.CreatedFirst = e.CreatedFirst.Or(d.CreatedFirst)
	d.HasEarlierOrders = e.HasEarlierOrders.Or(d.HasEarlierOrders)
	d.SkipCancelled = e.SkipCancelled.Or(d.SkipCancelled)
	d.Revision++
	return d
}

// Check lists the edit's malformed fields.
func (e DestinationEdit) Check() (invalid check.Invalid) {
	if e.Name.Set {
		invalid.Line("name", e.Name.Value, check.MaxNameLength)
	}
	if e.Kind.Set && e.Kind.Value != Webhook && !e.Kind.Value.IsERP() {
		invalid.Add("kind", `must be "webhook", "tryton" or "odoo"`)
	}
	if e.ERP != nil {
		invalid.Within("erp", e.ERP.check())
	}
	if e.URL.Set {
		checkReceiverURL(&invalid, "url", e.URL.Value)
	}
	if e.ReconcileURL.Value != "" {
		checkReceiverURL(&invalid, "reconcile_url", e.ReconcileURL.Value)
	}
	if e.Events.Set {
		checkEventTypes(&invalid, e.Events.Value)
	}
	if e.Concurrency.Set {
		invalid.Between("concurrency", e.Concurrency.Value, 1, check.MaxConcurrency)
	}
	if retention := e.KeyRetention.Value; retention != nil && *retention < 0 {
		invalid.Add("key_retention", "must not be negative")
	}
	checkHeaders(&invalid, e.Headers.Value)
	return invalid
}

// CheckNew is Check for the edit that makes a destination.
func (e DestinationEdit) CheckNew() check.Invalid {
	if invalid := e.Check(); len(invalid) > 0 {
		return invalid
	}
	return e.checkAgainstKind(Destination{})
}

// CheckFits refuses an edit that does not suit a destination's kind.
func (e DestinationEdit) CheckFits(d Destination) error {
	if err := d.CheckOrdinary(); err != nil {
		return err
	}
	invalid := e.checkAgainstKind(d)
	if e.Kind.Or(d.Kind) != d.Kind {
		invalid = check.Invalid{{Field: "kind", Message: "cannot be changed"}}
	}
	if len(invalid) > 0 {
		return &check.Refusal{Code: check.WrongKind, Detail: invalid.Error()}
	}
	if d.Kind.IsERP() && e.URL.Or(d.URL) != d.URL && (e.ERP == nil || !e.ERP.Password.Set) {
		return &check.Refusal{Code: check.PasswordNeeded, Detail: "The stored password is not sent to a new address. Give erp.password again."}
	}
	return nil
}

// checkAgainstKind lists the settings that the destination's kind lacks or cannot have.
func (e DestinationEdit) checkAgainstKind(d Destination) (invalid check.Invalid) {
	d = e.Apply(d)
	if !d.Kind.IsERP() {
		if e.ERP != nil {
			invalid.Add("erp", "is not for webhooks")
		}
		return invalid
	}
	invalid.Within("erp", d.ERP.checkWhole(d.Kind))
	for _, setting := range []struct {
		field string
		set   bool
	}{
		{"events", e.Events.Set},
		{"expects_receipt", e.ExpectsReceipt.Set},
		{"key_retention", e.KeyRetention.Set},
		{"reconcile_url", e.ReconcileURL.Set},
	} {
		if setting.set {
			invalid.Add(setting.field, "is only for webhooks")
		}
	}
	return invalid
}

func checkEventTypes(v *check.Invalid, types []orders.EventType) {
	v.Count("events", len(types), 1, len(orders.EventTypes()))
	for i, eventType := range types {
		if !slices.Contains(orders.EventTypes(), eventType) {
			v.Add(fmt.Sprintf("events[%d]", i), fmt.Sprintf("must be one of %v", orders.EventTypes()))
		}
	}
}

func checkReceiverURL(v *check.Invalid, field, text string) {
	if !v.Line(field, text, check.MaxURLLength) {
		return
	}
	parsed, err := url.Parse(text)
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Hostname() == "" || !isPort(parsed.Port()) {
		v.Add(field, "must be an http or https URL")
		return
	}
	if parsed.User != nil {
		v.Add(field, "must not hold a user or password: send an Authorization header instead")
	}
	if address, err := netip.ParseAddr(parsed.Hostname()); err == nil && !MayDial(address) {
		v.Add(field, "must not be a link-local or multicast address")
	}
}

func isPort(text string) bool {
	port, err := strconv.ParseUint(text, 10, 16)
	return text == "" || (err == nil && port > 0)
}

// MayDial reports whether a destination may be at an address. Loopback and
// private networks are allowed, as n8n often shares the server. Link-local
// addresses are not: that is where a cloud host keeps its credentials.
func MayDial(address netip.Addr) bool {
	address = address.Unmap()
	return !address.IsLinkLocalUnicast() && !address.IsMulticast()
}

var headerNamePattern = regexp.MustCompile("^[A-Za-z0-9!#$%&'*+.^_`|~-]{1,100}$")

// reservedHeaders identify and sign an event, or frame the request, so only Semel sets them.
var reservedHeaders = []string{
	"idempotency-key", "webhook-id", "webhook-timestamp", "webhook-signature",
	"content-type", "content-length", "content-encoding", "accept-encoding", "transfer-encoding",
	"host", "connection", "expect", "te", "trailer", "upgrade",
}

func checkHeaders(v *check.Invalid, headers map[string]string) {
	v.Count("headers", len(headers), 0, check.MaxHeaders)
	listed := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		field, folded := "headers."+name, strings.ToLower(name)
		switch {
		case !headerNamePattern.MatchString(name):
			v.Add(field, "is not a valid header name")
		case slices.Contains(reservedHeaders, folded):
			v.Add(field, "is set by Semel")
		case listed[folded]:
			v.Add(field, "is listed twice")
		default:
			v.Line(field, headers[name], check.MaxHeaderLength)
		}
		listed[folded] = true
	}
}
