package integration

import (
	"slices"
	"strings"
)

// SetUpMistake is a usual reason why a call to a webhook does no work.
type SetUpMistake string

// The mistakes that are n8n's own.
const (
	TestURL         SetUpMistake = "test_url"
	WrongMethod     SetUpMistake = "wrong_method"
	NotPublished    SetUpMistake = "not_published"
	NoWebhookPath   SetUpMistake = "no_webhook_path"
	AnswersEarly    SetUpMistake = "answers_early"
	UnusedAnswer    SetUpMistake = "unused_answer"
	NoAnswerNode    SetUpMistake = "no_answer_node"
	NoStep          SetUpMistake = "no_step"
	WorkflowFailed  SetUpMistake = "workflow_failed"
	NodeForbids     SetUpMistake = "node_forbids"
	WrongSecret     SetUpMistake = "wrong_secret"
	StillStartingUp SetUpMistake = "starting_up"
)

// The mistakes that any receiver can show.
const (
	Forbidden  SetUpMistake = "forbidden"
	Redirected SetUpMistake = "redirected"
	NotHTTPS   SetUpMistake = "not_https"
	OnlyHTTPS  SetUpMistake = "only_https"
	NotTrusted SetUpMistake = "not_trusted"
)

// IsOfN8N reports whether the mistake is mended in n8n.
func (m SetUpMistake) IsOfN8N() bool {
	return !slices.Contains([]SetUpMistake{Forbidden, Redirected, NotHTTPS, OnlyHTTPS, NotTrusted}, m)
}

// The HTTP statuses. The rules do not import net/http.
const (
	statusRedirects    = 3 // hundred
	statusBadRequest   = 400
	statusUnauthorized = 401
	statusForbidden    = 403
)

// Diagnose names the mistake that an attempt at a URL shows, or returns "".
func Diagnose(address string, result Result) SetUpMistake {
	if mistake := diagnoseN8N(address, result); mistake != "" {
		return mistake
	}
	switch {
	case result.Status == statusForbidden:
		return Forbidden
	case result.Status/100 == statusRedirects:
		return Redirected
	case result.Status == 0 && result.says("does not look like a TLS handshake"):
		return NotHTTPS
	case result.Status == 0 && result.says("failed to verify certificate"):
		return NotTrusted
	case result.Status == statusBadRequest && result.says("HTTP request") && result.says("HTTPS"):
		return OnlyHTTPS
	default:
		return ""
	}
}

// diagnoseN8N goes by the words of n8n, and of the shipped workflow.
func diagnoseN8N(address string, result Result) SetUpMistake {
	switch {
	case strings.Contains(address, "/webhook-test/"):
		// Even a success is a mistake: a test URL works for one call, while the editor listens.
		return TestURL
	case result.says("not registered for POST"):
		return WrongMethod
	case result.says("is not registered"):
		return NotPublished
	case result.says("Cannot POST") && strings.HasSuffix(address, n8nOrdersPath):
		return NoWebhookPath
	case result.says("Workflow was started"):
		return AnswersEarly
	case result.says("Unused Respond to Webhook node"):
		return UnusedAnswer
	case result.says("This workflow has no step for"):
		return NoStep
	case result.says("n8n is starting up"):
		return StillStartingUp
	case result.says("Error in workflow"):
		return WorkflowFailed
	case result.says("Authorization data is wrong!"), result.says("Authorization is required!"), result.says("to access the webhook!"):
		return NodeForbids
	case result.Status == statusUnauthorized && result.says("signature"):
		return WrongSecret
	case result.says("No Respond to Webhook node"),
		result.Outcome == OutcomeNoReceipt && result.Answer == "" && strings.Contains(address, "/webhook/"):
		return NoAnswerNode
	default:
		return ""
	}
}

func (r Result) says(phrase string) bool { return strings.Contains(r.Answer, phrase) }
