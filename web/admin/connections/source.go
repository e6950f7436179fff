package connections

import (
	"semel/orders/check"
	"semel/orders/integration"
	"semel/store"
	"semel/store/integrationdb"
	view "semel/templates/admin/connections"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
	"semel/web/api"
)

func showSources(r *kit.Request) error {
	r.Frame.Here.Path = ui.SourcesPath
	sources, err := r.Store.Sources(r.Ctx(), r.Paging())
	if err != nil {
		return err
	}
	destinations, err := r.Store.AllDestinations(r.Ctx())
	if err != nil {
		return err
	}
	return r.Show(view.SourcesPage(r.Frame, sources.Items, sources.NextCursor, destinations))
}

func showSource(r *kit.Request) error {
	r.Frame.Here.Path = ui.SourcePath(r.ID())
	source, err := r.Store.Source(r.Ctx(), r.ID())
	if err != nil {
		return err
	}
	hooks, err := r.Store.IncomingHooks(r.Ctx(), r.ID(), r.Paging())
	if err != nil {
		return err
	}
	return r.Show(view.SourcePage(r.Frame, source, api.HooksBase+source.ID, hooks.Items, hooks.NextCursor))
}

func addSource(r *kit.Request) error {
	source, err := integration.NewSource(r.Typed("name"), r.Field("destination_id"))
	return revealSourceSecret(r, showSources, kit.MistakesOf(err), integrationdb.AddSource(source))
}

func rotateSourceSecret(r *kit.Request) error {
	overlap, mistakes := readOverlap(r)
	return revealSourceSecret(r, showSource, mistakes, integrationdb.RotateSourceSecret(r.ID(), overlap))
}

func revealSourceSecret(r *kit.Request, show kit.Handler, mistakes check.Invalid, change store.Change[integration.Source]) error {
	form := kit.Submission[integration.Source]{
		Page: show, Mistakes: mistakes, Change: change,
		Next: func(s integration.Source) string { return ui.SourcePath(s.ID) },
	}
	return kit.SubmitAndShowSecret(r, form, showSource, func(s integration.Source) (string, ui.Secret) {
		return s.ID, ui.Secret{Kind: "source", Text: s.Secret}
	})
}

func removeSource(r *kit.Request) error {
	return kit.Save(r, showSources, nil, integrationdb.RemoveSource(r.ID()), ui.SourcesPath, "source_removed")
}
