package remote

import (
	"testing"

	"semel/internal/testkit"
)

func TestAResolvedAddressIsHeldToTheRule(t *testing.T) {
	t.Parallel()
	for address, allowed := range map[string]bool{
		"127.0.0.1:5678":    true,
		"10.0.0.5:443":      true,
		"169.254.0.1:80":    false,
		"[fe80::1%eth0]:80": false,
	} {
		testkit.Equal(t, address, checkAddress("tcp", address, nil) == nil, allowed)
	}
}
