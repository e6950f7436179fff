package settings

import (
	"semel/orders/integration"
	"semel/store"
	"semel/store/integrationdb"
	view "semel/templates/admin/settings"
	"semel/templates/admin/ui"
	"semel/web/admin/kit"
)

const mailsShown = 10

func showMail(r *kit.Request) error {
	r.Frame.Here.Path = ui.MailPath
	service, err := r.Store.Service(r.Ctx(), integration.BuyerMail)
	if err != nil {
		return err
	}
	if service.ID == "" {
		return r.Show(view.MailPage(r.Frame, service.Mail, nil))
	}
	newest, err := r.Store.Deliveries(r.Ctx(), integrationdb.DeliveryFilter{DestinationID: service.ID}, store.Paging{Limit: mailsShown})
	if err != nil {
		return err
	}
	return r.Show(view.MailPage(r.Frame, service.Mail, newest.Items))
}

func editMail(r *kit.Request) error {
	form := r.Reader()
	account := integration.MailAccount{
		Host: r.Typed("host"), Port: form.Integer("port"), Security: integration.MailSecurity(r.Field("security")),
		User: r.Typed("user"), Password: r.Field("password"),
		From: r.Typed("from"), Owner: r.Typed("owner"), ToBuyers: r.IsChecked("to_buyers"), NewOrders: r.IsChecked("new_orders"),
	}
	if r.IsChecked("microsoft") {
		form.Require("microsoft_tenant")
		account.MicrosoftTenant = r.Typed("microsoft_tenant")
		account.MicrosoftClient = r.Typed("microsoft_client")
	}
	names := map[integration.DestinationKind]string{
		integration.BuyerMail: r.Frame.T("mail.to_buyer"),
		integration.OwnerMail: r.Frame.T("mail.to_owner"),
	}
	digest := func(service integration.Destination) string { return view.MailDigest(service.Mail) }
	change := kit.Guard(r, integrationdb.CurrentService(integration.BuyerMail), digest, integrationdb.SaveMailAccount(account, names))
	return kit.Save(r, showMail, form.With(account.Check()), change, ui.MailPath, "mail_saved")
}
