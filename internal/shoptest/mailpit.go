package shoptest

import (
	"fmt"
	"net/http"
	"net/netip"
	"os/exec"
	"slices"
	"testing"

	"semel/internal/testkit"
	"semel/orders/integration"
	"semel/store/integrationdb"
)

// MailPassword is the password that Mailpit accepts.
const MailPassword = "a-relay-secret"

// Mailpit is a real mail server.
type Mailpit struct {
	Account integration.MailAccount

	t   *testing.T
	url string
}

// Mail is a mail that Mailpit has received.
type Mail struct {
	ID, MessageID, Subject, Text, HTML string
	To                                 []struct{ Address string }
	Attachments                        []struct{ FileName, PartID string }
}

// SendMail starts Mailpit, and sets the shop's mail up with it.
func (s *Shop) SendMail(flags ...string) *Mailpit {
	s.t.Helper()
	web, smtp := testkit.FreeAddress(s.t), testkit.FreeAddress(s.t)
	cmd := exec.CommandContext(s.t.Context(), testkit.Tool(s.t, "mailpit-*/bin/mailpit"), append(flags,
		"--listen", web, "--smtp", smtp, "--disable-version-check", "--smtp-disable-rdns", "--enable-chaos", "--smtp-auth-allow-insecure")...)
	cmd.Env = []string{"MP_SMTP_AUTH=shop:" + MailPassword, "TMPDIR=" + s.t.TempDir()}
	testkit.StartServer(s.t, web, cmd)
	m := &Mailpit{t: s.t, url: "http://" + web + "/api/v1", Account: integration.MailAccount{
		Host: "127.0.0.1", Port: int64(netip.MustParseAddrPort(smtp).Port()), Security: integration.NoTLS, User: "shop", Password: MailPassword,
		From: "shop@example.com", Owner: OwnerEmail, ToBuyers: true, NewOrders: true,
	}}
	Change(s, integrationdb.SaveMailAccount(m.Account, nil))
	return m
}

func (m *Mailpit) call(method, path, body string) Response {
	return testkit.Must(exchange(&http.Client{Transport: transport}, method, m.url+path, http.Header{}, body))
}

// Refuse makes Mailpit reject every recipient with an SMTP code. The code 0 makes it accept them again.
func (m *Mailpit) Refuse(code int) {
	m.t.Helper()
	// Mailpit wants a valid code even where the probability is 0.
	chaos := fmt.Sprintf(`{"Recipient": {"ErrorCode": %d, "Probability": %d}}`, max(code, 451), min(code, 100))
	Decode[struct{}](m.t, m.call(http.MethodPut, "/chaos", chaos), http.StatusOK)
}

// To returns the mail that an address has got, oldest first.
func (m *Mailpit) To(address string) (mails []Mail) {
	m.t.Helper()
	list := Decode[struct{ Messages []struct{ ID string } }](m.t, m.call(http.MethodGet, "/messages?limit=500", ""), http.StatusOK)
	for _, listed := range slices.Backward(list.Messages) {
		if mail := Decode[Mail](m.t, m.call(http.MethodGet, "/message/"+listed.ID, ""), http.StatusOK); mail.To[0].Address == address {
			mails = append(mails, mail)
		}
	}
	return mails
}

// Subjects returns the subjects of the mail that an address has got.
func (m *Mailpit) Subjects(address string) (subjects []string) {
	m.t.Helper()
	for _, mail := range m.To(address) {
		subjects = append(subjects, mail.Subject)
	}
	return subjects
}

// Attachment returns a mail's first attachment.
func (m *Mailpit) Attachment(mail Mail) string {
	return m.call(http.MethodGet, "/message/"+mail.ID+"/part/"+mail.Attachments[0].PartID, "").Body
}

// AwaitOutbox returns once no delivery is pending.
func (s *Shop) AwaitOutbox() {
	s.t.Helper()
	testkit.Await(s.t, "nothing is pending", func() bool { return s.Books.Count(`deliveries where state = 'pending'`) == 0 })
}
