package admin

import (
	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/store/integrationdb"
	view "semel/templates/admin"
)

func showPayments(r *request) error {
	r.frame.Here.Path = view.PaymentPath
	service, err := r.store.Service(r.ctx(), integration.Stripe)
	if err != nil {
		return err
	}
	return r.show(view.PaymentsPage(r.frame, service.Stripe))
}

func editPayments(r *request) error {
	payments := orders.Payments{IBAN: r.typed("iban"), AccountHolder: r.typed("account_holder"), OnDelivery: r.isChecked("on_delivery")}
	return saveSettings(r.entry(), showPayments, view.PaymentPath, orders.SettingsEdit{Payments: check.Some(payments)})
}

func editHolds(r *request) error {
	e := r.entry()
	holds := orders.Holds{BankTransfer: e.count("bank_transfer"), Card: e.count("card"), OnDelivery: e.count("on_delivery")}
	return saveSettings(e, showPayments, view.PaymentPath, orders.SettingsEdit{Holds: check.Some(holds)})
}

func editStripe(r *request) error {
	account := integration.StripeAccount{SecretKey: r.typed("api_password"), WebhookSecret: r.typed("webhook_password")}
	return save(r, showPayments, account.Check(), integrationdb.SaveStripeAccount(account, r.isChecked("cards")), view.PaymentPath, "saved")
}
