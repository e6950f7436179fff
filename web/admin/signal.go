package admin

import (
	"strconv"

	"semel/store"
	view "semel/templates/admin"
)

const chartDays = 30

func showDashboard(r *request) (err error) {
	var d view.Dashboard
	if d.Signals, err = r.store.Signals(r.ctx()); err != nil {
		return err
	}
	if d.Days, err = r.store.Days(r.ctx(), r.frame.Zone, chartDays); err != nil {
		return err
	}
	if d.Destinations, err = r.store.AllDestinations(r.ctx()); err != nil {
		return err
	}
	if d.Ready, err = r.store.Readiness(r.ctx()); err != nil {
		return err
	}
	if d.Withdrawals, err = r.store.OpenWithdrawals(r.ctx()); err != nil {
		return err
	}
	backups, err := r.store.Backups(r.ctx())
	if err != nil {
		return err
	}
	d.NoBackup = backups.Overdue
	failed, err := r.store.FailedRuns(r.ctx())
	if err != nil {
		return err
	}
	d.FailedRuns = reconciliationsOf(failed)
	return r.show(view.DashboardPage(r.frame, d))
}

func showStuck(r *request) error {
	r.frame.Here.Path = view.StuckPath
	things, err := r.store.Stuck(r.ctx(), pageLength)
	if err != nil {
		return err
	}
	return r.show(view.StuckPage(r.frame, view.Stuck(things)))
}

func dismissKey(r *request) error {
	number, _ := strconv.ParseInt(r.field("number"), 10, 64) // What is no number names no key.
	return submit(r, submission[struct{}]{page: showStuck, change: store.DismissKey(number, r.field("key")), next: doneTo[struct{}](view.StuckPath, "dismissed")})
}

func showTrace(r *request) error {
	query := r.QueryParam("q")
	traces, err := r.store.Trace(r.ctx(), query)
	if err != nil {
		return err
	}
	return r.show(view.TracePage(r.frame, query, traces))
}
