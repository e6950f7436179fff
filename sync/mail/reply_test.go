package mail_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/integration"
	"semel/store/integrationdb"
	"semel/sync/mail"
)

func TestOnlyAMailsOwnFaultParksIt(t *testing.T) {
	t.Parallel()
	const quota, sender, signIn, parked, retried = "failed mail_quota", "failed mail_sender", "failed mail_sign_in", "refused ", "failed "
	r := newRelay(t)
	for _, c := range []struct{ step, reply, want string }{
		{atEnd, "550-5.4.5 Daily user sending limit exceeded.\r\n550 5.4.5 See the help pages", quota},
		{atData, "550 5.4.5 Come back tomorrow", quota},
		{atRecipient, "550 5.4.5 Come back tomorrow", quota},
		{atSender, "550 5.4.5 Come back tomorrow", quota},
		{atEnd, "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", quota},
		{atEnd, "454 Throttling failure: Daily message quota exceeded", quota},
		{atRecipient, "554 5.7.1 <b@example.com>: Recipient address rejected: You have exceeded your quota", quota},
		{atRecipient, "553 5.7.1 <shop@example.com>: Sender address rejected: not owned by user", sender},
		{atRecipient, "553 5.7.1 Not yours", sender},
		{atSender, "550 No", sender},
		{atEnd, "554 5.2.252 SendAsDenied; shop@example.com not allowed to send as other@example.com", sender},
		{atEnd, "554 Message rejected: Email address is not verified.", sender},
		{atSignIn, "535 5.7.139 Authentication unsuccessful", signIn},
		{atSender, "530 5.7.0 Sign in first", signIn},
		{atRecipient, "554 5.7.1 <b@example.com>: Relay access denied", signIn},
		{atSignIn, "454 4.7.0 Try again later", retried},
		{atRecipient, "451 4.3.0 Try again later", retried},
		{atRecipient, "550 5.1.1 <sender.throttle@example.com>: Recipient address rejected: User unknown", parked},
		{atRecipient, "552 5.2.2 The mailbox is over quota", parked},
		{atRecipient, "553 5.1.3 Bad syntax", parked},
		{atRecipient, "553 5.7.1 <b@example.com>: Recipient address rejected: Access denied", parked},
		{atEnd, "552 5.3.4 Message size exceeds fixed limit", parked},
		{atEnd, "554 5.7.1 This looks like spam", parked},
	} {
		r.refuse(c.step, c.reply)
		result := sendTest(t, mail.NewSender("", Patience), r.account)
		Equal(t, c.step+": "+c.reply, string(result.Outcome)+" "+string(result.Obstacle.Kind), c.want)
	}
	_, taken := r.received()
	Equal(t, "mails", len(taken), 0)
}

func TestMailWaitsOutTheAccountsTroubleAndResumes(t *testing.T) {
	for reply, words := range map[string]string{
		"550 5.4.5 Daily user sending limit exceeded": "has reached its limit",
		"553 5.7.1 Sender address rejected":           "does not let this account send",
	} {
		t.Run(reply, func(t *testing.T) {
			s, r := Serve(t), newRelay(t)
			r.refuse(atRecipient, reply)
			Change(s, integrationdb.SaveMailAccount(r.account, nil))
			for range 3 {
				s.API.Place(t)
			}
			Await(t, "each has failed", func() bool { return s.Books.Count(`deliveries where last_outcome = 'failed'`) == 3 })
			Equal(t, "states", s.Books.Column(`select distinct state from deliveries`), []string{string(integration.Pending)})
			owner, path := s.SetUp(), "/admin/deliveries/"+s.Books.Column(`select id from deliveries`)[0]
			Await(t, "the page says why, between two attempts", func() bool { return strings.Contains(owner.Open(path).Text(), words) })

			r.refuse("", "")
			s.Skip(15 * time.Minute)
			s.AwaitOutbox()
			_, taken := r.received()
			Equal(t, "mails, and different ones", []int{len(taken), len(slices.Compact(slices.Sorted(slices.Values(taken))))}, []int{3, 3})
		})
	}
}
