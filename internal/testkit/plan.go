package testkit

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

// smallTables hold what the owner sets up, or a row an hour or a day. Every other table grows with the shop.
var smallTables = strings.Fields(`settings shipping_methods pages clients users set_up_links sign_ins destinations sources
	categories alerts uploads hourly_counts reconciliations`)

// mostArguments is more than any statement takes. A plan does not depend on their values.
const mostArguments = 100

var (
	isQuery = regexp.MustCompile(`^\s*(select|insert|update|delete|with)\b`)
	// A virtual table is read whole unless its index is given a match or a row.
	wholeRead = regexp.MustCompile(`^(?:` +
		`SCAN (\w+)(?: USING (?:COVERING )?INDEX (\w+)| VIRTUAL TABLE INDEX \d+:)?(?: LEFT-JOIN| EXISTS)?$` +
		`|SEARCH (\w+) USING AUTOMATIC)`)
)

// Scans returns the steps of a statement's plan that read all of a growing table. A partial index
// holds only what is under way. A statement that has to scan says why, in a comment that starts with "Scans:".
func (b Books) Scans(statement string) (scans []string) {
	b.t.Helper()
	if !isQuery.MatchString(statement) || strings.Contains(statement, "/* Scans:") {
		return nil
	}
	rows, err := b.db.QueryContext(context.Background(), "explain query plan "+statement, make([]any, mostArguments)...)
	OK(b.t, err)
	defer rows.Close()
	for rows.Next() {
		var step string
		OK(b.t, rows.Scan(new(int), new(int), new(int), &step))
		match := wholeRead.FindStringSubmatch(step)
		if match == nil {
			continue
		}
		table, index := match[1]+match[3], match[2]
		if b.grows(statement, table) && b.Count(`sqlite_schema where name = ? and sql like '% where %'`, index) == 0 {
			scans = append(scans, step)
		}
	}
	OK(b.t, rows.Err())
	return scans
}

// grows takes a table's name, or its alias in a statement.
func (b Books) grows(statement, name string) bool {
	names := []string{name}
	for _, m := range regexp.MustCompile(`(\w+) (?:as )?`+name+`\b`).FindAllStringSubmatch(statement, -1) {
		names = append(names, m[1])
	}
	return slices.ContainsFunc(b.Column(`select name from sqlite_schema where type = 'table'`), func(table string) bool {
		return slices.Contains(names, table) && !slices.Contains(smallTables, table)
	})
}
