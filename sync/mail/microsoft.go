package mail

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"semel/orders/integration"
)

const (
	microsoftSignIn = "https://login.microsoftonline.com"
	// exchangeScope asks for all that the application has been granted in Exchange Online.
	exchangeScope = "https://outlook.office365.com/.default"
)

// application is what a token is made from.
type application struct{ tenant, client, secret string }

// tokens keeps Microsoft's latest token while it lasts, which is about an hour. It is never stored.
type tokens struct {
	url string

	mutex  sync.Mutex
	holder application
	token  *oauth2.Token
}

func (t *tokens) get(ctx context.Context, account integration.MailAccount) (string, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	app := application{account.MicrosoftTenant, account.MicrosoftClient, account.Password}
	if app == t.holder && t.token.Valid() {
		return t.token.AccessToken, nil
	}
	config := clientcredentials.Config{
		ClientID: app.client, ClientSecret: app.secret, Scopes: []string{exchangeScope},
		TokenURL: t.url + "/" + app.tenant + "/oauth2/v2.0/token", AuthStyle: oauth2.AuthStyleInParams,
	}
	token, err := config.Token(ctx)
	if err != nil {
		return "", fmt.Errorf("no token came from Microsoft: %w", err)
	}
	t.holder = app
	t.token = token
	return token.AccessToken, nil
}

func (t *tokens) forget() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.token = nil
}
