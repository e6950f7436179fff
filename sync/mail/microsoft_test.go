package mail_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/integration"
	"semel/sync/mail"
)

const tenant, client, clientSecret = "example.onmicrosoft.com", "11111111-2222-3333-4444-555555555555", "a~client.secret"

// entra stands in for Microsoft's sign-in. It numbers its tokens.
type entra struct {
	url             string
	issued, seconds atomic.Int64
}

func newEntra(t *testing.T) *entra {
	t.Helper()
	e, routes := &entra{}, http.NewServeMux()
	e.seconds.Store(3599)
	routes.HandleFunc("POST /"+tenant+"/oauth2/v2.0/token", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		asked := []string{r.FormValue("grant_type"), r.FormValue("scope"), r.FormValue("client_id"), r.FormValue("client_secret")}
		if strings.Join(asked, " ") != "client_credentials https://outlook.office365.com/.default "+client+" "+clientSecret {
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprint(w, `{"error": "invalid_client", "error_description": "AADSTS7000215: The secret is wrong."}`)
			return
		}
		fmt.Fprintf(w, `{"token_type": "Bearer", "expires_in": %d, "access_token": "token-%d"}`, e.seconds.Load(), e.issued.Add(1))
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	e.url = server.URL
	return e
}

func TestMicrosoftSignsInWithATokenWhileItLasts(t *testing.T) {
	t.Parallel()
	r, microsoft := newRelay(t), newEntra(t)
	sender, account := mail.NewSender(microsoft.url, Patience), r.account
	account.MicrosoftTenant = tenant
	account.MicrosoftClient = client
	account.Password = clientSecret
	send := func() { Equal(t, "the outcome", sendTest(t, sender, account).Outcome, integration.OutcomeDelivered) }
	send()
	send()

	r.refuse(atSignIn, "535 5.7.3 Authentication unsuccessful")
	Equal(t, "a token that is refused", sendTest(t, sender, account).Obstacle.Kind, integration.MailSignIn)
	r.refuse("", "")
	microsoft.seconds.Store(1) // Such a token is too near its end to be used twice.
	send()
	send()

	microsoft.seconds.Store(3599)
	send()
	account.Password = "an~old.secret"
	result := sendTest(t, sender, account)
	wantFailure(t, result, "AADSTS7000215")
	Equal(t, "a wrong secret", result.Obstacle.Kind, integration.MailSignIn)

	var want []string
	for _, token := range []string{"1", "1", "2", "3", "4"} {
		want = append(want, "XOAUTH2 user=shop@example.com\x01auth=Bearer token-"+token+"\x01\x01")
	}
	signIns, taken := r.received()
	Equal(t, "sign-ins", signIns, want)
	Equal(t, "mails", len(taken), len(want))
}

// No mail is queued here: the shop itself would ask the real Microsoft.
func TestMicrosoftIsSetUpInTheAdmin(t *testing.T) {
	s, r := Serve(t), newRelay(t)
	owner := s.SetUp()
	save := func(fields ...string) Response { return owner.Submit("/admin/mail", "/admin/mail", fields...) }
	save("host", remoteHost, "port", strconv.FormatInt(r.account.Port, 10), "user", "shop@example.com", "password", MailPassword,
		"from", "shop@example.com").WantText(t, "are saved")

	save("microsoft", "true").WantText(t, "Please fill this in")
	save("microsoft", "true", "microsoft_tenant", "a/b", "microsoft_client", "c", "security", "none", "user", "shop").
		WantText(t, "or enter a domain", "36 characters", "needs STARTTLS", "the mailbox’s address")
	application := []string{"microsoft", "true", "microsoft_tenant", tenant, "microsoft_client", client}
	save(application...).WantText(t, "enter the password again")
	page := save(append(application, "password", clientSecret)...)
	Equal(t, "the page shows the secret", strings.Contains(page.Body, clientSecret), false)
	save("from", "orders@example.com").WantText(t, "are saved")
	save("microsoft", "").WantText(t, "enter the password again")

	stored := Must(s.Store.Service(t.Context(), integration.OwnerMail)).Mail
	Equal(t, "the outcome", sendTest(t, mail.NewSender(newEntra(t).url, Patience), stored).Outcome, integration.OutcomeDelivered)
	signIns, _ := r.received()
	Equal(t, "sign-ins", signIns, []string{"XOAUTH2 user=shop@example.com\x01auth=Bearer token-1\x01\x01"})
}
