package api

import (
	"fmt"
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"semel/orders/access"
	"semel/orders/check"
	"semel/orders/wire"
)

const introduction = `Ten attempts, one consequence.

Every POST needs an Idempotency-Key header; PUT, PATCH and DELETE honour one. After no answer, a 408, a 409 or a 5xx, ` +
	`send the same request again with the same key. After a 400 or a 422, do not.

Amounts are integers in minor units, VAT rates are decimal strings, and times are RFC 3339. Lists run from newest to oldest. ` +
	`Unknown request members are refused; answers may gain members and values, so ignore those that you do not know.`

// newDescription returns the OpenAPI description before any operation is added.
func newDescription(version string) *huma.OpenAPI {
	description := &huma.OpenAPI{
		OpenAPI:  "3.1.0",
		Info:     &huma.Info{Title: "Semel", Version: version, Description: introduction},
		Servers:  []*huma.Server{{URL: Base}},
		Security: []map[string][]string{{"token": {}}},
		Components: &huma.Components{
			Schemas: huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer),
			SecuritySchemes: map[string]*huma.SecurityScheme{
				"token": {Type: "http", Scheme: "bearer", Description: "Made in the admin, or by `semel client add NAME`."},
			},
		},
	}
	description.Webhooks = map[string]*huma.PathItem{"event": {Post: describeWebhook(description)}}
	return description
}

func describeWebhook(description *huma.OpenAPI) *huma.Operation {
	return &huma.Operation{
		OperationID: "receive-event",
		Summary:     "What a webhook destination receives",
		Description: "Signed by Standard Webhooks. Delivery is at least once: body, webhook-id and key are the same on every attempt. " +
			"A test has the type destination.test and empty data.",
		Parameters: []*huma.Param{
			header(keyHeader, true, "On order.created, the key of the click or API call, unless another order holds it; then the order's id. "+
				"On other events, the event's id."),
			header("webhook-id", true, "The event's id."),
			header("webhook-timestamp", true, "When this attempt was sent, in Unix seconds."),
			header("webhook-signature", true, "v1, and the base64 HMAC-SHA256 of id.timestamp.body. "+
				"While a rotated secret overlaps there are two, separated by a space."),
		},
		RequestBody: &huma.RequestBody{Required: true, Content: content[wire.Event](description, jsonType)},
		Responses: map[string]*huma.Response{
			"2XX":     {Description: "Accepted. With a receipt the delivery is confirmed.", Content: content[wire.Receipt](description, jsonType)},
			"410":     {Description: "Pauses the destination."},
			"422":     {Description: "Parks the delivery until a person retries, reissues or skips it. So do 400, 413 and 415."},
			"default": {Description: "Retried without end. Retry-After is honoured up to an hour."},
		},
	}
}

// describe turns a route into huma's operation, with Out as the shape of its success.
func describe[Out any](description *huma.OpenAPI, r route) huma.Operation {
	method, path, _ := strings.Cut(r.pattern, " ")
	if r.statuses == nil {
		r.statuses = []int{http.StatusOK}
	}
	op := huma.Operation{
		OperationID: r.id, Method: method, Path: path, Tags: []string{r.tag}, Summary: r.summary, Description: r.description,
		DefaultStatus: r.statuses[0], Responses: map[string]*huma.Response{},
		MaxBodyBytes: -1, BodyReadTimeout: -1, SkipValidateBody: true, // The body was read and checked before huma sees it.
	}
	for _, status := range r.statuses {
		response := &huma.Response{Description: http.StatusText(status)}
		if status != http.StatusNoContent {
			response.Content = content[Out](description, jsonType)
		}
		if method != http.MethodGet {
			response.Headers = map[string]*huma.Param{"Idempotent-Replayed": {
				Description: "Present if this is the stored answer to an earlier request.", Schema: &huma.Schema{Type: huma.TypeBoolean},
			}}
		}
		op.Responses[strconv.Itoa(status)] = response
	}
	if method != http.MethodGet {
		const purpose = "Names this operation, so that its repeats have no further effect: 1 to %d printable ASCII characters, best a UUID."
		op.Parameters = []*huma.Param{header(keyHeader, method == http.MethodPost, fmt.Sprintf(purpose, access.MaxKeyLength))}
	}
	for status, text := range failures(method, path, r.refusals) {
		op.Responses[status] = &huma.Response{Description: text, Content: content[problem](description, problemType)}
	}
	return op
}

// failures lists the codes that an operation can answer with, by status.
func failures(method, path string, refusals []check.Code) map[string]string {
	texts := map[string]string{
		"400": "invalid_request.",
		"401": "unauthorized.",
		"5XX": "internal_error or unavailable. Send the request again.",
	}
	if needed := rightsFor(method, path); needed != access.MayRead {
		texts["403"] = "forbidden. The client needs the right to " + string(needed) + "."
	}
	if strings.Contains(path, "{") && method != http.MethodPut {
		texts["404"] = "not_found."
	}
	if method != http.MethodGet {
		codes := []string{"idempotency_key_reused"}
		for _, code := range refusals {
			codes = append(codes, string(code))
		}
		texts["400"] = "invalid_request, idempotency_key_missing or idempotency_key_invalid. The key is still free."
		texts["408"] = "request_incomplete. Send the request again with the same key."
		texts["409"] = "idempotency_key_in_progress. Send the request again with the same key, after Retry-After."
		texts["410"] = "erased. The key's request was carried out, and its answer erased with its buyer."
		texts["413"] = "request_too_large."
		texts["422"] = strings.Join(codes, ", ") + ". The same request under the same key gets the same refusal."
		texts["5XX"] = "internal_error or unavailable. Send the request again with the same key."
	}
	return texts
}

func header(name string, required bool, text string) *huma.Param {
	return &huma.Param{Name: name, In: "header", Required: required, Description: text, Schema: &huma.Schema{Type: huma.TypeString}}
}

func content[T any](description *huma.OpenAPI, mediaType string) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{mediaType: {Schema: description.Components.Schemas.Schema(reflect.TypeFor[T](), true, "")}}
}

// openAnswers lets the shapes that the shop sends gain members. Huma closes
// every shape, and a client generated from that would break on the next version.
func openAnswers(description *huma.OpenAPI) {
	schemas := description.Components.Schemas
	inRequest := map[*huma.Schema]bool{}
	var mark func(*huma.Schema)
	mark = func(schema *huma.Schema) {
		if schema == nil {
			return
		}
		inRequest[schema] = true
		mark(schemas.SchemaFromRef(schema.Ref))
		mark(schema.Items)
		for _, property := range schema.Properties {
			mark(property)
		}
	}
	for _, item := range description.Paths {
		for _, op := range []*huma.Operation{item.Post, item.Put, item.Patch} {
			if op != nil {
				mark(op.RequestBody.Content[jsonType].Schema)
			}
		}
	}
	for _, schema := range schemas.Map() {
		if !inRequest[schema] {
			schema.AdditionalProperties = nil
		}
	}
}
