// Package tryton keeps sales in Tryton, through its JSON-RPC.
package tryton

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"semel/orders/integration"
	"semel/sync/erp"
	"semel/sync/remote"
)

// signInPause keeps a wrong password from being tried five times in five minutes, after which Tryton locks the user out.
const signInPause = 2 * time.Minute

// Sessions keeps each destination signed in, as Tryton takes long to check a password.
type Sessions struct {
	mutex sync.Mutex
	byID  map[string]*session
}

type session struct {
	revision int64 // of the destination: whenever a person steps in, it signs in anew

	mutex      sync.Mutex
	login      login
	rejectedAt time.Time
}

type login struct {
	authorization string
	company       *int64
}

// Open returns a destination's books.
func (s *Sessions) Open(wire erp.Wire) erp.Books {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	current := s.byID[wire.To.ID]
	if current == nil || current.revision != wire.To.Revision || wire.To.ID == "" {
		current = (&session{revision: wire.To.Revision})
		if s.byID == nil {
			s.byID = map[string]*session{}
		}
		s.byID[wire.To.ID] = current
	}
	return books{wire, current}
}

type books struct {
	wire    erp.Wire
	session *session
}

type (
	// record holds the values of a create or a write.
	record map[string]any
	// clause is a field, an operator and a value.
	clause [3]any

	decimal string
)

func (d decimal) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]string{"__class__": "Decimal", "decimal": string(d)})
}

func (d *decimal) UnmarshalJSON(data []byte) error {
	var tagged struct{ Decimal string }
	err := json.Unmarshal(data, &tagged)
	*d = decimal(tagged.Decimal)
	return err
}

// nested is the command that creates records along with their parent.
func nested(records ...record) [][]any { return [][]any{{"create", records}} }

var errSignedOut = integration.Obstacle{Kind: integration.BadSignIn}

// call runs a model's method as the user, in the user's current company.
func (b books) call(ctx context.Context, result any, method string, arguments ...any) error {
	var expired login
	for {
		current, err := b.signIn(ctx, expired)
		if err != nil {
			return err
		}
		err = b.post(ctx, current, result, "model."+method, append(arguments, record{"company": current.company})...)
		if !errors.Is(err, errSignedOut) || expired.authorization != "" {
			return err
		}
		expired = current
	}
}

func (b books) signIn(ctx context.Context, expired login) (login, error) {
	s, settings := b.session, b.wire.To.ERP
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.login.authorization != "" && s.login.authorization != expired.authorization {
		return s.login, nil
	}
	s.login = (login{})
	if time.Since(s.rejectedAt) < signInPause {
		return login{}, errSignedOut
	}
	var answer [2]json.RawMessage
	var token string
	err := b.post(ctx, login{}, &answer, "common.db.login", settings.User, record{"password": settings.Password})
	if errors.Is(err, errSignedOut) {
		s.rejectedAt = time.Now()
	}
	if err == nil {
		err = json.Unmarshal(answer[1], &token)
	}
	if err != nil {
		return login{}, err
	}
	fresh := login{authorization: "Session " + base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%s:%s:%s", settings.User, answer[0], token))}
	var preferences struct{ Company *int64 }
	if err := b.post(ctx, fresh, &preferences, "model.res.user.get_preferences", true, record{}); err != nil {
		return login{}, err
	}
	fresh.company = preferences.Company
	if fresh.company == nil {
		return login{}, integration.Obstacle{Kind: integration.NoRights, Subject: "Current Company"}
	}
	s.login = fresh
	return fresh, nil
}

func (b books) post(ctx context.Context, as login, result any, method string, params ...any) error {
	address, err := url.JoinPath(b.wire.To.URL, b.wire.To.ERP.Database, "/")
	if err != nil {
		return err
	}
	header := map[string]string{}
	if as.authorization != "" {
		header["Authorization"] = as.authorization
	}
	// With any other member, Tryton would speak another dialect.
	answer, err := b.wire.Post(ctx, address, header, record{"id": 1, "method": method, "params": params})
	var reply struct {
		ID     *int
		Result json.RawMessage
		Error  []json.RawMessage
	}
	switch {
	case err != nil:
		return err
	case answer.Status == http.StatusUnauthorized || (answer.Status == http.StatusTooManyRequests && as.authorization == ""):
		return errSignedOut
	case answer.Status != http.StatusOK || json.Unmarshal(answer.Body, &reply) != nil || reply.ID == nil:
		return erp.Strange(answer)
	case len(reply.Error) > 0:
		return errorOf(reply.Error, method)
	case result == nil:
		return nil
	default:
		return json.Unmarshal(reply.Result, result)
	}
}

// errorOf reads an error inside a 200: a class and its words, or a crash's text and traceback.
func errorOf(parts []json.RawMessage, method string) error {
	var class string
	var words []json.RawMessage
	// What has another shape stays empty.
	_, _ = json.Unmarshal(parts[0], &class), json.Unmarshal(parts[len(parts)-1], &words)
	switch {
	case class == "UserWarning" && len(words) > 1:
		words = words[1:] // The first is its name.
	case class == "UserError":
	case strings.HasPrefix(class, "'") && strings.Contains(method, strings.Trim(class, "'")):
		return integration.Obstacle{Kind: integration.BadAddress, Subject: remote.Excerpt(class)}
	default:
		return fmt.Errorf("%s failed: %s", method, class)
	}
	var sentences [2]string
	for i := range min(len(words), len(sentences)) {
		_ = json.Unmarshal(words[i], &sentences[i])
	}
	return integration.Obstacle{Kind: integration.ERPRefused, Subject: remote.Excerpt(strings.TrimSpace(sentences[0] + " " + sentences[1]))}
}

// search reads some fields of the records that match, by id, up to a limit if it is not 0.
func search[Row any](ctx context.Context, b books, model string, domain []clause, limit int, fields ...string) (rows []Row, err error) {
	var most *int
	if limit > 0 {
		most = &limit
	}
	err = b.call(ctx, &rows, model+".search_read", domain, 0, most, [][2]string{{"id", "ASC"}}, fields)
	return rows, err
}

// findID returns the id of the first record that matches, or 0.
func (b books) findID(ctx context.Context, model string, domain ...clause) (int64, error) {
	rows, err := search[struct{ ID int64 }](ctx, b, model, domain, 1, "id")
	if len(rows) == 0 {
		return 0, err
	}
	return rows[0].ID, err
}

func (b books) create(ctx context.Context, model string, values record) (int64, error) {
	var ids [1]int64
	err := b.call(ctx, &ids, model+".create", []record{values})
	return ids[0], err
}
