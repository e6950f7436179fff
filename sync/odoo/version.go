package odoo

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strconv"
	"strings"

	"semel/orders/integration"
	"semel/sync/erp"
	"semel/sync/remote"
)

// oldestVersion is the first with the JSON-2 API.
const oldestVersion = 19

// explainStrange tells an Odoo that is too old from a wrong address. Both answer a call with a web page.
func (b books) explainStrange(ctx context.Context, answer remote.Answer) error {
	unexpected := erp.UnexpectedAnswer(answer)
	if _, isAddress := errors.AsType[integration.Obstacle](unexpected); !isAddress {
		return unexpected
	}
	series := b.series(ctx)
	major, _, _ := strings.Cut(strings.TrimPrefix(series, "saas~"), ".")
	if version, err := strconv.Atoi(major); err == nil && version < oldestVersion {
		return integration.Obstacle{Kind: integration.OldVersion, Subject: remote.Excerpt(series)}
	}
	return unexpected
}

// series returns a name such as "18.0" or "saas~17.4", or "". Every version tells it without a sign-in.
func (b books) series(ctx context.Context) string {
	address, err := url.JoinPath(b.client.To.URL, "web/webclient/version_info")
	if err != nil {
		return ""
	}
	answer, err := b.client.Post(ctx, address, nil, arguments{"jsonrpc": "2.0", "method": "call", "params": arguments{}})
	var reply struct {
		Result struct {
			Series string `json:"server_serie"`
		}
	}
	if err != nil || json.Unmarshal(answer.Body, &reply) != nil {
		return ""
	}
	return reply.Result.Series
}
