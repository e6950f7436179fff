package orders

import (
	"semel/store/orderdb"
	view "semel/templates/admin/orders"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

func showWithdrawals(r *kit.Request) error {
	r.Frame.Here.Path = ui.WithdrawalsPath
	found, err := r.Store.Withdrawals(r.Ctx(), r.Paging())
	if err != nil {
		return err
	}
	return r.Show(view.WithdrawalsPage(r.Frame, found.Items, found.NextCursor))
}

func handleWithdrawal(r *kit.Request) error {
	return kit.Save(r, showWithdrawals, nil, orderdb.HandleWithdrawal(r.ID()), ui.WithdrawalsPath, "stored")
}
