package admin

import (
	"semel/orders/integration"
	"semel/store"
	"semel/store/integrationdb"
	view "semel/templates/admin"
)

const runsShown = 10

func reconciliationsOf(runs []integrationdb.Run) []integration.Reconciliation {
	found := make([]integration.Reconciliation, len(runs))
	for i, run := range runs {
		found[i] = run.Reconciliation
	}
	return found
}

func showReconciliation(r *request) error {
	r.frame.Here.Path = view.ReconciliationPath
	destinations, err := r.store.ComparableDestinations(r.ctx())
	if err != nil {
		return err
	}
	findings, err := r.store.Findings(r.ctx(), integration.FindingOpen, r.paging())
	if err != nil {
		return err
	}
	runs, err := r.store.Reconciliations(r.ctx(), store.Paging{Limit: runsShown})
	if err != nil {
		return err
	}
	return r.show(view.ReconciliationPage(r.frame, view.Reconciliation{
		Destinations: destinations, Findings: findings.Items, NextCursor: findings.NextCursor, Runs: reconciliationsOf(runs.Items),
	}))
}

func showRun(r *request) error {
	run, findings, err := r.store.Reconciliation(r.ctx(), r.id())
	if err != nil {
		return err
	}
	r.frame.Refresh = run.State == integration.RunRunning
	return r.show(view.RunPage(r.frame, run, findings[:min(len(findings), pageLength)]))
}

func toRun(run integrationdb.Run) string { return view.RunPath(run.ID) }

func reconcileNow(r *request) error {
	return submit(r, submission[integrationdb.Run]{page: showReconciliation, change: integrationdb.StartRun(integrationdb.RunRequest{DestinationID: r.id()}), next: toRun})
}

func resendFinding(r *request) error {
	return submit(r, submission[integration.Finding]{
		page: showReconciliation, change: integrationdb.ResendFinding(r.id()),
		next: func(finding integration.Finding) string {
			if finding.State == integration.FindingResolved {
				return done(view.ReconciliationPath, "not_resent")
			}
			return done(view.ReconciliationPath, "resent")
		},
	})
}

func dismissFinding(r *request) error {
	return submit(r, submission[integration.Finding]{
		page: showReconciliation, change: integrationdb.DismissFinding(r.id()), next: doneTo[integration.Finding](view.ReconciliationPath, "dismissed"),
	})
}

func resendAllMissing(r *request) error {
	return submit(r, submission[integrationdb.Batch]{page: showReconciliation, change: integrationdb.ResendAllMissing(), next: queuedAt(view.ReconciliationPath)})
}

func dismissAllUnknown(r *request) error {
	return submit(r, submission[int64]{page: showReconciliation, change: integrationdb.DismissAllUnknown(), next: doneTo[int64](view.ReconciliationPath, "dismissed")})
}
