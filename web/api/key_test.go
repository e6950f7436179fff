package api_test

import (
	"net/http"
	"strings"
	"testing"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders/access"
	"semel/orders/wire"
)

func wantReplay(t *testing.T, got, of Response) {
	t.Helper()
	Equal(t, "marked as a replay", got.Replayed(), true)
	Equal(t, "status", got.Status, of.Status)
	Equal(t, "content type", got.Header.Get("Content-Type"), of.Header.Get("Content-Type"))
	Equal(t, "bytes", got.Body, of.Body)
}

func TestOneKeyTenTimesAtOnceAndTenInTurnHasOneConsequence(t *testing.T) {
	s := Demo(t)
	var originals []Response
	responses := AtOnce(10, func(int) Response { return s.API.Order("k") })
	for range 10 {
		responses = append(responses, s.API.Order("k"))
	}
	for _, response := range responses {
		if response.Status == http.StatusConflict {
			continue
		}
		Equal(t, "the order named", []string{Decode[wire.Order](t, response, 201).ID}, s.Books.Column(`select id from orders`))
		if !response.Replayed() {
			originals = append(originals, response)
		}
	}
	Equal(t, "answers that are no replay", len(originals), 1)
	wantReplay(t, responses[19], originals[0])
	Equal(t, "stock", s.Books.Stock("MUG"), 9)
	s.WantOneConsequence("k")
}

func TestARequestThatIsRefusedAtTheDoorLeavesNoRecord(t *testing.T) {
	s := Serve(t)
	body := OrderBody("MUG", 1)
	WantProblem(t, s.API.Do("POST /orders", body), 400, "idempotency_key_missing")
	for _, keys := range [][]string{{""}, {`"open`}, {"caffè"}, {strings.Repeat("k", 256)}, {"k", "l"}} {
		WantProblem(t, s.API.Do("POST /orders", body, keys...), 400, "idempotency_key_invalid")
	}
	WantProblem(t, s.API.Do("POST /orders", OrderBody("MUG", 0), "k"), 400, "invalid_request")
	WantProblem(t, s.API.Do("POST /orders", body+strings.Repeat(" ", 1<<20), "k"), 413, "request_too_large")
	Equal(t, "keys", s.Books.Count("keys"), 0)

	Equal(t, "the key's first real use", s.API.Order("k").Status, 201)
	s.Books.WantOrders(1)
}

func TestAKeyIsRecognisedOnlyAfterTheCallersRights(t *testing.T) {
	s := Serve(t)
	s.API.Order("k")
	for _, token := range []string{"", "semel_wrong", s.API.Token + "x"} {
		response := Client{URL: s.URL, Token: token}.Order("k")
		WantProblem(t, response, 401, "unauthorized")
		Equal(t, "challenge", response.Header.Get("WWW-Authenticate"), "Bearer")
	}
}

func TestTheFingerprintIgnoresSpellingButNotMeaning(t *testing.T) {
	s := Serve(t)
	first := s.API.Order("k")
	respelled := `{"lines":[{"quantity":1,"sku":"\u004dUG"}],"customer":{"email":"buyer@example.com","name":"Test Buyer"},
		"shipping_address":{"country":"IT","province":"RM","city":"Roma","postal_code":"00184","line1":"Via Roma 1"}}`
	wantReplay(t, s.API.Do("POST /orders", respelled, `"k"`), first)

	WantProblem(t, s.API.Do("POST /orders", OrderBody("MUG", 2), "k"), 422, "idempotency_key_reused")
	s.API.Do("PATCH /variants/MUG", `{"stock": 5}`, "p")
	WantProblem(t, s.API.Do("PATCH /variants/CUP", `{"stock": 5}`, "p"), 422, "idempotency_key_reused")
	wantReplay(t, s.API.Order("k"), first)
	s.Books.WantOrders(1)
}

func TestAPatchHonoursAKeyButNeedsNone(t *testing.T) {
	s := Serve(t)
	first := s.API.Do("PATCH /variants/MUG", `{"stock": 5}`, "count")
	s.API.Order("k")
	wantReplay(t, s.API.Do("PATCH /variants/MUG", `{"stock": 5}`, "count"), first)
	Equal(t, "stock after the late copy", s.Books.Stock("MUG"), 4)
	s.API.Do("PATCH /variants/MUG", `{"stock": 5}`)
	Equal(t, "stock after a new count", s.Books.Stock("MUG"), 5)
}

func TestARunningKeyAnswers409UntilItsLeaseEnds(t *testing.T) {
	s := Demo(t)
	s.Gate.Arm()
	slow := Background(func() Response { return s.API.Order("k") })
	s.Gate.AwaitArrival(t)
	repeat := s.API.Order("k")
	WantProblem(t, repeat, 409, "idempotency_key_in_progress")
	Equal(t, "Retry-After", repeat.Header.Get("Retry-After"), "1")
	Equal(t, "state", Decode[wire.Key](t, s.API.Get("/keys/k"), 200).State, "in_progress")

	s.Skip(KeyLease)
	successor := s.API.Order("k")
	s.Gate.Open()
	wantReplay(t, slow(), successor)
	s.WantOneConsequence("k")
}

func TestARefusalStandsUntilItsKeyIsFreed(t *testing.T) {
	s := Serve(t)
	const key, path = "PO 7/a", "/keys/PO%207%2Fa"
	order := func() Response { return s.API.Do("POST /orders", OrderBody("MUG", 11), key) }
	refused := order()
	problem := WantProblem(t, refused, 422, "out_of_stock")
	Equal(t, "SKU", problem.SKU, "MUG")
	Equal(t, "available", problem.Available, new(int64(10)))

	s.API.Do("PATCH /variants/MUG", `{"stock": 20}`)
	wantReplay(t, order(), refused)
	Equal(t, "state", Decode[wire.Key](t, s.API.Get(path), 200).State, "failed")
	WantProblem(t, s.NewClient(access.MayWrite).Do("DELETE "+path, ""), 404, "not_found")

	freed := s.API.Do("DELETE "+path, "", "free")
	Equal(t, "freeing", freed.Status, 204)
	placed := Decode[wire.Order](t, order(), 201)
	wantReplay(t, s.API.Do("DELETE "+path, "", "free"), freed)
	WantProblem(t, s.API.Do("DELETE "+path, ""), 422, "key_not_failed")
	Equal(t, "the key's record", Decode[wire.Key](t, s.API.Get(path), 200).OrderID, &placed.ID)
	s.Books.WantOrders(1)
}

func TestClientsNeverSeeEachOthersKeys(t *testing.T) {
	s := Serve(t)
	other := s.NewClient(access.MayWrite)
	s.API.Order("k")
	WantProblem(t, other.Get("/keys/k"), 404, "not_found")
	Equal(t, "the other client's answer is a replay", other.Order("k").Replayed(), false)
	s.Books.WantOrders(2)
}

func TestAnExternalRefOutlivesItsKey(t *testing.T) {
	s := Serve(t)
	body := `{"external_ref": "PO-7",` + OrderBody("MUG", 10)[1:]
	first := Decode[wire.Order](t, s.API.Do("POST /orders", body, "k"), 201)
	record := Decode[wire.Key](t, s.API.Get("/keys/k"), 200)
	Equal(t, "lifetime", record.ExpiresAt.Sub(record.CreatedAt), KeyTTL)

	s.Skip(KeyTTL)
	Equal(t, "state", Decode[wire.Key](t, s.API.Get("/keys/k"), 200).State, "expired")
	for _, key := range []string{"k", "another"} {
		Equal(t, "the order named", WantProblem(t, s.API.Do("POST /orders", body, key), 422, "duplicate_external_ref").OrderID, first.ID)
	}
	s.Books.WantOrders(1)
}

func TestAfterA500TheSameKeyWorks(t *testing.T) {
	s := Serve(t)
	OK(t, s.Books.Exec(`create trigger broken before insert on events begin select raise(abort, 'inner detail'); end`))
	failed := s.API.Order("k")
	WantProblem(t, failed, 500, "internal_error")
	Equal(t, "the cause is shown", strings.Contains(failed.Body, "inner detail"), false)
	Equal(t, "the cause is logged", strings.Contains(s.Log(), "inner detail"), true)
	s.Books.WantOrders(0)

	OK(t, s.Books.Exec(`drop trigger broken`))
	Equal(t, "number", Decode[wire.Order](t, s.API.Order("k"), 201).Number, 1)
	s.Books.WantOrders(1)
}
