package integrationdb

import (
	"time"

	"semel/orders/access"
	"semel/store/internal/sqlite"
)

// storedSecret has a shape of its own, so that renaming a field of the rules cannot make it unreadable.
type storedSecret struct {
	Secret string `json:"secret"`
	Until  int64  `json:"until"`
}

func oldSecretsColumn(signing *access.Signing) sqlite.ShapedColumn[[]storedSecret, []access.OldSecret] {
	return sqlite.Via(&signing.OldSecrets, func(stored []storedSecret) (secrets []access.OldSecret) {
		for _, old := range stored {
			secrets = append(secrets, access.OldSecret{Secret: old.Secret, Until: time.UnixMilli(old.Until).UTC()})
		}
		return secrets
	})
}

func storedOldSecrets(signing access.Signing) sqlite.JSONColumn[[]storedSecret] {
	stored := []storedSecret{}
	for _, old := range signing.OldSecrets {
		stored = append(stored, storedSecret{Secret: old.Secret, Until: sqlite.Millis(old.Until)})
	}
	return sqlite.AsJSON(&stored)
}
