package mail

import (
	"errors"
	"net/http"
	"net/textproto"
	"regexp"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
	"golang.org/x/oauth2"

	"semel/orders/integration"
	"semel/sync/remote"
)

// quotaPause spares an account that is at its limit a sign-in every few seconds.
const quotaPause = 10 * time.Minute

// The SMTP codes that matter by themselves.
const (
	permanent    = 500 // and above
	signInNeeded = 530
	weakSignIn   = 534
	badSignIn    = 535
	badMailbox   = 553
)

// Servers report an account's trouble at any step, many as late as the recipient or the mail's end, and few with a code
// that is only for that. So a reply is read for its detailed code and its words. A recipient's full mailbox is none of these.
var (
	quotaSigns = anyOf(
		`\b[45]\.(4\.5|1\.90|7\.23[23])\b`, `QuotaExceededException`, `throttl`, `too many (e-?mails|mails|messages)`,
		`\b(daily|hourly|monthly|sending|send|sender|relay|rate)[ -](\w+ )?(limit|quota)`, `exceeded your (\w+ )?(limit|quota)`)
	signInSigns = anyOf(
		`\b5\.7\.(8|9|57|139)\b`, `authentication (is )?required`, `not authenticated`, `client host rejected`,
		`relay(ing)? (access )?(denied|not permitted)`, `unable to relay`)
	senderSigns = anyOf(
		`\b5\.(1\.[78]|7\.60|2\.252)\b`, `\bsender\b`, `SendAsDenied`, `\bfrom (address|header|domain)`, `not verified`)

	// addresses are taken out of a reply before it is read, as a buyer's may hold any word.
	addresses = regexp.MustCompile(`\S+@\S+`)
)

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
}

// accountTrouble returns the obstacle that a reply puts in the way of every mail, or "".
func accountTrouble(code int, reply string) integration.ObstacleKind {
	reply = addresses.ReplaceAllString(reply, "")
	switch {
	case code == 0:
		return ""
	case quotaSigns.MatchString(reply):
		return integration.MailQuota
	case code < permanent:
		return ""
	case code == signInNeeded || code == weakSignIn || code == badSignIn:
		return integration.MailSignIn
	case senderSigns.MatchString(reply):
		return integration.MailSender
	case signInSigns.MatchString(reply):
		return integration.MailSignIn
	case code == badMailbox && strings.Contains(reply, "5.7.1") && !strings.Contains(strings.ToLower(reply), "recipient address"):
		return integration.MailSender
	default:
		return ""
	}
}

// resultOfSignIn is the result of an attempt that ended before the server heard of the mail.
func resultOfSignIn(err error) integration.Result {
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		return waitingFor(accountTrouble(reply.Code, reply.Msg), err)
	}
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		if status := refusal.Response.StatusCode; status == http.StatusBadRequest || status == http.StatusUnauthorized {
			return waitingFor(integration.MailSignIn, err)
		}
	}
	return resultOf(integration.OutcomeFailed, err)
}

// resultOfSending refuses a mail only for its own recipient or content.
func resultOfSending(err error) integration.Result {
	failure, ok := errors.AsType[*gomail.SendError](err)
	if !ok {
		return resultOf(integration.OutcomeUnknown, err)
	}
	code, step := failure.ErrorCode(), failure.Reason
	switch trouble := accountTrouble(code, failure.Error()); {
	case trouble != "":
		return waitingFor(trouble, err)
	case code >= permanent && step == gomail.ErrSMTPMailFrom:
		return waitingFor(integration.MailSender, err)
	case code >= permanent && (step == gomail.ErrSMTPRcptTo || step == gomail.ErrSMTPDataClose):
		return resultOf(integration.OutcomeRefused, err)
	case code == 0 && step == gomail.ErrSMTPDataClose:
		return resultOf(integration.OutcomeUnknown, err)
	default:
		return resultOf(integration.OutcomeFailed, err)
	}
}

func waitingFor(trouble integration.ObstacleKind, err error) integration.Result {
	result := resultOf(integration.OutcomeFailed, err)
	result.Obstacle.Kind = trouble
	if trouble == integration.MailQuota {
		result.RetryAfter = quotaPause
	}
	return result
}

func resultOf(outcome integration.Outcome, err error) integration.Result {
	return integration.Result{Outcome: outcome, Answer: remote.Excerpt(err.Error())}
}
