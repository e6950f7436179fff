package connections

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"semel/orders"
	"semel/orders/integration"
	"semel/store/integrationdb"
	view "semel/templates/admin/connections"
	"semel/templates/admin/ui"
	"semel/templates/n8n"
	"semel/web/admin/kit"
)

func showConnectN8N(r *kit.Request) error {
	r.Frame.Here.Path = ui.ConnectN8NPath
	return r.Show(view.ConnectN8NPage(r.Frame))
}

func connectN8N(r *kit.Request) error {
	edit := integration.N8NDestination(r.Typed("url")).WithSafeguards()
	return kit.SubmitAndShowSecret(r, kit.Submission[integration.Destination]{
		Page: showConnectN8N, Mistakes: edit.Check(), Change: integrationdb.AddDestination(orders.NewID(), edit),
		Next: func(d integration.Destination) string { return ui.N8NPath(d.ID) },
	}, showN8NGuide, func(d integration.Destination) (string, ui.Secret) {
		return d.ID, ui.Secret{Kind: "n8n", Text: integration.SecretText(d.Signing)}
	})
}

func showN8NGuide(r *kit.Request) error {
	r.Frame.Here.Path = ui.N8NPath(r.ID())
	destination, err := r.Store.Destination(r.Ctx(), r.ID())
	if err != nil {
		return err
	}
	return r.Show(view.N8NGuidePage(r.Frame, destination))
}

func downloadWorkflow(r *kit.Request) error {
	workflow, err := n8n.Workflow(r.ID())
	if err != nil {
		return echo.ErrNotFound
	}
	r.Response().Header().Set("Content-Disposition", `attachment; filename="semel-`+r.ID()+`.json"`)
	return r.JSONBlob(http.StatusOK, workflow)
}
