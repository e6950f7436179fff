package backup

import (
	"cmp"
	"context"
	"time"

	"semel/orders"
	"semel/store/integrationdb"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/orderdb"
)

// Carried says what a restored shop has taken over from the data that it replaces.
type Carried struct {
	// IsComplete says that the data was this very shop, no older than the backup, and had forgotten nothing itself.
	IsComplete bool

	RemovedUsers        []string // their addresses
	RemovedSources      int64
	RemovedDestinations int64
	ErasedOrders        int64
}

// replacedShop is what must not come back with a backup. It is read from a file of any format, so only columns that all have are named.
type replacedShop struct {
	seenAt      int64 // when a server last ran, to the hour
	hasResumed  bool  // after any earlier restore
	someIDs     []string
	nextNumbers []orders.NextNumber

	users        []credentials
	clients      []credentials
	sources      []credentials
	destinations []credentials // a removed one has no secret

	erasedOrders, cartsWithoutDetails []string
}

// credentials are those of a user, a client, a source or a destination.
type credentials struct {
	ID         string `json:"id"`
	Secret     string `json:"secret"` // or its hash
	TOTPSecret string `json:"totp_secret"`
	TOTPStep   int64  `json:"totp_step"`
}

func readReplaced(ctx context.Context, file string, now time.Time) (r replacedShop, isReadable bool) {
	err := sqlite.WithFile(ctx, file, sqlite.ReadOnly, func(c *sqlite.Conn) error {
		return cmp.Or(r.readNumbers(c, now), r.readAccess(c), r.readErasures(c))
	})
	return r, err == nil
}

func (r *replacedShop) readNumbers(c *sqlite.Conn, now time.Time) error {
	// Around New Year, the shop's time zone may be in another year.
	for year := now.Year() - 1; year <= now.Year()+1; year++ {
		ofYear, err := orderdb.NextNumbers(c, year)
		if err != nil {
			return err
		}
		r.nextNumbers = append(r.nextNumbers, ofYear...)
	}
	columns := func(*struct{}) []any { return []any{&r.seenAt, &r.hasResumed, sqlite.AsJSON(&r.someIDs)} }
	_, err := sqlite.One(c, columns, `select seen_at, waits_since = 0, (select json_group_array(id) from (`+someIDs+`)) from settings`)
	return err
}

// someIDs are enough to tell whether two files are the same shop.
const someIDs = `
	select id from users union select id from clients union select id from orders where number = (select min(number) from orders)`

func (r *replacedShop) readAccess(c *sqlite.Conn) (err error) {
	columns := func(k *credentials) []any { return []any{&k.ID, &k.Secret, &k.TOTPSecret, &k.TOTPStep} }
	for query, into := range map[string]*[]credentials{
		`select id, password_hash, totp_secret, totp_step from users`: &r.users,
		`select id, hex(token_hash), '', 0 from clients`:              &r.clients,
		`select id, secret, '', 0 from sources`:                       &r.sources,
		`select id, secret, '', 0 from destinations`:                  &r.destinations,
	} {
		if *into, err = sqlite.All(c, columns, query); err != nil {
			return err
		}
	}
	return nil
}

func (r *replacedShop) readErasures(c *sqlite.Conn) (err error) {
	if r.erasedOrders, err = sqlite.All(c, sqlite.Single[string], `select id from orders where erasure != ''`); err != nil {
		return err
	}
	r.cartsWithoutDetails, err = sqlite.All(c, sqlite.Single[string], `select id from carts where details is null and updated_at > 0`)
	return err
}

func (r replacedShop) carryOver(tx *shopdb.Tx) (carried Carried, err error) {
	for _, next := range r.nextNumbers {
		if err := orderdb.SkipTo(tx.Conn, next); err != nil {
			return carried, err
		}
	}
	if carried.ErasedOrders, err = orderdb.EraseAgain(tx, r.erasedOrders, r.cartsWithoutDetails); err != nil {
		return carried, err
	}
	// Another shop, or an older state of this one, lacks users that nobody has removed.
	isLater, err := sqlite.One(tx.Conn, sqlite.Single[bool], `
		select seen_at <= ? and exists (select 1 from (`+someIDs+`) where id in (select value from json_each(?))) from settings`,
		r.seenAt, sqlite.AsJSON(&r.someIDs))
	if err != nil || !isLater {
		return carried, err
	}
	if err := r.carryAccessOver(tx, &carried); err != nil || !r.hasResumed {
		return carried, err
	}
	carried.IsComplete = true
	return carried, tx.Exec(`update settings set numbers_known_for = restored_at, carried_over_for = restored_at`)
}

func (r replacedShop) carryAccessOver(tx *shopdb.Tx, carried *Carried) (err error) {
	const (
		absent = ` where not exists (select 1 from json_each(?) k where k.value ->> 'id' = t.id)`
		joined = ` from json_each(?) k where k.value ->> 'id' = t.id`
	)
	carried.RemovedUsers, err = sqlite.All(tx.Conn, sqlite.Single[string], `delete from users as t`+absent+` returning email`,
		sqlite.AsJSON(&r.users))
	if err != nil {
		return err
	}
	if carried.RemovedSources, err = tx.Change(`delete from sources as t`+absent, sqlite.AsJSON(&r.sources)); err != nil {
		return err
	}
	removed, err := sqlite.All(tx.Conn, sqlite.Single[string], `
		select t.id from destinations t, json_each(?) k where k.value ->> 'id' = t.id and k.value ->> 'secret' = '' and `+shopdb.IsOrdinary,
		sqlite.AsJSON(&r.destinations))
	if err != nil {
		return err
	}
	for _, id := range removed {
		if _, err := integrationdb.RemoveDestination(id)(tx); err != nil {
			return err
		}
	}
	carried.RemovedDestinations = int64(len(removed))
	return cmp.Or(
		tx.Exec(`update users as t set password_hash = k.value ->> 'secret', totp_secret = k.value ->> 'totp_secret',
			totp_step = k.value ->> 'totp_step'`+joined, sqlite.AsJSON(&r.users)),
		tx.Exec(`update clients as t set token_hash = nullif(unhex(k.value ->> 'secret'), x'')`+joined, sqlite.AsJSON(&r.clients)),
		tx.Exec(`update sources as t set secret = k.value ->> 'secret'`+joined, sqlite.AsJSON(&r.sources)),
		tx.Exec(`update destinations as t set secret = k.value ->> 'secret'`+joined+` and removed_at = 0`, sqlite.AsJSON(&r.destinations)),
	)
}
