package integration

import (
	"encoding/base64"
	"net/url"
	"strings"

	"semel/orders/access"
	"semel/orders/check"
)

// n8nOrdersPath is where the shipped workflow listens.
const n8nOrdersPath = "/webhook/semel-orders"

// N8NDestination returns the settings that suit n8n at an address, which may be that of n8n itself or of a webhook.
// It expects receipts, because n8n answers 200 for work that it has not done,
// and makes one call at a time, because n8n's runs race each other.
func N8NDestination(address string) DestinationEdit {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" && !strings.Contains(parsed.Path, "/webhook") {
		// An address copied from the browser may be that of one of the editor's pages.
		for _, page := range []string{"/home", "/workflow", "/projects"} {
			parsed.Path, _, _ = strings.Cut(parsed.Path, page)
		}
		parsed.RawQuery = ""
		parsed.Fragment = ""
		address = parsed.JoinPath(n8nOrdersPath).String()
	}
	return DestinationEdit{
		Name:           check.Some("n8n"),
		Kind:           check.Some(Webhook),
		URL:            check.Some(address),
		ExpectsReceipt: check.Some(true),
		Concurrency:    check.Some[int64](1),
	}
}

// SecretText returns the secret's key as the text that n8n's Crypto node takes.
func SecretText(s access.Signing) string {
	key, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(s.Secret, "whsec_")) // Semel made the secret, so it decodes.
	return string(key)
}

// SetUpMistake is a usual reason why a call to n8n does no work.
type SetUpMistake string

// The mistakes.
const (
	TestURL         SetUpMistake = "test_url"
	WrongMethod     SetUpMistake = "wrong_method"
	NotPublished    SetUpMistake = "not_published"
	AnswersEarly    SetUpMistake = "answers_early"
	NoAnswerNode    SetUpMistake = "no_answer_node"
	WorkflowFailed  SetUpMistake = "workflow_failed"
	WrongSecret     SetUpMistake = "wrong_secret"
	StillStartingUp SetUpMistake = "starting_up"
)

// Diagnose names the mistake that an attempt at a URL shows, or returns "". It goes by the words of n8n 2.41.
func Diagnose(address string, result Result) SetUpMistake {
	says := func(phrase string) bool { return strings.Contains(result.Answer, phrase) }
	switch {
	case strings.Contains(address, "/webhook-test/"):
		// Even a success is a mistake: a test URL works for one call, while the editor listens.
		return TestURL
	case says("not registered for POST"):
		return WrongMethod
	case says("is not registered"):
		return NotPublished
	case says("Workflow was started"):
		return AnswersEarly
	case says("n8n is starting up"):
		return StillStartingUp
	case says("Error in workflow"):
		return WorkflowFailed
	case result.Status == unauthorized && says("signature"):
		return WrongSecret
	case result.Outcome == OutcomeNoReceipt && result.Answer == "" && strings.Contains(address, "/webhook/"):
		return NoAnswerNode
	default:
		return ""
	}
}

// unauthorized is the HTTP status. The rules do not import net/http.
const unauthorized = 401
