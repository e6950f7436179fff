package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"unicode/utf8"

	"semel/web/intake"
)

// Parsing and checking cost far more for each value, and for each level, than for each byte.
const (
	maxBodyBytes = 1 << 20
	// maxValues has room for the largest valid request: a product with every member of 2,048 variants has 43,000.
	maxValues  = 50_000
	maxNesting = 100
)

// readBody reads a webhook's body, whose sender is not known yet.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	return readIn(intake.Webhooks, w, r)
}

func readIn(lane intake.Lane, w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := intake.Read(w, r, lane, maxBodyBytes)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, newProblem(http.StatusRequestEntityTooLarge, "request_too_large",
			fmt.Sprintf("The body may have at most %d bytes.", maxBodyBytes))
	}
	if errors.Is(err, intake.ErrIncomplete) {
		return nil, newProblem(http.StatusRequestTimeout, "request_incomplete",
			"The body did not arrive whole. Send the request again with the same key.")
	}
	return body, err
}

// canonical returns a body with its members sorted and no white space. It
// knows no operation's shape, so a fingerprint stays the same when a later
// version adds members. An empty body counts as an empty object.
func canonical(body []byte) (_ []byte, parsed any, err error) {
	if len(body) == 0 {
		body = []byte("{}")
	}
	if !utf8.Valid(body) {
		return nil, nil, malformed("body", "must be UTF-8")
	}
	if err := checkExtent(body); err != nil {
		return nil, nil, err
	}
	err = json.Unmarshal(body, &parsed)
	if _, overflows := errors.AsType[*json.UnmarshalTypeError](err); overflows {
		return nil, nil, malformed("body", "has a number that is too large")
	}
	if err != nil {
		return nil, nil, malformed("body", "must be JSON: "+err.Error())
	}
	body, err = json.Marshal(parsed)
	return body, parsed, err
}

// checkExtent refuses JSON with too many values or levels, without building any. It leaves the syntax to the parser.
func checkExtent(body []byte) error {
	var values, depth int
	var inString bool
	for i := 0; i < len(body); i++ {
		switch c := body[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case inString:
		case c == ',':
			values++
		case c == '[' || c == '{':
			values++
			depth++
			if depth > maxNesting {
				return malformed("body", fmt.Sprintf("must be nested at most %d levels deep", maxNesting))
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	if values > maxValues {
		return malformed("body", fmt.Sprintf("must have at most %d values", maxValues))
	}
	return nil
}
