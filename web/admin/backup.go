package admin

import (
	"io"
	"os"

	"semel/orders"
	"semel/store"
	"semel/store/orderdb"
	view "semel/templates/admin"
)

func showBackups(r *request) error {
	r.frame.Here.Path = view.BackupsPath
	backups, err := r.store.Backups(r.ctx())
	if err != nil {
		return err
	}
	return r.show(view.BackupsPage(r.frame, view.Backups(backups)))
}

func downloadBackup(r *request) error {
	if err := r.allowLongWork(); err != nil {
		return err
	}
	return r.store.WithBackup(r.ctx(), func(path string) error {
		file, err := os.Open(path) //nolint:gosec // The shop has just made it.
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // It was only read.
		return r.stream("semel", "db", "application/vnd.sqlite3", func() error { _, err := io.Copy(r.Response(), file); return err })
	})
}

func declareRestored(r *request) error {
	return save(r, showBackups, nil, store.DeclareRestored(), view.RestoredPath, "")
}

func showRestored(r *request) error {
	if r.frame.Shop.RestoredAt.IsZero() {
		return r.seeOther(view.BackupsPath)
	}
	r.frame.Here.Path = view.RestoredPath
	aftermath, err := r.store.RestoreReview(r.ctx())
	if err != nil {
		return err
	}
	return r.show(view.RestoredPage(r.frame, aftermath))
}

func moveNumbers(r *request) error {
	e := r.entry()
	var targets []orders.NextNumber
	for _, series := range orders.SeriesOf(r.frame.Now.In(r.frame.Zone).Year()) {
		targets = append(targets, orders.NextNumber{Series: series, Number: e.count("next_" + series.Name)})
	}
	return save(r, showRestored, e.mistakes, orderdb.MoveNumbers(targets), view.RestoredPath, "stored")
}

func resume(r *request) error {
	return save(r, showRestored, nil, store.Resume(r.isChecked("issue_credits")), view.Base, "shop_resumed")
}
