package accessdb

import (
	"context"
	"crypto/sha256"

	"semel/orders/access"
	"semel/store/internal/shopdb"
	"semel/store/internal/sqlite"
)

const selectClient = `select id, name, rights, token_hash is null, created_at from clients `

func clientColumns(c *access.Client) []any {
	return []any{&c.ID, &c.Name, &c.Rights, &c.Revoked, sqlite.Time(&c.CreatedAt)}
}

// AddClient stores an API client with the hash of its token.
func AddClient(client access.Client, token string) shopdb.Change[access.Client] {
	return func(tx *shopdb.Tx) (access.Client, error) {
		client.CreatedAt = tx.Now
		return client, tx.Exec(`insert into clients (id, name, rights, token_hash, created_at) values (?, ?, ?, ?, ?)`,
			client.ID, client.Name, client.Rights, hashToken(token), sqlite.Millis(tx.Now))
	}
}

// RotateToken gives a client a new token, and ends the old one. Its keys stay its own.
func RotateToken(clientID, token string) shopdb.Change[access.Client] {
	return setTokenHash(clientID, hashToken(token))
}

// RevokeClient ends a client's access permanently. Its row stays, as its orders refer to it.
func RevokeClient(clientID string) shopdb.Change[access.Client] { return setTokenHash(clientID, nil) }

func setTokenHash(clientID string, hash []byte) shopdb.Change[access.Client] {
	return func(tx *shopdb.Tx) (access.Client, error) {
		client, err := shopdb.Get(tx.Conn, "client", clientColumns, selectClient+`where id = ?`, clientID)
		if err != nil {
			return client, err
		}
		if err := client.CheckActive(); err != nil {
			return client, err
		}
		tx.EndedToken = true
		return client, tx.Exec(`update clients set token_hash = nullif(?, x'') where id = ?`, hash, clientID)
	}
}

// ClientByToken returns the client that a token belongs to.
func (s *Store) ClientByToken(ctx context.Context, token string) (access.Client, error) {
	hash, cache := hashToken(token), s.db.Clients.Load()
	if found, ok := cache.Load(string(hash)); ok {
		client, _ := found.(access.Client)
		return client, nil
	}
	client, err := shopdb.ReadOne(ctx, s.db, func(c *sqlite.Conn) (access.Client, error) {
		return shopdb.Get(c, "client", clientColumns, selectClient+`where token_hash = ?`, hash)
	})
	if err != nil {
		return client, err
	}
	cache.Store(string(hash), client)
	return client, nil
}

// Clients returns every client: active ones before revoked ones, and the newest first.
func (s *Store) Clients(ctx context.Context) ([]access.Client, error) {
	return shopdb.Read(ctx, s.db, func(c *sqlite.Conn) ([]access.Client, error) {
		return sqlite.All(c, clientColumns, selectClient+`order by token_hash is null, id desc`)
	})
}

// hashToken uses a fast hash. That is safe, as a token is too random to be guessed.
func hashToken(token string) []byte {
	hash := sha256.Sum256([]byte(token))
	return hash[:]
}
