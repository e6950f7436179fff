package access

import (
	"crypto/rand"
	"encoding/base64"
	"time"
)

// The overlap of a rotated secret: time for a person to give the other side the new one.
const (
	DefaultOverlap = 24 * time.Hour
	MaxOverlap     = 7 * 24 * time.Hour
)

// IsOverlap reports whether an old secret may stay in force for so long.
func IsOverlap(overlap time.Duration) bool { return overlap >= 0 && overlap <= MaxOverlap }

// Signing is what the webhooks between Semel and one other system are signed with.
type Signing struct {
	Secret       string
	OldSecret    string // is in force too, until the overlap ends
	OverlapUntil time.Time
}

// NewSecret returns a secret to sign with. Its bytes are printable because
// n8n's Crypto node takes only text as its key.
func NewSecret() string {
	return "whsec_" + base64.StdEncoding.EncodeToString([]byte((rand.Text() + rand.Text())[:48]))
}

// RotateSecret makes a new secret. The current one stays in force for the overlap.
func (s *Signing) RotateSecret(overlap time.Duration, now time.Time) {
	s.OldSecret = s.Secret
	s.Secret = NewSecret()
	s.OverlapUntil = now.Add(overlap)
}

// SecretsAt returns the secrets in force, the newest first.
func (s Signing) SecretsAt(at time.Time) []string {
	if at.Before(s.OverlapUntil) {
		return []string{s.Secret, s.OldSecret}
	}
	return []string{s.Secret}
}
