package e2e

import (
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"testing"

	. "semel/internal/testkit"
	"semel/orders/access"
)

func TestTheDocsReceiverPassesTheDrill(t *testing.T) {
	folder, secret := t.TempDir(), access.NewSecret()
	example := filepath.Join(folder, "receiver")
	OK(t, exec.CommandContext(t.Context(), "go", "build", "-o", example, "semel/docs/receiver").Run())
	address, receiver := FreeAddress(t), exec.CommandContext(t.Context(), example)
	receiver.Dir = folder
	receiver.Env = []string{"SECRET=" + secret, "LISTEN=" + address}
	OK(t, receiver.Start())
	t.Cleanup(func() { _ = receiver.Wait() }) // The test's end has killed it.
	Await(t, "it listens", func() bool {
		connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		return err == nil && connection.Close() == nil
	})

	for withSecret, want := range map[string]string{secret: "0 safe", access.NewSecret(): "1 cannot_tell"} {
		end, report := runDrill(t, "--url", "http://"+address, "--secret", withSecret)
		Equal(t, "the end of "+end.Stdout, fmt.Sprint(end.Status, " ", report.Verdict), want)
	}
}
