package admin

import (
	"semel/orders/access"
	"semel/orders/checkout"
	"semel/orders/wire"
	"semel/store/orderdb"
	view "semel/templates/admin"
)

// buyerFile is empty for what is no address.
func (r *request) buyerFile() (checkout.BuyerFile, error) {
	if email, err := access.ParseEmail(r.FormValue("email")); err == nil {
		return r.store.BuyerFile(r.ctx(), email)
	}
	return checkout.BuyerFile{Email: r.FormValue("email")}, nil
}

func showBuyer(r *request) error {
	r.frame.Here.Path = view.BuyersPath
	file, err := r.buyerFile()
	if err != nil {
		return err
	}
	return r.show(view.BuyerPage(r.frame, file))
}

func exportBuyer(r *request) error {
	file, err := r.buyerFile()
	if err != nil {
		return err
	}
	return r.stream("buyer", "json", "application/json", func() error { return wire.WriteBuyerFile(r.Response(), file) })
}

func eraseBuyer(r *request) error {
	file, err := r.buyerFile()
	if err != nil {
		return err
	}
	return submit(r, submission[int64]{page: showBuyer, change: orderdb.EraseBuyer(file), next: func(waiting int64) string {
		if waiting > 0 {
			return done(view.BuyersPath, "erasure_waits")
		}
		return done(view.BuyersPath, "erased")
	}})
}
