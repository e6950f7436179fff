package admin

import (
	"semel/store/orderdb"
	view "semel/templates/admin"
)

func showWithdrawals(r *request) error {
	r.frame.Here.Path = view.WithdrawalsPath
	found, err := r.store.Withdrawals(r.ctx(), r.paging())
	if err != nil {
		return err
	}
	return r.show(view.WithdrawalsPage(r.frame, found.Items, found.NextCursor))
}

func handleWithdrawal(r *request) error {
	return save(r, showWithdrawals, nil, orderdb.HandleWithdrawal(r.id()), view.WithdrawalsPath, "stored")
}
