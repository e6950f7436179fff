package admin

import (
	"semel/orders/access"
	"semel/orders/check"
	"semel/store"
	"semel/store/accessdb"
	view "semel/templates/admin"
)

const clientsPath = view.Base + "/clients"

func showClients(r *request) error {
	r.frame.Here.Path = clientsPath
	clients, err := r.store.Clients(r.ctx())
	if err != nil {
		return err
	}
	return r.show(view.ClientsPage(r.frame, clients))
}

func addClient(r *request) error {
	client, err := access.NewClient(r.typed("name"), access.Rights(r.field("rights")))
	token := access.NewToken()
	return handOutToken(r, token, accessdb.AddClient(client, token), mistakesOf(err))
}

func rotateToken(r *request) error {
	token := access.NewToken()
	return handOutToken(r, token, accessdb.RotateToken(r.id(), token), nil)
}

func handOutToken(r *request, token string, change store.Change[access.Client], mistakes check.Invalid) error {
	return submit(r, submission[access.Client]{
		page: showClients, mistakes: mistakes, change: change, next: doneTo[access.Client](clientsPath, ""),
		arrive: r.showSecret(showClients, view.Secret{Kind: "token", For: r.typed("name"), Text: token}),
	})
}

func revokeClient(r *request) error {
	return submit(r, submission[access.Client]{page: showClients, change: accessdb.RevokeClient(r.id()), next: doneTo[access.Client](clientsPath, "revoked")})
}
