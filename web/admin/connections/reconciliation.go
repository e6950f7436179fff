package connections

import (
	"semel/orders/integration"
	"semel/store"
	"semel/store/integrationdb"
	view "semel/templates/admin/connections"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

const runsShown = 10

func showReconciliation(r *kit.Request) error {
	r.Frame.Here.Path = ui.ReconciliationPath
	destinations, err := r.Store.ComparableDestinations(r.Ctx())
	if err != nil {
		return err
	}
	state := integration.FindingOpen
	if r.QueryParam("state") == string(integration.FindingDismissed) {
		state = integration.FindingDismissed
	}
	findings, err := r.Store.Findings(r.Ctx(), state, r.Paging())
	if err != nil {
		return err
	}
	runs, err := r.Store.Reconciliations(r.Ctx(), store.Paging{Limit: runsShown})
	if err != nil {
		return err
	}
	return r.Show(view.ReconciliationPage(r.Frame, view.Reconciliation{
		Destinations: destinations, State: state,
		Findings: findings.Items, NextCursor: findings.NextCursor, Runs: kit.ReconciliationsOf(runs.Items),
	}))
}

func showRun(r *kit.Request) error {
	run, findings, err := r.Store.Reconciliation(r.Ctx(), r.ID())
	if err != nil {
		return err
	}
	r.Frame.Refresh = run.State == integration.RunRunning
	return r.Show(view.RunPage(r.Frame, run, findings[:min(len(findings), kit.PageLength)]))
}

func toRun(run integrationdb.Run) string { return ui.RunPath(run.ID) }

func reconcileNow(r *kit.Request) error {
	change := integrationdb.StartRun(integrationdb.RunRequest{DestinationID: r.ID()})
	return kit.Submit(r, kit.Submission[integrationdb.Run]{Page: showReconciliation, Change: change, Next: toRun})
}

func resendFinding(r *kit.Request) error {
	return kit.Submit(r, kit.Submission[integration.Finding]{
		Page: showReconciliation, Change: integrationdb.ResendFinding(r.ID()),
		Next: func(finding integration.Finding) string {
			if finding.State == integration.FindingResolved {
				return kit.Done(ui.ReconciliationPath, "not_resent")
			}
			return kit.Done(ui.ReconciliationPath, "resent")
		},
	})
}

func dismissFinding(r *kit.Request) error {
	return kit.Save(r, showReconciliation, nil, integrationdb.DismissFinding(r.ID()), ui.ReconciliationPath, "dismissed")
}

func reopenFinding(r *kit.Request) error {
	return kit.Save(r, showReconciliation, nil, integrationdb.ReopenFinding(r.ID()), ui.ReconciliationPath, "finding_reopened")
}

func resendAllMissing(r *kit.Request) error {
	return kit.Submit(r, kit.Submission[integrationdb.Batch]{
		Page: showReconciliation, Change: integrationdb.ResendAllMissing(), Next: kit.QueuedAt(ui.ReconciliationPath),
	})
}

func dismissAllUnknown(r *kit.Request) error {
	return kit.Save(r, showReconciliation, nil, integrationdb.DismissAllUnknown(), ui.ReconciliationPath, "dismissed")
}
