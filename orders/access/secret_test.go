package access_test

import (
	"testing"
	"time"

	. "semel/internal/testkit"
	"semel/orders/access"
	"semel/orders/check"
)

func TestEachOldSecretKeepsItsOwnOverlap(t *testing.T) {
	t.Parallel()
	now, signing := new(Clock).Now(), access.Signing{Secret: "first"}
	OK(t, signing.RotateSecret(24*time.Hour, now))
	second := signing.Secret
	OK(t, signing.RotateSecret(time.Hour, now))
	Equal(t, "now", signing.SecretsAt(now), []string{signing.Secret, second, "first"})
	Equal(t, "in an hour", signing.SecretsAt(now.Add(time.Hour)), []string{signing.Secret, "first"})
	Equal(t, "tomorrow", signing.SecretsAt(now.Add(24*time.Hour)), []string{signing.Secret})

	for range 18 {
		OK(t, signing.RotateSecret(time.Hour, now))
	}
	Equal(t, "one too many", CodeOf(signing.RotateSecret(time.Hour, now)), check.LimitReached)
	OK(t, signing.RotateSecret(0, now))
	Equal(t, "after a leak", signing.SecretsAt(now), []string{signing.Secret})
}
