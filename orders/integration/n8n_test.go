package integration_test

import (
	"testing"

	. "semel/internal/testkit"
	"semel/orders/integration"
)

func TestAnyOfN8NsPagesLeadsToTheWebhook(t *testing.T) {
	t.Parallel()
	for typed, root := range map[string]string{
		"https://n8n.example/":                                 "https://n8n.example",
		"https://n8n.example/signin?redirect=%252Fhome":        "https://n8n.example",
		"https://n8n.example/signin?redirect=/webhook/a#b":     "https://n8n.example",
		"https://n8n.example/setup":                            "https://n8n.example",
		"https://n8n.example/settings/api":                     "https://n8n.example",
		"https://n8n.example/workflow/webhookXyZ/executions/3": "https://n8n.example",
		"http://10.0.0.5:5678/n8n/signin":                      "http://10.0.0.5:5678/n8n",
		"https://example.com/homelab/n8n/":                     "https://example.com/homelab/n8n",
	} {
		Equal(t, typed, integration.N8NDestination(typed).URL.Value, root+"/webhook/semel-orders")
	}
	const own = "https://n8n.example/webhook/home/orders?a=b"
	Equal(t, "a webhook with a page's name", integration.N8NDestination(own).URL.Value, own)
}
