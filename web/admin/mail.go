package admin

import (
	"semel/orders/integration"
	"semel/store"
	"semel/store/integrationdb"
	view "semel/templates/admin"
)

const mailsShown = 10

func showMail(r *request) error {
	r.frame.Here.Path = view.MailPath
	service, err := r.store.Service(r.ctx(), integration.BuyerMail)
	var newest store.Page[integration.Delivery]
	if err == nil && service.ID != "" {
		newest, err = r.store.Deliveries(r.ctx(), integrationdb.DeliveryFilter{DestinationID: service.ID}, store.Paging{Limit: mailsShown})
	}
	if err != nil {
		return err
	}
	return r.show(view.MailPage(r.frame, service.Mail, newest.Items))
}

func editMail(r *request) error {
	e := r.entry()
	account := integration.MailAccount{
		Host: r.typed("host"), Port: e.count("port"), Security: integration.MailSecurity(r.field("security")), User: r.typed("user"), Password: r.field("password"),
		From: r.typed("from"), Owner: r.typed("owner"), ToBuyers: r.isChecked("to_buyers"), NewOrders: r.isChecked("new_orders"),
	}
	names := map[integration.DestinationKind]string{integration.BuyerMail: r.frame.T("mail.to_buyer"), integration.OwnerMail: r.frame.T("mail.to_owner")}
	return save(r, showMail, e.with(account.Check()), integrationdb.SaveMailAccount(account, names), view.MailPath, "mail_saved")
}
