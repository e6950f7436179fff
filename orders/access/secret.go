package access

import (
	"crypto/rand"
	"encoding/base64"
	"slices"
	"time"

	"semel/orders/check"
)

// The overlap of a rotated secret: time for a person to give the other side the new one.
const (
	DefaultOverlap = 24 * time.Hour
	MaxOverlap     = 7 * 24 * time.Hour
)

// IsOverlap reports whether an old secret may stay in force for so long.
func IsOverlap(overlap time.Duration) bool { return overlap >= 0 && overlap <= MaxOverlap }

// maxOldSecrets bounds the signatures that one call carries.
const maxOldSecrets = 20

// Signing is what the webhooks between Semel and one other system are signed with.
type Signing struct {
	Secret     string
	OldSecrets []OldSecret // the newest first
}

// OldSecret is one that was replaced. It stays in force until its overlap ends.
type OldSecret struct {
	Secret string
	Until  time.Time
}

// NewSecret returns a secret to sign with. Its bytes are printable because
// n8n's Crypto node takes only text as its key.
func NewSecret() string {
	return "whsec_" + base64.StdEncoding.EncodeToString([]byte((rand.Text() + rand.Text())[:48]))
}

// RotateSecret makes a new secret. The current one stays in force for the overlap, and each earlier one for its own.
// Without any overlap, they all end now: one of them has leaked.
func (s *Signing) RotateSecret(overlap time.Duration, now time.Time) error {
	kept := s.OldSecretsAt(now)
	if overlap == 0 {
		kept = nil
	}
	if len(kept) >= maxOldSecrets {
		return check.TooMany("earlier secrets in force", maxOldSecrets)
	}
	s.OldSecrets = append([]OldSecret{{Secret: s.Secret, Until: now.Add(overlap)}}, kept...)
	s.Secret = NewSecret()
	return nil
}

// OldSecretsAt returns those that are still in force.
func (s Signing) OldSecretsAt(at time.Time) []OldSecret {
	return slices.DeleteFunc(slices.Clone(s.OldSecrets), func(old OldSecret) bool { return !at.Before(old.Until) })
}

// SecretsAt returns the secrets in force, the newest first.
func (s Signing) SecretsAt(at time.Time) []string {
	secrets := []string{s.Secret}
	for _, old := range s.OldSecretsAt(at) {
		secrets = append(secrets, old.Secret)
	}
	return secrets
}

// OverlapUntil is when the previous secret ends, or ended. It is zero if there never was one.
func (s Signing) OverlapUntil() time.Time {
	if len(s.OldSecrets) == 0 {
		return time.Time{}
	}
	return s.OldSecrets[0].Until
}
