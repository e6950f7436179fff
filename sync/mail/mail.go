// Package mail hands the shop's mail to a relay, by SMTP.
package mail

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"time"

	gomail "github.com/wneessen/go-mail"

	"semel/orders/integration"
	"semel/sync/remote"
	"semel/templates/letter"
)

// Sender sends mail.
type Sender struct {
	Timeout time.Duration // for a connection and its sign-in
}

// Send makes one attempt. A failure to connect or sign in is retried, as it is not this mail's fault.
func (s Sender) Send(ctx context.Context, message integration.Message) integration.Result {
	mail, err := compose(ctx, message)
	if err != nil {
		return resultOf(integration.OutcomeRefused, err)
	}
	account := message.Destination.Mail
	var conn net.Conn
	defer func() {
		if conn != nil {
			_ = conn.Close() // The outcome is known by now.
		}
	}()
	dialer := gomail.WithDialContextFunc(func(dialCtx context.Context, network, address string) (net.Conn, error) {
		dialed, err := dial(dialCtx, account, network, address)
		if err != nil {
			return nil, err
		}
		conn = dialed
		// The library heeds the context only until it is connected.
		context.AfterFunc(ctx, func() { _ = dialed.Close() })
		return dialed, nil
	})
	client, err := gomail.NewClient(account.Host, append(s.options(ctx, account), dialer)...)
	if err != nil {
		return resultOf(integration.OutcomeFailed, err)
	}
	signInCtx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	if err := client.DialWithContext(signInCtx); err != nil {
		return resultOf(integration.OutcomeFailed, err)
	}
	err = client.Send(mail)
	if mail.IsDelivered() {
		_ = client.Close() // The server has the mail, whatever it says to QUIT.
		return integration.Result{Outcome: integration.OutcomeDelivered, Answer: remote.Excerpt(mail.ServerResponse())}
	}
	return resultOf(outcomeOf(err), err)
}

func dial(ctx context.Context, account integration.MailAccount, network, address string) (net.Conn, error) {
	if account.Security == integration.TLS {
		return (&tls.Dialer{NetDialer: remote.Dialer()}).DialContext(ctx, network, address)
	}
	return remote.Dialer().DialContext(ctx, network, address)
}

func (s Sender) options(ctx context.Context, account integration.MailAccount) []gomail.Option {
	timeout := s.Timeout
	if deadline, ok := ctx.Deadline(); ok {
		timeout = max(timeout, time.Until(deadline))
	}
	options := []gomail.Option{
		gomail.WithPort(int(account.Port)),
		gomail.WithTimeout(timeout),
		gomail.WithHELO(account.IDDomain),
		gomail.WithoutNoop(),
	}
	if account.Security != integration.StartTLS {
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS)) // With TLS, the connection is encrypted from the start.
	}
	if account.User != "" {
		// PLAIN and LOGIN both refuse to send a password unencrypted, except to localhost.
		options = append(options, gomail.WithUsername(account.User), gomail.WithPassword(account.Password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin))
	}
	return options
}

func outcomeOf(err error) integration.Outcome {
	failure, ok := errors.AsType[*gomail.SendError](err)
	if !ok {
		return integration.OutcomeUnknown
	}
	const permanent, signInNeeded = 500, 530
	code := failure.ErrorCode()
	isAboutMail := failure.Reason == gomail.ErrSMTPRcptTo || failure.Reason == gomail.ErrSMTPDataClose
	switch {
	case code >= permanent && code != signInNeeded && isAboutMail:
		return integration.OutcomeRefused
	case code == 0 && failure.Reason == gomail.ErrSMTPDataClose:
		return integration.OutcomeUnknown
	default:
		return integration.OutcomeFailed
	}
}

func resultOf(outcome integration.Outcome, err error) integration.Result {
	return integration.Result{Outcome: outcome, Answer: remote.Excerpt(err.Error())}
}

// compose builds the mail. Its Message-ID comes from what was stored with the event, so every attempt has the same one.
func compose(ctx context.Context, message integration.Message) (*gomail.Msg, error) {
	account, kind := message.Destination.Mail, message.Destination.Kind
	written, err := letter.Write(ctx, *message.Mail, kind)
	if err != nil {
		return nil, err
	}
	shop := message.Mail.Settings
	mail := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	mail.SetMessageIDWithValue(fmt.Sprintf("%s.%s@%s", message.EventID, kind, account.IDDomain))
	mail.SetDateWithValue(message.Mail.At)
	mail.SetGenHeader("Auto-Submitted", "auto-generated")
	mail.Subject(written.Subject)
	mail.SetBodyString(gomail.TypeTextPlain, written.Text)
	mail.AddAlternativeString(gomail.TypeTextHTML, written.HTML)
	mail.FromMailAddress(&netmail.Address{Name: shop.Name, Address: account.From})
	if kind == integration.OwnerMail {
		written.To = account.Owner
	} else if shop.Seller.Email != "" {
		err = mail.ReplyTo(shop.Seller.Email)
	}
	if written.PDF != nil {
		err = errors.Join(err, mail.AttachReader(written.PDFName, bytes.NewReader(written.PDF), gomail.WithFileContentType("application/pdf")))
	}
	return mail, errors.Join(err, mail.To(written.To))
}
