package store

import (
	"context"
	"crypto/sha256"

	"semel/orders"
)

// hashToken may be a fast hash, as a token is too random to be guessed from it.
func hashToken(token string) []byte {
	hash := sha256.Sum256([]byte(token))
	return hash[:]
}

// AddClient stores an API client with the hash of its token.
func AddClient(client orders.Client, token string) Change[orders.Client] {
	return Change[orders.Client]{func(tx *tx) (orders.Client, error) {
		return client, tx.exec(`insert into clients (id, name, token_hash, created_at) values (?, ?, ?, ?)`,
			client.ID, client.Name, hashToken(token), millis(tx.now))
	}}
}

// ClientByToken returns the client that a token belongs to.
func (s *Store) ClientByToken(ctx context.Context, token string) (orders.Client, error) {
	return read(ctx, s, func(c *conn) (orders.Client, error) {
		return get(c, "client", func(client *orders.Client) []any { return []any{&client.ID, &client.Name} },
			`select id, name from clients where token_hash = ?`, hashToken(token))
	})
}
