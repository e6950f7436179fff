// Package connections serves the admin's section for destinations, sources, API clients and reconciliation.
package connections

import (
	"semel/orders/sheet"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

// Routes returns the section's pages and forms.
func Routes() kit.Routes {
	return kit.Routes{
		Pages: map[string]kit.Handler{
			"/stuck":                showStuck,
			"/destinations":         showDestinations,
			"/destinations/:id":     showDestination,
			"/new-destination":      showNewDestination,
			"/deliveries/:id":       showDelivery,
			"/reconciliation":       showReconciliation,
			"/reconciliations/:id":  showRun,
			"/uploads/:id":          kit.InTurn(showUpload),
			"/sources":              showSources,
			"/connect-n8n":          showConnectN8N,
			"/destinations/:id/n8n": showN8NGuide,
			"/connect-erp/:id":      showConnectERP,
			"/destinations/:id/erp": showERP,
			"/workflows/:id":        downloadWorkflow,
			"/sources/:id":          showSource,
			"/clients":              showClients,
		},
		Forms: map[string]kit.Handler{
			"/stuck/dismiss":               dismissKey,
			"/new-destination":             addDestination,
			"/destinations/:id/settings":   editDestination,
			"/destinations/:id/pause":      pauseDestination,
			"/destinations/:id/safeguards": editSafeguards,
			"/destinations/:id/has-orders": confirmEarlierOrders,
			"/destinations/:id/remove":     removeDestination,
			"/destinations/:id/test":       testDestination,
			"/destinations/:id/secret":     rotateSecret,
			"/destinations/:id/retry":      retrySince,
			"/destinations/:id/backfill":   backfill,
			"/destinations/:id/reconcile":  reconcileNow,
			"/deliveries/:id/retry":        retryDelivery,
			"/deliveries/:id/arrived":      markArrived,
			"/deliveries/:id/skip":         skipDelivery,
			"/deliveries/:id/reissue":      reissueDelivery,
			"/uploads/:id":                 kit.InTurn(reconcileUpload),
			"/findings/:id/resend":         resendFinding,
			"/findings/:id/dismiss":        dismissFinding,
			"/findings/:id/reopen":         reopenFinding,
			"/resend-missing":              resendAllMissing,
			"/dismiss-unknown":             dismissAllUnknown,
			"/clients":                     addClient,
			"/sources":                     addSource,
			"/connect-n8n":                 connectN8N,
			"/connect-erp/:id":             connectERP,
			"/destinations/:id/connection": editConnection,
			"/destinations/:id/erp":        editTranslation,
			"/sources/:id/secret":          rotateSourceSecret,
			"/sources/:id/remove":          removeSource,
			"/clients/:id/token":           rotateToken,
			"/clients/:id/revoke":          revokeClient,
		},
		FileForms: map[string]kit.FileForm{
			"/uploads": {Act: kit.InTurn(kit.KeepUpload(showReconciliation, ui.UploadPath)), MaxBytes: sheet.MaxBytes},
		},
	}
}
