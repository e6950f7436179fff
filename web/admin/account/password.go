package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// cost holds Argon2id's parameters. Each hash records its own cost, so the cost can be raised later.
type cost struct{ memoryKiB, passes uint32 }

// currentCost is what OWASP asks for, in the variant that suits a small server.
var currentCost = cost{memoryKiB: 19 << 10, passes: 2}

const (
	costFormat = "$argon2id$v=19$m=%d,t=%d,p=1"
	hashBytes  = 32
)

// hashing lets one hash run at a time, so that many sign-ins at once cannot take the checkout's memory or cores.
var hashing = make(chan struct{}, 1)

// derive returns a hash in the PHC format.
func derive(ctx context.Context, password string, salt []byte, c cost) (string, error) {
	select {
	case hashing <- struct{}{}:
		defer func() { <-hashing }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	// Keyboards differ in how they compose an accented letter.
	key := argon2.IDKey([]byte(norm.NFKC.String(password)), salt, c.passes, c.memoryKiB, 1, hashBytes)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(costFormat+"$%s$%s", c.memoryKiB, c.passes, encode(salt), encode(key)), nil
}

func hashPassword(ctx context.Context, password string) (string, error) {
	return derive(ctx, password, []byte(rand.Text()), currentCost)
}

// passwordMatches takes as long without a hash as with one, so its time does not tell who has an account.
func passwordMatches(ctx context.Context, password, hash string) (bool, error) {
	if hash == "" {
		_, err := hashPassword(ctx, password)
		return false, err
	}
	var c cost
	var rest string
	if _, err := fmt.Sscanf(hash, costFormat+"$%s", &c.memoryKiB, &c.passes, &rest); err != nil {
		return false, fmt.Errorf("read a password's hash: %w", err)
	}
	encodedSalt, _, _ := strings.Cut(rest, "$")
	salt, err := base64.RawStdEncoding.DecodeString(encodedSalt)
	if err != nil {
		return false, fmt.Errorf("read a password's salt: %w", err)
	}
	derived, err := derive(ctx, password, salt, c)
	return subtle.ConstantTimeCompare([]byte(derived), []byte(hash)) == 1, err
}
