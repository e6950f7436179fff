package connections

import (
	"slices"

	"semel/orders/integration"
	"semel/templates/admin/ui"
)

// DestinationDigest covers what a webhook's settings form shows. Of its headers that is only the names, as the values are secrets.
func DestinationDigest(d integration.Destination) string {
	return ui.Digest(struct {
		Settings     integration.Destination
		KeyRetention string
	}{
		Settings: integration.Destination{
			Name: d.Name, URL: d.URL, Events: slices.Sorted(slices.Values(d.Events)), Headers: withheld(d.Headers),
			Concurrency: d.Concurrency, ExpectsReceipt: d.ExpectsReceipt, ReconcileURL: d.ReconcileURL,
		},
		KeyRetention: retentionValue(d.KeyRetention),
	})
}

// SafeguardsDigest covers what keeps needless events from a destination.
func SafeguardsDigest(d integration.Destination) string {
	return ui.Digest([]bool{d.SkipCancelled, d.CreatedFirst, d.HasEarlierOrders})
}

// ConnectionDigest covers what the form of an ERP's connection shows, which is never its password.
func ConnectionDigest(d integration.Destination) string {
	return ui.Digest(struct{ Name, URL, Database, User string }{d.Name, d.URL, d.ERP.Database, d.ERP.User})
}

// MappingDigest covers how an order's rates and SKUs are mapped to an ERP's.
func MappingDigest(d integration.Destination) string {
	return ui.Digest(integration.ERPSettings{Taxes: d.ERP.Taxes, ExemptTaxes: d.ERP.ExemptTaxes, Codes: d.ERP.Codes, Confirm: d.ERP.Confirm})
}
