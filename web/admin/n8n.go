package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"semel/orders"
	"semel/orders/integration"
	"semel/store/integrationdb"
	view "semel/templates/admin"
	"semel/templates/n8n"
)

func showConnectN8N(r *request) error {
	r.frame.Here.Path = view.ConnectN8NPath
	return r.show(view.ConnectN8NPage(r.frame))
}

func connectN8N(r *request) error {
	edit := integration.N8NDestination(r.typed("url"))
	return reveal(r, submission[integration.Destination]{
		page: showConnectN8N, mistakes: edit.Check(), change: integrationdb.AddDestination(orders.NewID(), edit),
		next: func(d integration.Destination) string { return view.N8NPath(d.ID) },
	}, showN8NGuide, func(d integration.Destination) (string, view.Secret) {
		return d.ID, view.Secret{Kind: "n8n", Text: integration.SecretText(d.Signing)}
	})
}

func showN8NGuide(r *request) error {
	r.frame.Here.Path = view.N8NPath(r.id())
	destination, err := r.store.Destination(r.ctx(), r.id())
	if err != nil {
		return err
	}
	return r.show(view.N8NGuidePage(r.frame, destination))
}

func downloadWorkflow(r *request) error {
	workflow, err := n8n.Workflow(r.id())
	if err != nil {
		return echo.ErrNotFound
	}
	r.Response().Header().Set("Content-Disposition", `attachment; filename="semel-`+r.id()+`.json"`)
	return r.JSONBlob(http.StatusOK, workflow)
}
