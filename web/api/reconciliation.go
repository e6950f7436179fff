package api

import (
	"context"
	"net/http"

	"semel/orders/check"
	"semel/orders/integration"
	"semel/orders/wire"
	"semel/store"
	"semel/store/integrationdb"
)

type listFindings struct {
	Paged

	State string `query:"state" enum:"open,resolved,dismissed" default:"open"`
}

func (a *api) reconciliationRoutes() {
	const tag = "Proof"

	view(a, route{id: "get-signals", pattern: "GET /signals", tag: tag, summary: "Read the three signals"},
		func(ctx context.Context, _ *struct{}) (wire.Signals, error) {
			signals, err := a.store.Signals(ctx)
			return wire.NewSignals(signals), err
		})

	start := func(destinationID string) store.Change[integrationdb.Run] {
		return integrationdb.StartRun(integrationdb.RunRequest{DestinationID: destinationID})
	}
	started := func(run integrationdb.Run) wire.Reconciliation {
		return wire.NewReconciliation(run.Reconciliation, nil)
	}
	change(a, route{
		id: "reconcile", pattern: "POST /destinations/{id}/reconciliations", tag: tag, summary: "Compare with what a destination holds",
		description: "Read the reconciliation until its state is done or failed.",
		statuses:    []int{http.StatusAccepted}, refusals: []check.Code{check.NoReconcileURL},
	}, on(start), as(http.StatusAccepted, started))

	view(a, route{id: "get-reconciliation", pattern: "GET /reconciliations/{id}", tag: tag, summary: "Read a reconciliation"},
		func(ctx context.Context, in *ByID) (wire.Reconciliation, error) {
			run, findings, err := a.store.Reconciliation(ctx, in.id())
			return wire.NewReconciliation(run, findings), err
		})

	view(a, route{id: "list-findings", pattern: "GET /findings", tag: tag, summary: "List findings"},
		func(ctx context.Context, in *listFindings) (wire.List[wire.Finding], error) {
			page, err := a.store.Findings(ctx, integration.FindingState(in.State), in.paging())
			return wire.NewList(page.Items, page.NextCursor, wire.NewFinding), err
		})

	change(a, route{
		id: "resend-finding", pattern: "POST /findings/{id}/resend", tag: tag, summary: "Resend a missing order",
		description: "Under its original key, and only if one more look at the reconcile_url does not find it. " +
			"For an order that was cancelled since, the finding is resolved instead.",
		refusals: []check.Code{check.NotMissing, check.FindingClosed},
	}, on(integrationdb.ResendFinding), as(http.StatusOK, wire.NewFinding))

	change(a, route{
		id: "dismiss-finding", pattern: "POST /findings/{id}/dismiss", tag: tag, summary: "Dismiss a finding",
		description: "It opens again only if the destination's documents change.", refusals: []check.Code{check.FindingClosed},
	}, on(integrationdb.DismissFinding), as(http.StatusOK, wire.NewFinding))

	change(a, route{
		id: "reopen-finding", pattern: "POST /findings/{id}/reopen", tag: tag, summary: "Undo a finding's dismissal",
		refusals: []check.Code{check.FindingNotDismissed, check.DestinationRemoved},
	}, on(integrationdb.ReopenFinding), as(http.StatusOK, wire.NewFinding))
}
