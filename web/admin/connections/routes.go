// Package connections serves the admin's section for destinations, sources, API clients and reconciliation.
package connections

import (
	"semel/orders/access"
	"semel/orders/sheet"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

// Routes returns the section's pages and forms.
func Routes() []kit.Route {
	return []kit.Route{
		kit.Page("/stuck", access.Owner, showStuck),
		kit.Page("/destinations", access.Owner, showDestinations),
		kit.Page("/destinations/:id", access.Owner, showDestination),
		kit.Page("/new-destination", access.Owner, showNewDestination),
		kit.Page("/deliveries/:id", access.Owner, showDelivery),
		kit.Page("/reconciliation", access.Owner, showReconciliation),
		kit.Page("/reconciliations/:id", access.Owner, showRun),
		kit.Page("/uploads/:id", access.Owner, kit.InTurn(showUpload)),
		kit.Page("/sources", access.Owner, showSources),
		kit.Page("/connect-n8n", access.Owner, showConnectN8N),
		kit.Page("/destinations/:id/n8n", access.Owner, showN8NGuide),
		kit.Page("/connect-erp/:id", access.Owner, showConnectERP),
		kit.Page("/destinations/:id/erp", access.Owner, showERP),
		kit.Page("/workflows/:id", access.Owner, downloadWorkflow),
		kit.Page("/sources/:id", access.Owner, showSource),
		kit.Page("/clients", access.Owner, showClients),

		kit.Form("/stuck/dismiss", access.Owner, dismissKey),
		kit.Form("/new-destination", access.Owner, addDestination),
		kit.Form("/destinations/:id/settings", access.Owner, editDestination),
		kit.Form("/destinations/:id/pause", access.Owner, pauseDestination),
		kit.Form("/destinations/:id/safeguards", access.Owner, editSafeguards),
		kit.Form("/destinations/:id/has-orders", access.Owner, confirmEarlierOrders),
		kit.Form("/destinations/:id/remove", access.Owner, removeDestination),
		kit.Form("/destinations/:id/test", access.Owner, testDestination),
		kit.Form("/destinations/:id/secret", access.Owner, rotateSecret),
		kit.Form("/destinations/:id/retry", access.Owner, retrySince),
		kit.Form("/destinations/:id/backfill", access.Owner, backfill),
		kit.Form("/destinations/:id/reconcile", access.Owner, reconcileNow),
		kit.Form("/deliveries/:id/retry", access.Owner, retryDelivery),
		kit.Form("/deliveries/:id/arrived", access.Owner, markArrived),
		kit.Form("/deliveries/:id/skip", access.Owner, skipDelivery),
		kit.Form("/deliveries/:id/reissue", access.Owner, reissueDelivery),
		kit.Form("/uploads/:id", access.Owner, kit.InTurn(reconcileUpload)),
		kit.Form("/findings/:id/resend", access.Owner, resendFinding),
		kit.Form("/findings/:id/dismiss", access.Owner, dismissFinding),
		kit.Form("/findings/:id/reopen", access.Owner, reopenFinding),
		kit.Form("/resend-missing", access.Owner, resendAllMissing),
		kit.Form("/dismiss-unknown", access.Owner, dismissAllUnknown),
		kit.Form("/clients", access.Owner, addClient),
		kit.Form("/sources", access.Owner, addSource),
		kit.Form("/connect-n8n", access.Owner, connectN8N),
		kit.Form("/connect-erp/:id", access.Owner, connectERP),
		kit.Form("/destinations/:id/connection", access.Owner, editConnection),
		kit.Form("/destinations/:id/erp", access.Owner, editMapping),
		kit.Form("/sources/:id/secret", access.Owner, rotateSourceSecret),
		kit.Form("/sources/:id/remove", access.Owner, removeSource),
		kit.Form("/clients/:id/token", access.Owner, rotateToken),
		kit.Form("/clients/:id/revoke", access.Owner, revokeClient),

		kit.FileForm("/uploads", access.Owner, kit.InTurn(kit.KeepUpload(showReconciliation, ui.UploadPath)), sheet.MaxBytes),
	}
}
