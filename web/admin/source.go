package admin

import (
	"semel/orders/check"
	"semel/orders/integration"
	"semel/store"
	"semel/store/integrationdb"
	view "semel/templates/admin"
	"semel/web/api"
)

func showSources(r *request) error {
	r.frame.Here.Path = view.SourcesPath
	sources, err := r.store.Sources(r.ctx(), r.paging())
	if err != nil {
		return err
	}
	destinations, err := r.store.AllDestinations(r.ctx())
	if err != nil {
		return err
	}
	return r.show(view.SourcesPage(r.frame, sources.Items, sources.NextCursor, destinations))
}

func showSource(r *request) error {
	r.frame.Here.Path = view.SourcePath(r.id())
	source, err := r.store.Source(r.ctx(), r.id())
	if err != nil {
		return err
	}
	arrivals, err := r.store.IncomingHooks(r.ctx(), r.id(), r.paging())
	if err != nil {
		return err
	}
	return r.show(view.SourcePage(r.frame, source, api.HooksBase+source.ID, arrivals.Items, arrivals.NextCursor))
}

func addSource(r *request) error {
	source, err := integration.NewSource(r.typed("name"), r.field("destination_id"))
	return revealSourceSecret(r, showSources, mistakesOf(err), integrationdb.AddSource(source))
}

func rotateSourceSecret(r *request) error {
	overlap, mistakes := r.overlap()
	return revealSourceSecret(r, showSource, mistakes, integrationdb.RotateSourceSecret(r.id(), overlap))
}

func revealSourceSecret(r *request, show handler, mistakes check.Invalid, change store.Change[integration.Source]) error {
	form := submission[integration.Source]{page: show, mistakes: mistakes, change: change, next: func(s integration.Source) string { return view.SourcePath(s.ID) }}
	return reveal(r, form, showSource, func(s integration.Source) (string, view.Secret) {
		return s.ID, view.Secret{Kind: "source", Text: s.Secret}
	})
}

func removeSource(r *request) error {
	return submit(r, submission[integration.Source]{page: showSources, change: integrationdb.RemoveSource(r.id()), next: doneTo[integration.Source](view.SourcesPath, "source_removed")})
}
