// Package migrations takes a shop's file from each format to the next.
// A released migration is never edited, so none may use the rules of today: those change.
package migrations

import (
	"embed"

	"semel/store/internal/sqlite"
)

// ApplicationID marks a file as Semel's. The first migration sets it.
const ApplicationID = 0x53454d4c

//go:embed *.sql
var files embed.FS

// Schema returns the migrations, oldest first.
func Schema() sqlite.Schema {
	return sqlite.Schema{ApplicationID: ApplicationID, Migrations: []sqlite.Migration{
		script("0001_shop.sql"),
		addCredits,
		script("0003_handover.sql"),
	}}
}

func script(name string) sqlite.Migration {
	return func(c *sqlite.Conn) error {
		statements, err := files.ReadFile(name)
		if err != nil {
			return err
		}
		return c.Exec(string(statements))
	}
}
