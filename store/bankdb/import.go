package bankdb

import (
	"cmp"
	"context"
	"slices"

	"semel/orders"
	"semel/orders/bank"
	"semel/orders/merchant"
	"semel/orders/sheet"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
	"semel/store/settingsdb"
)

const (
	shownInPreview = 50
	// judgeBatch is small, as an order that is placed meanwhile waits for one batch.
	judgeBatch = 25
	// maxTwins bounds the work on a day with very many credits of one amount.
	maxTwins = 20
)

// arrival is a credit that is not stored yet.
type arrival struct {
	bank.Movement

	fingerprint []byte
}

// arrivals returns a statement's new credits, oldest first.
func arrivals(c *sqlite.Conn, statement *bank.Statement) (found []arrival, _ error) {
	var known []int64
	for i, fingerprint := range statement.Fingerprints() {
		number, isKnown, err := sqlite.Find(c, sqlite.Single[int64], `select number from bank_movements where fingerprint = ?`, fingerprint)
		if err != nil {
			return nil, err
		}
		if isKnown {
			known = append(known, number)
		} else {
			found = append(found, arrival{bank.Movement{Credit: statement.Credits[i]}, fingerprint})
		}
	}
	slices.Sort(known)
	slices.SortStableFunc(found, func(a, b arrival) int {
		return cmp.Or(cmp.Compare(a.BookedOn, b.BookedOn), cmp.Compare(a.Amount, b.Amount))
	})
	var mayRepeat func(bank.Credit) bool
	for i, credit := range found {
		if i == 0 || credit.BookedOn != found[i-1].BookedOn || credit.Amount != found[i-1].Amount {
			others, err := unlisted(c, credit.Credit, known)
			if err != nil {
				return nil, err
			}
			mayRepeat = bank.RepeatsOf(others)
		}
		found[i].HasTwin = mayRepeat(credit.Credit)
	}
	return found, nil
}

// unlisted returns the stored credits of one's day and amount that its statement does not list, at least not in their words.
func unlisted(c *sqlite.Conn, like bank.Credit, listed []int64) (others []bank.Credit, _ error) {
	err := sqlite.Each(c, sqlite.WithNumber(func(c *bank.Credit) []any { return []any{&c.Account, &c.Text} }),
		func(stored sqlite.Numbered[bank.Credit]) error {
			if _, isListed := slices.BinarySearch(listed, stored.Number); !isListed && len(others) < maxTwins {
				others = append(others, stored.Record)
			}
			return nil
		}, `select number, account, text from bank_movements where booked_on = ? and amount = ?`, like.BookedOn, like.Amount)
	return others, err
}

func summary(statement *bank.Statement, found []arrival) bank.Preview {
	preview := bank.Preview{Known: len(statement.Credits) - len(found), New: len(found)}
	for _, credit := range found {
		preview.Sum += credit.Amount
	}
	return preview
}

// PreviewStatement returns what importing a statement would do.
func (s *Store) PreviewStatement(ctx context.Context, statement *bank.Statement) (bank.Preview, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (bank.Preview, error) {
		found, err := arrivals(c, statement)
		settings, settingsErr := settingsdb.GetSettings(c)
		preview, paid := summary(statement, found), map[string]bool{}
		if err := cmp.Or(err, settingsErr); err != nil {
			return preview, err
		}
		for _, credit := range found {
			proposal, err := finder{c, settings}.certain(credit.Movement)
			isCertain := len(proposal.Orders) > 0 && !slices.ContainsFunc(proposal.Orders, func(o bank.Candidate) bool { return paid[o.ID] })
			if isCertain {
				preview.Certain++
				for _, order := range proposal.Orders {
					paid[order.ID] = true
				}
			}
			if err == nil && len(preview.First) < shownInPreview {
				credit.Suggestion, err = finder{c, settings}.suggest(credit.Movement)
				credit.Suggestion.IsCertain = isCertain
				preview.First = append(preview.First, credit.Movement)
			}
			if err != nil {
				return preview, err
			}
		}
		return preview, nil
	})
}

// Import stores a file's new credits, and any columns that the owner has named. [Store.MatchCertain] then records the payments.
func Import(file *sheet.BankFile) shopdb.Change[bank.Preview] {
	return func(tx *shopdb.Tx) (none bank.Preview, _ error) {
		if err := tx.ExpectMuch(); err != nil {
			return none, err
		}
		found, err := arrivals(tx.Conn, &file.Statement)
		done := summary(&file.Statement, found)
		for _, m := range found {
			m.ID = orders.NewID()
			done.IDs = append(done.IDs, m.ID)
			err = cmp.Or(err, tx.Exec(`
				insert into bank_movements (
					id, fingerprint, account, booked_on, amount, rest, text, payer, reference, search, is_return, has_twin, is_judged, ignored_at)
				values (?, ?, ?, ?, ?5, ?5, ?, ?, ?, ?, ?, ?, false, 0)`,
				m.ID, m.fingerprint, m.Account, m.BookedOn, m.Amount, m.Text, m.Payer, m.Reference, m.SearchText(), m.IsReturn, m.HasTwin))
		}
		if file.IsNamed {
			err = cmp.Or(err, tx.Exec(`insert or replace into bank_layouts values (?, ?)`, file.HeaderName(), sqlite.AsJSON(&file.Columns)))
		}
		return done, err
	}
}

// ReadStatement reads a file with what the shop knows: its currency, its day, and the columns that the owner has named before.
func (s *Store) ReadStatement(ctx context.Context, content []byte, layout sheet.StatementLayout) (*sheet.BankFile, error) {
	settings, err := shopdb.Read(ctx, s.db, func(c *sqlite.Conn) (merchant.Settings, error) {
		_, err := sqlite.One(c, func(*struct{}) []any { return []any{sqlite.AsJSON(&layout.Remembered)} },
			`select json_group_object(header, json(columns)) from bank_layouts /* Scans: there are few. */`)
		settings, settingsErr := settingsdb.GetSettings(c)
		return settings, cmp.Or(err, settingsErr)
	})
	if err != nil {
		return &sheet.BankFile{}, err
	}
	return sheet.ReadStatement(content, layout, settings.Currency, settings.DayOf(s.db.Now()))
}

func toJudge(c *sqlite.Conn) ([]row, error) {
	return sqlite.All(c, columns, selectMovement+`not is_judged /* Scans: up to the limit. */ order by number limit ?`, judgeBatch)
}

// MatchCertain records the payments of the imported credits that are certain.
// It takes many short writes, so that the checkout goes on. The shop's sweep may join in, and finishes it after a kill.
func (s *Store) MatchCertain(ctx context.Context, actor orders.Actor) error {
	for range sqlite.Steps(ctx) {
		if waiting, err := shopdb.ReadOne(ctx, s.db, toJudge); err != nil || len(waiting) == 0 {
			return err
		}
		err := s.db.Write(ctx, func(tx *shopdb.Tx) error {
			tx.Actor = actor
			return judgeSome(tx)
		})
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func judgeSome(tx *shopdb.Tx) error {
	waiting, err := toJudge(tx.Conn)
	settings, settingsErr := settingsdb.GetSettings(tx.Conn)
	if err := cmp.Or(tx.ExpectMuch(), err, settingsErr); err != nil {
		return err
	}
	for _, movement := range waiting {
		proposal, err := finder{tx.Conn, settings}.certain(movement.Record)
		if err := cmp.Or(err, settle(tx, movement, proposal.Shares), markJudged(tx, movement)); err != nil {
			return err
		}
	}
	return nil
}

// CountMatched counts those of some credits that have paid an order, whichever process has matched them.
func (s *Store) CountMatched(ctx context.Context, ids []string) (int, error) {
	return shopdb.ReadOne(ctx, s.db, func(c *sqlite.Conn) (int, error) {
		return sqlite.One(c, sqlite.Single[int],
			`select count(*) from bank_movements where rest < amount and id`+sqlite.InList, sqlite.AsJSON(&ids))
	})
}
