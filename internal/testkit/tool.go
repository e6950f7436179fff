package testkit

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Tool returns a file that "make tools" installs, by a pattern within its folder. Without it the test is skipped, but not in CI.
func Tool(t testing.TB, pattern string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	if found, _ := filepath.Glob(filepath.Join(filepath.Dir(here), "..", "..", ".tools", pattern)); len(found) > 0 {
		return found[len(found)-1]
	}
	path, err := exec.LookPath(pattern)
	if err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("CI needs %s", pattern)
		}
		t.Skipf("%s is missing; run make tools", pattern)
	}
	return path
}

// StartServer runs a program until the test ends, and returns once it listens at an address.
func StartServer(t testing.TB, address string, cmd *exec.Cmd) {
	t.Helper()
	OK(t, cmd.Start())
	t.Cleanup(func() {
		// Both errors only say that the program has ended, by itself or by this kill.
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	Await(t, cmd.Path+" listens", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		return err == nil && conn.Close() == nil
	})
}
