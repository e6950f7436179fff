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
	things, err := r.Store.Stuck(r.Ctx(), kit.PageLength)
	if err != nil {
		return err
	}
	return r.Show(view.StuckPage(r.Frame, view.Stuck(things)))
}

func dismissKey(r *kit.Request) error {
	number, _ := strconv.ParseInt(r.Field("number"), 10, 64) // What is no number names no key.
	return kit.Submit(r, kit.Submission[struct{}]{Page: showStuck, Change: store.DismissKey(number, r.Field("key")), Next: kit.DoneTo[struct{}](ui.StuckPath, "dismissed")})
}
