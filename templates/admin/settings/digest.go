package settings

import (
	"slices"

	"semel/orders/catalogue"
	"semel/orders/integration"
	"semel/orders/legal"
	"semel/templates/admin/ui"
)

// MailDigest covers what the mail form shows of an account, which is never its password.
func MailDigest(a integration.MailAccount) string {
	return ui.Digest(integration.MailAccount{
		Host: a.Host, Port: a.Port, Security: a.Security, User: a.User,
		From: a.From, Owner: a.Owner, ToBuyers: a.ToBuyers, NewOrders: a.NewOrders,
		MicrosoftTenant: a.MicrosoftTenant, MicrosoftClient: a.MicrosoftClient,
	})
}

// ShippingMethodDigest covers a whole shipping method. The order of its countries means nothing.
func ShippingMethodDigest(m catalogue.ShippingMethod) string {
	m.Countries = slices.Sorted(slices.Values(m.Countries))
	return ui.Digest(m)
}

// LegalPageDigest covers the owner's text in one language. It leaves out a text that only stands in for
// that one, so that saving one language does not disturb the form of another.
func LegalPageDigest(page legal.Page, language string) string {
	if page.Starter || page.Language != language {
		return ui.Digest("")
	}
	return ui.Digest(page.Text)
}
