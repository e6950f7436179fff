package integrationdb

import (
	"cmp"
	"context"

	"semel/orders"
	"semel/orders/check"
	"semel/orders/integration"
	"semel/orders/legal"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/orderdb"
	"semel/store/settingsdb"
)

// storedAccount has shapes of its own, so that renaming a field of the rules cannot make it unreadable.
type (
	storedAccount struct {
		Mail   *storedMail   `json:"mail,omitempty"`
		Stripe *storedStripe `json:"stripe,omitempty"`
	}
	storedMail struct {
		Host      string                   `json:"host"`
		Port      int64                    `json:"port"`
		Security  integration.MailSecurity `json:"security"`
		User      string                   `json:"user"`
		Password  string                   `json:"password"`
		From      string                   `json:"from"`
		Owner     string                   `json:"owner"`
		ToBuyers  bool                     `json:"to_buyers"`
		NewOrders bool                     `json:"new_orders"`
		IDDomain  string                   `json:"id_domain"`
	}
	storedStripe struct {
		SecretKey     string `json:"secret_key"`
		WebhookSecret string `json:"webhook_secret"`
	}
)

// accountOf reads and writes a destination's own fields.
func accountOf(d *integration.Destination) sqlite.JSONColumn[storedAccount] {
	if d.Kind != "" && !d.Kind.IsService() {
		return sqlite.AsJSON(&storedAccount{})
	}
	return sqlite.AsJSON(&storedAccount{(*storedMail)(&d.Mail), (*storedStripe)(&d.Stripe)})
}

func FindService(c *sqlite.Conn, kind integration.DestinationKind) (integration.Destination, error) {
	row, _, err := sqlite.Find(c, DestinationColumns, SelectDestination+`where id = ?`, kind.ServiceID())
	return row.Record, err
}

// Service returns the zero destination for one that was never set up.
func (s *Store) Service(ctx context.Context, kind integration.DestinationKind) (integration.Destination, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (integration.Destination, error) { return FindService(c, kind) })
}

// CurrentService reads what [Store.Service] returns, as part of a change.
func CurrentService(kind integration.DestinationKind) shopdb.Change[integration.Destination] {
	return func(tx *shopdb.Tx) (integration.Destination, error) { return FindService(tx.Conn, kind) }
}

// editService sets a service up or changes it. As that may be the cure for its failures, its deliveries stop backing off.
func editService(tx *shopdb.Tx, kind integration.DestinationKind, name string, edit func(*integration.Destination) error) error {
	d, err := FindService(tx.Conn, kind)
	if err != nil {
		return err
	}
	if d.ID == "" {
		d = integration.Destination{ID: kind.ServiceID(), Kind: kind, Concurrency: 2, CreatedAt: tx.Now}
	}
	d.Name = name
	d.Revision = d.Revision + 1
	if err := edit(&d); err != nil {
		return err
	}
	if err := saveDestination(tx, d); err != nil {
		return err
	}
	return endBackoff(tx, d.ID)
}

// SaveMailAccount sets mail up, for what happens from now on. The names are those under which its two destinations are shown.
func SaveMailAccount(account integration.MailAccount, names map[integration.DestinationKind]string) shopdb.Change[struct{}] {
	return func(tx *shopdb.Tx) (done struct{}, _ error) {
		for _, kind := range []integration.DestinationKind{integration.BuyerMail, integration.OwnerMail} {
			if err := editService(tx, kind, cmp.Or(names[kind], string(kind)), func(d *integration.Destination) (err error) {
				d.Mail, err = account.Replacing(d.Mail)
				d.Events = account.Events(kind)
				return err
			}); err != nil {
				return done, err
			}
		}
		return done, nil
	}
}

// SaveStripeAccount replaces the keys that it is given. They are never removed: refunds need them after cards are no longer offered.
func SaveStripeAccount(account integration.StripeAccount, offered bool) shopdb.Change[struct{}] {
	return func(tx *shopdb.Tx) (done struct{}, _ error) {
		if err := editService(tx, integration.Stripe, "Stripe", func(d *integration.Destination) error {
			d.Events = []orders.EventType{orders.OrderRefundRequested}
			d.Stripe = integration.StripeAccount{SecretKey: cmp.Or(account.SecretKey, d.Stripe.SecretKey), WebhookSecret: cmp.Or(account.WebhookSecret, d.Stripe.WebhookSecret)}
			if d.Stripe.SecretKey == "" || d.Stripe.WebhookSecret == "" {
				return &check.Refusal{Code: check.KeysNeeded, Detail: "Stripe needs both its secret key and its webhook's secret."}
			}
			return nil
		}); err != nil {
			return done, err
		}
		settings, err := settingsdb.GetSettings(tx.Conn)
		settings.Cards = offered
		if err != nil {
			return done, err
		}
		return done, settingsdb.SaveSettings(tx, settings)
	}
}

// getMailFacts gathers what a mail is written from.
func getMailFacts(c *sqlite.Conn, delivery *integration.Delivery) (*integration.MailFacts, error) {
	row, err := shopdb.Get(c, "event", orderdb.EntryColumns, orderdb.SelectEntry+`where id = ?`, delivery.EventID)
	if err != nil {
		return nil, err
	}
	letter := &integration.MailFacts{Entry: row.Record.Whole()}
	if letter.Settings, err = settingsdb.GetSettings(c); err != nil || delivery.OrderID == "" {
		return letter, err
	}
	letter.Order, err = orderdb.GetOrder(c, delivery.OrderID)
	if ref := letter.Entry.Invoice; err == nil && ref != nil {
		letter.Invoice, err = orderdb.GetInvoice(c, ref.ID)
	}
	if err == nil && letter.Type == orders.OrderCreated {
		letter.Pages, err = pagesOfConfirmation(c, letter.Order, letter.Settings)
	}
	return letter, err
}

// pagesOfConfirmation returns the terms, as the order accepted them if it did, and the right of withdrawal.
func pagesOfConfirmation(c *sqlite.Conn, order orders.Order, settings orders.Settings) (pages []legal.Page, err error) {
	pages = make([]legal.Page, 2)
	for i, name := range []legal.PageName{legal.TermsPage, legal.WithdrawalPage} {
		if pages[i], err = settingsdb.GetPage(c, name, settings.LanguageOf(order.Language)); err != nil {
			return nil, err
		}
	}
	if order.TermsVersion != "" {
		pages[0].Text, err = shopdb.Get(c, "page", sqlite.Single[string], `select text from terms where version = ?`, order.TermsVersion)
	}
	return pages, err
}
