package practice

import (
	"context"
	"database/sql"
)

// Fault is a way in which real ERPs and networks fail.
type Fault string

// The faults.
const (
	Down        Fault = "down"         // answers 503 and does nothing
	Slow        Fault = "slow"         // takes long over a new document
	LoseAnswer  Fault = "lose_answer"  // does the work, then hangs up
	IgnoreKeys  Fault = "ignore_keys"  // takes every call for a new order
	KeepNothing Fault = "keep_nothing" // gives a receipt and makes no document
)

// Faults lists every fault.
func Faults() []Fault { return []Fault{Down, Slow, LoseAnswer, IgnoreKeys, KeepNothing} }

// Switch turns a fault on or off.
func (e *ERP) Switch(ctx context.Context, fault Fault, on bool) error {
	statement := `delete from faults where name = ?`
	if on {
		statement = `insert into faults values (?) on conflict do nothing`
	}
	_, err := e.db.ExecContext(ctx, statement, fault)
	return err
}

// FaultsOn says of each fault whether it is on.
func (e *ERP) FaultsOn(ctx context.Context) (map[Fault]bool, error) {
	faults, err := list(ctx, e.db, func(rows *sql.Rows, fault *Fault) error { return rows.Scan(fault) }, `select name from faults`)
	on := map[Fault]bool{}
	for _, fault := range faults {
		on[fault] = true
	}
	return on, err
}
