package connections

import (
	"semel/orders/access"
	"semel/orders/check"
	"semel/store"
	"semel/store/accessdb"
	view "semel/templates/admin/connections"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

const clientsPath = ui.Base + "/clients"

func showClients(r *kit.Request) error {
	r.Frame.Here.Path = clientsPath
	clients, err := r.Store.Clients(r.Ctx())
	if err != nil {
		return err
	}
	return r.Show(view.ClientsPage(r.Frame, clients))
}

func addClient(r *kit.Request) error {
	client, err := access.NewClient(r.Typed("name"), access.Rights(r.Field("rights")))
	token := access.NewToken()
	return issueToken(r, token, accessdb.AddClient(client, token), kit.MistakesOf(err))
}

func rotateToken(r *kit.Request) error {
	token := access.NewToken()
	return issueToken(r, token, accessdb.RotateToken(r.ID(), token), nil)
}

func issueToken(r *kit.Request, token string, change store.Change[access.Client], mistakes check.Invalid) error {
	return kit.Submit(r, kit.Submission[access.Client]{
		Page: showClients, Mistakes: mistakes, Change: change, Next: kit.DoneTo[access.Client](clientsPath, ""),
		Arrive: r.ShowSecret(showClients, ui.Secret{Kind: "token", For: r.Typed("name"), Text: token}),
	})
}

func revokeClient(r *kit.Request) error {
	return kit.Save(r, showClients, nil, accessdb.RevokeClient(r.ID()), clientsPath, "revoked")
}
