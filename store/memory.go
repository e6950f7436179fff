package store

import (
	"regexp"

	"semel/orders"
	"semel/orders/catalogue"
	"semel/orders/integration"
)

// maxRemembered bounds memory. It is more than sells at any one time.
const maxRemembered = 1000

// memory spares the writer the reads that every order and delivery would repeat. It is dropped
// by a statement that changes what it was read from, by a rollback, and by another process's commit.
type memory struct {
	dataVersion int64

	settings     map[struct{}]orders.Settings
	offers       map[string]catalogue.Offer
	destinations map[string]integration.Destination
	subscribers  map[audience][]int64
}

var outdatesMemory = regexp.MustCompile(`^\s*(rollback|(insert( or \w+)? into|update( or \w+)?|delete from)\s+(settings|variants|products|photos|destinations)\b)`)

func (m *memory) drop() { *m = memory{dataVersion: m.dataVersion} }

// checkMemory is called once the transaction has begun, after which nobody else can write.
func checkMemory(c *conn) error {
	version, err := get(c, "version", single[int64], `pragma data_version`)
	if version != c.memory.dataVersion {
		c.memory = memory{dataVersion: version}
	}
	return err
}

// recall returns what a shelf of the memory holds, or else loads it. Callers must not change what it refers to.
func recall[K comparable, V any](c *conn, shelf *map[K]V, key K, load func() (V, error)) (V, error) {
	if value, known := (*shelf)[key]; known {
		return value, nil
	}
	value, err := load()
	if err == nil && c.remembers {
		if *shelf == nil || len(*shelf) >= maxRemembered {
			*shelf = map[K]V{}
		}
		(*shelf)[key] = value
	}
	return value, err
}
