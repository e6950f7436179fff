package shopify

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"semel/internal/wait"
	"semel/orders/channel"
	"semel/sync/remote"
	"semel/sync/shop"
)

// apiPath names a version. Once Shopify has retired it, the oldest one that is left answers in its place.
const apiPath = "/admin/api/2026-10/"

// tokens holds, by a shop's address and credentials, the token that they were last exchanged for. It lasts a day.
type tokens struct{ sync.Map }

type tokenKey struct {
	url string
	channel.Credentials
}

func (a *Adapter) newToken(ctx context.Context, c channel.Channel) (string, error) {
	form := url.Values{"grant_type": {"client_credentials"}, "client_id": {c.Credentials.Key}, "client_secret": {c.Credentials.Secret}}
	var granted struct {
		Token string `json:"access_token"`
	}
	answer, err := a.client.Do(ctx, remote.Call{
		URL: c.URL + "/admin/oauth/access_token", Body: []byte(form.Encode()),
		Header: map[string]string{"Content-Type": "application/x-www-form-urlencoded"},
	}, &granted)
	if answer.Status == http.StatusBadRequest {
		answer.Status = http.StatusUnauthorized // That is how OAuth says it.
		return "", shop.Refusal{Answer: answer, Mistake: channel.Mistake{Kind: channel.SignInRefused, Subject: "HTTP 400"}}
	}
	if err == nil {
		a.tokens.Store(tokenKey{c.URL, c.Credentials}, granted.Token)
	}
	return granted.Token, err
}

// call gets a new token when the last one is refused. That covers its expiry, and its revocation too.
func (a *Adapter) call(ctx context.Context, c channel.Channel, path string, body []byte, into any) (remote.Answer, error) {
	with := func(token string) (remote.Answer, error) {
		call := remote.Call{URL: c.URL + apiPath + path, Body: body, Header: map[string]string{"X-Shopify-Access-Token": token}}
		return a.client.Do(ctx, call, into)
	}
	if c.Credentials.Token != "" {
		return with(c.Credentials.Token)
	}
	stored, _ := a.tokens.Load(tokenKey{c.URL, c.Credentials})
	if token, isKnown := stored.(string); isKnown {
		if answer, err := with(token); answer.Status != http.StatusUnauthorized {
			return answer, err
		}
	}
	token, err := a.newToken(ctx, c)
	if err != nil {
		return remote.Answer{}, err
	}
	return with(token)
}

func (a *Adapter) get(ctx context.Context, c channel.Channel, path string, into any) (remote.Answer, error) {
	return a.call(ctx, c, path, nil, into)
}

// variables are those of a GraphQL document.
type variables map[string]any

// graphQL runs a document. Its errors, throttling among them, come with the status 200.
func (a *Adapter) graphQL(ctx context.Context, c channel.Channel, document string, values variables, into any) error {
	const mostThrottlings, pause = 5, time.Second
	body, err := json.Marshal(variables{"query": document, "variables": values})
	if err != nil {
		return err
	}
	for throttlings := 0; ; throttlings++ {
		var result struct {
			Data   json.RawMessage `json:"data"`
			Errors []struct {
				Message    string `json:"message"`
				Extensions struct {
					Code string `json:"code"`
				} `json:"extensions"`
			} `json:"errors"`
		}
		answer, err := a.call(ctx, c, "graphql.json", body, &result)
		if err != nil {
			return err
		}
		if len(result.Errors) == 0 {
			return json.Unmarshal(result.Data, into)
		}
		first := result.Errors[0]
		mistake := channel.Mistake{Kind: channel.Unreachable, Subject: remote.Excerpt(first.Message)}
		switch first.Extensions.Code {
		case "THROTTLED":
			mistake.Kind = channel.Throttled
		case "ACCESS_DENIED":
			mistake.Kind = channel.MayNotRead
		}
		if mistake.Kind != channel.Throttled || throttlings == mostThrottlings {
			return shop.Refusal{Answer: answer, Mistake: mistake}
		}
		wait.For(ctx, pause)
	}
}

// globalID is how GraphQL names a record.
func globalID(kind, ref string) string { return fmt.Sprintf("gid://shopify/%s/%s", kind, ref) }
