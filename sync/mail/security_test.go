package mail_test

import (
	"net"
	"net/http"
	"net/netip"
	"os/exec"
	"strings"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/integration"
	"semel/sync/mail"
)

// startMailpit runs a real server that wants a password. It returns its account, and a count of the mail that it holds.
func startMailpit(t *testing.T, flags ...string) (account integration.MailAccount, count func() int) {
	t.Helper()
	_, port, _ := net.SplitHostPort(FreeAddress(t))
	web, smtp := FreeAddress(t), net.JoinHostPort(remoteHost, port)
	cmd := exec.CommandContext(t.Context(), Tool(t, "mailpit-*/bin/mailpit"),
		append(flags, "--listen", web, "--smtp", smtp, "--disable-version-check", "--smtp-disable-rdns")...)
	cmd.Env = []string{"MP_SMTP_AUTH=shop:" + MailPassword, "TMPDIR=" + t.TempDir()}
	StartServer(t, smtp, cmd)
	account = integration.MailAccount{
		Host: remoteHost, Port: int64(netip.MustParseAddrPort(smtp).Port()), User: "shop", Password: MailPassword,
		From: "shop@example.com", Owner: OwnerEmail, IDDomain: "example.com",
	}
	return account, func() int {
		var list Response
		Await(t, "Mailpit lists its mail", func() bool {
			var err error
			list, err = NewVisitor("http://" + web).TryOpen("/api/v1/messages")
			return err == nil
		})
		return Decode[struct{ Total int }](t, list, http.StatusOK).Total
	}
}

func TestMailIsEncryptedAndSignedIn(t *testing.T) {
	t.Parallel()
	sender, stranger := mail.NewSender("", Patience), Must(newCertificate(t.TempDir()))
	for security, flag := range map[integration.MailSecurity]string{
		integration.StartTLS: "--smtp-require-starttls", integration.TLS: "--smtp-require-tls",
	} {
		t.Run(string(security), func(t *testing.T) {
			account, count := startMailpit(t, flag, "--smtp-tls-cert", trusted.file, "--smtp-tls-key", trusted.keyFile)
			account.Security = security
			Equal(t, "the right password", sendTest(t, sender, account).Outcome, integration.OutcomeDelivered)
			account.Password = "wrong"
			Equal(t, "a wrong one", sendTest(t, sender, account).Obstacle.Kind, integration.MailSignIn)
			account.User = ""
			Equal(t, "none", sendTest(t, sender, account).Obstacle.Kind, integration.MailSignIn)
			Equal(t, "mails", count(), 1)

			account, count = startMailpit(t, flag, "--smtp-tls-cert", stranger.file, "--smtp-tls-key", stranger.keyFile)
			account.Security = security
			wantFailure(t, sendTest(t, sender, account), "certificate")
			Equal(t, "mails to a server that is not trusted", count(), 0)
		})
	}
}

func TestAPasswordIsNotSentUnencrypted(t *testing.T) {
	t.Parallel()
	account, count := startMailpit(t, "--smtp-auth-allow-insecure")
	for security, words := range map[integration.MailSecurity]string{
		integration.NoTLS: "unencrypted", integration.StartTLS: "does not support STARTTLS", integration.TLS: "TLS handshake",
	} {
		account.Security = security
		wantFailure(t, sendTest(t, mail.NewSender("", Patience), account), words)
	}
	Equal(t, "mails", count(), 0)
}

func wantFailure(t *testing.T, result integration.Result, words string) {
	t.Helper()
	Equal(t, "the outcome", result.Outcome, integration.OutcomeFailed)
	Equal(t, result.Answer+" says "+words, strings.Contains(result.Answer, words), true)
}
