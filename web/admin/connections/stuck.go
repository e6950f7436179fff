package connections

import (
	"strconv"

	"semel/store"
	view "semel/templates/admin/connections"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

func showStuck(r *kit.Request) error {
	r.Frame.Here.Path = ui.StuckPath
	stuck, err := r.Store.Stuck(r.Ctx(), kit.PageLength)
	if err != nil {
		return err
	}
	backlogs, err := r.Store.Backlogs(r.Ctx())
	if err != nil {
		return err
	}
	return r.Show(view.StuckPage(r.Frame, view.Stuck(stuck), backlogs))
}

func dismissKey(r *kit.Request) error {
	number, _ := strconv.ParseInt(r.Field("number"), 10, 64) // Text that is no number reads as 0, which matches no key.
	return kit.Save(r, showStuck, nil, store.DismissKey(number, r.Field("key")), ui.StuckPath, "dismissed")
}
