package wire

import (
	"maps"
	"slices"
	"strings"
	"time"

	"semel/orders"
	"semel/orders/access"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/orders/tax"
)

// Destination is a destination without its secrets.
type Destination struct {
	ID               string             `json:"id" format:"uuid"`
	Name             string             `json:"name" example:"ERP"`
	Kind             string             `json:"kind" example:"webhook"`
	URL              string             `json:"url" example:"https://erp.example.com/semel"`
	Events           []orders.EventType `json:"events"`
	HeaderNames      []string           `json:"header_names" doc:"The values are never shown, as they often are credentials."`
	Concurrency      int64              `json:"concurrency" example:"4"`
	ExpectsReceipt   bool               `json:"expects_receipt"`
	KeyRetention     *string            `json:"key_retention" example:"24h" doc:"Null is for good."`
	ReconcileURL     *string            `json:"reconcile_url"`
	ERP              *ERP               `json:"erp,omitempty" doc:"With the kinds tryton and odoo."`
	Paused           bool               `json:"paused" doc:"Set by you, or by an answer of 410. Events queue up meanwhile."`
	CreatedFirst     bool               `json:"created_first"`
	HasEarlierOrders bool               `json:"has_earlier_orders"`
	SkipCancelled    bool               `json:"skip_cancelled"`
	Trouble          *Trouble           `json:"trouble,omitempty" doc:"There while its latest attempts have failed."`
	OldSecretUntil   *time.Time         `json:"old_secret_until" doc:"After a rotation: when the previous secret stops, or stopped, signing."`
	CreatedAt        time.Time          `json:"created_at"`
}

// Trouble is what has gone wrong at a destination since it last worked.
type Trouble struct {
	Kind  integration.TroubleKind `json:"kind" example:"unreachable" doc:"One of unreachable, failing, test_failed."`
	Since time.Time               `json:"since"`
}

// DestinationWithSecret is the answer to the calls that make a secret.
type DestinationWithSecret struct {
	Destination

	Secret string `json:"secret" doc:"Signs the webhooks. No other call shows it."`
}

// NewDestination converts a destination.
func NewDestination(d integration.Destination) Destination {
	var retention *string
	if d.KeyRetention != nil {
		retention = new(shortDuration(*d.KeyRetention))
	}
	return Destination{
		ID: d.ID, Name: d.Name, Kind: string(d.Kind), URL: d.URL, Events: d.Events,
		HeaderNames: append([]string{}, slices.Sorted(maps.Keys(d.Headers))...),
		Concurrency: d.Concurrency, ExpectsReceipt: d.ExpectsReceipt, KeyRetention: retention,
		ReconcileURL: orNull(d.ReconcileURL), ERP: newERP(d), Paused: d.Paused,
		CreatedFirst: d.CreatedFirst, HasEarlierOrders: d.HasEarlierOrders, SkipCancelled: d.SkipCancelled, Trouble: orNull(Trouble(d.Trouble)),
		OldSecretUntil: timeOrNull(d.OverlapUntil()), CreatedAt: d.CreatedAt,
	}
}

// NewDestinationWithSecret converts a destination whose secret was just made.
func NewDestinationWithSecret(d integration.Destination) DestinationWithSecret {
	return DestinationWithSecret{NewDestination(d), d.Secret}
}

// shortDuration spells a day "24h", as people do, rather than "24h0m0s".
func shortDuration(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

// DestinationOptions are the settings that have a default.
type DestinationOptions struct {
	Events         *[]orders.EventType `json:"events,omitempty" doc:"The event types to send. At first only order.created."`
	Headers        *map[string]string  `json:"headers,omitempty" maxProperties:"20" doc:"Sent with every call, such as Authorization. Replaces all earlier ones."`
	Concurrency    *int64              `json:"concurrency,omitempty" minimum:"1" maximum:"64" doc:"The most calls at once. At first 4, or 1 for an ERP."`
	ExpectsReceipt *bool               `json:"expects_receipt,omitempty" doc:"Whether only a receipt counts as success. At first false."`
	KeyRetention   Nullable[string]    `json:"key_retention,omitzero" example:"24h" doc:"How long the receiver remembers a key: 0s if it cannot drop repeats, null (as at first) for good."`
	ReconcileURL   Nullable[string]    `json:"reconcile_url,omitzero" doc:"Where the receiver lists its documents. Null removes it."`
	ERP            *ERPInput           `json:"erp,omitempty" doc:"For the kinds tryton and odoo, which take no events, expects_receipt, key_retention or reconcile_url."`

	CreatedFirst     *bool `json:"created_first,omitempty" doc:"Whether the new events of an order that it never got wait, until you send the earlier orders or set has_earlier_orders. At first false; true is the better choice."`
	HasEarlierOrders *bool `json:"has_earlier_orders,omitempty" doc:"Says that the receiver has the orders from before this destination, so that their events need not wait."`
	SkipCancelled    *bool `json:"skip_cancelled,omitempty" doc:"Whether cancelling an order skips its deliveries, as long as none can have arrived. At first false; true is the better choice."`
}

// DestinationInput creates a destination.
type DestinationInput struct {
	DestinationOptions

	Name string                      `json:"name" maxLength:"200" example:"ERP"`
	Kind integration.DestinationKind `json:"kind" enum:"webhook,tryton,odoo"`
	URL  string                      `json:"url" maxLength:"2000" example:"https://erp.example.com/semel"`
}

// Edit checks the input and converts it.
func (in DestinationInput) Edit() (integration.DestinationEdit, error) {
	edit, err := DestinationPatch{DestinationOptions: in.DestinationOptions, Name: &in.Name, Kind: &in.Kind, URL: &in.URL}.Edit()
	if err != nil {
		return edit, err
	}
	return edit, edit.CheckNew().Err()
}

// DestinationPatch changes a destination.
type DestinationPatch struct {
	DestinationOptions

	Name   *string                      `json:"name,omitempty" maxLength:"200"`
	Kind   *integration.DestinationKind `json:"kind,omitempty" enum:"webhook,tryton,odoo"`
	URL    *string                      `json:"url,omitempty" maxLength:"2000"`
	Paused *bool                        `json:"paused,omitempty"`
}

// Edit checks the patch and converts it.
func (in DestinationPatch) Edit() (integration.DestinationEdit, error) {
	edit := integration.DestinationEdit{
		Name: editOf(in.Name), Kind: editOf(in.Kind), URL: editOf(in.URL), Paused: editOf(in.Paused),
		Events: editOf(in.Events), Headers: editOf(in.Headers),
		Concurrency: editOf(in.Concurrency), ExpectsReceipt: editOf(in.ExpectsReceipt),
		CreatedFirst: editOf(in.CreatedFirst), HasEarlierOrders: editOf(in.HasEarlierOrders), SkipCancelled: editOf(in.SkipCancelled),
		KeyRetention: check.Optional[*time.Duration]{Set: in.KeyRetention.present},
		ReconcileURL: in.ReconcileURL.orZero(),
	}
	var invalid check.Invalid
	if in.ERP != nil {
		edit.ERP = in.ERP.edit(&invalid)
	}
	if text := in.KeyRetention.value; text != nil {
		retention, err := time.ParseDuration(*text)
		if err != nil {
			invalid.Add("key_retention", `must be a duration in hours, minutes or seconds, such as "24h" or "0s"`)
		}
		edit.KeyRetention.Value = &retention
	}
	return edit, append(invalid, edit.Check()...).Err()
}

// RotationInput gives a destination or a source a new secret.
type RotationInput struct {
	Overlap *string `json:"overlap,omitempty" example:"24h" doc:"How long the previous secret stays in force too: from 0s to 168h, by default 24h. Earlier secrets keep their own overlap, but 0s ends them all."`
}

// Duration checks the overlap and converts it.
func (in RotationInput) Duration() (time.Duration, error) {
	if in.Overlap == nil {
		return access.DefaultOverlap, nil
	}
	var invalid check.Invalid
	overlap, err := time.ParseDuration(*in.Overlap)
	if err != nil || !access.IsOverlap(overlap) {
		invalid.Add("overlap", `must be a duration from "0s" to "`+shortDuration(access.MaxOverlap)+`"`)
	}
	return overlap, invalid.Err()
}

// ERP holds a connector's settings, except its password.
type ERP struct {
	Database    string                  `json:"database"`
	User        string                  `json:"user"`
	Taxes       map[string]int64        `json:"taxes"`
	ExemptTaxes map[tax.Exemption]int64 `json:"exempt_taxes,omitempty"`
	Codes       map[string]string       `json:"codes"`
	Confirm     bool                    `json:"confirm"`
}

func newERP(d integration.Destination) *ERP {
	if !d.Kind.IsERP() {
		return nil
	}
	erp := ERP{Database: d.ERP.Database, User: d.ERP.User, Taxes: map[string]int64{}, Codes: map[string]string{}, Confirm: d.ERP.Confirm}
	erp.ExemptTaxes = d.ERP.ExemptTaxes
	maps.Copy(erp.Codes, d.ERP.Codes)
	for rate, id := range d.ERP.Taxes {
		erp.Taxes[rate.String()] = id
	}
	return &erp
}

// ERPInput changes the settings that it names.
type ERPInput struct {
	Database    *string                  `json:"database,omitempty" doc:"Odoo needs it only if its server has several."`
	User        *string                  `json:"user,omitempty" doc:"Tryton's login."`
	Password    *string                  `json:"password,omitempty" doc:"Tryton's password, or Odoo's API key. No call shows it."`
	Taxes       *map[string]int64        `json:"taxes,omitempty" doc:"The id of the ERP's tax for each VAT rate. Replaces all earlier ones."`
	ExemptTaxes *map[tax.Exemption]int64 `json:"exempt_taxes,omitempty" doc:"The id of its tax for export, intra_eu and san_marino. Without one, that of the rate 0 applies. Replaces all earlier ones."`
	Codes       *map[string]string       `json:"codes,omitempty" maxProperties:"1000" doc:"The ERP's product code for each SKU that differs from it. Replaces all earlier ones."`
	Confirm     *bool                    `json:"confirm,omitempty" doc:"Whether each sale is confirmed, or left as a quotation. At first false."`
}

func (in ERPInput) edit(invalid *check.Invalid) *integration.ERPEdit {
	edit := integration.ERPEdit{
		Database:    editOf(in.Database),
		User:        editOf(in.User),
		Password:    editOf(in.Password),
		ExemptTaxes: editOf(in.ExemptTaxes),
		Codes:       editOf(in.Codes),
		Confirm:     editOf(in.Confirm),
	}
	if in.Taxes != nil {
		edit.Taxes = check.Some(map[tax.Rate]int64{})
		for _, text := range slices.Sorted(maps.Keys(*in.Taxes)) {
			rate, ok := tax.ParseRate(text)
			if _, twice := edit.Taxes.Value[rate]; !ok || twice {
				invalid.Add("erp.taxes."+text, `must be a VAT rate such as "22" or "5.5", listed once`)
			}
			edit.Taxes.Value[rate] = (*in.Taxes)[text]
		}
	}
	return &edit
}
