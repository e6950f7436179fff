//go:build partners

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "semel/internal/testkit"
)

// realN8N is the real program, on loopback and in a folder of its own.
type realN8N struct {
	URL string

	t      *testing.T
	folder string
	env    []string
	cmd    *exec.Cmd
}

func newN8N(t *testing.T) *realN8N {
	t.Helper()
	address := FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	_, brokerPort, _ := net.SplitHostPort(FreeAddress(t))
	n := &realN8N{URL: "http://" + address, t: t, folder: t.TempDir()}
	n.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + n.folder, "N8N_USER_FOLDER=" + n.folder,
		"N8N_LISTEN_ADDRESS=127.0.0.1", "N8N_PORT=" + port, "N8N_RUNNERS_BROKER_PORT=" + brokerPort,
		"N8N_DISABLED_MODULES=mcp-registry,community-packages,instance-ai,instance-reporting",
	}
	// These are all the features through which n8n would call its makers' servers.
	for feature := range strings.FieldsSeq(`DIAGNOSTICS VERSION_NOTIFICATIONS VERSION_NOTIFICATIONS_WHATS_NEW TEMPLATES DYNAMIC_BANNERS
		LICENSE_AUTO_RENEW COMMUNITY_PACKAGES VERIFIED_PACKAGES`) {
		n.env = append(n.env, "N8N_"+feature+"_ENABLED=false")
	}
	t.Cleanup(n.kill)
	return n
}

func (n *realN8N) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(n.t.Context(), "n8n", args...)
	cmd.Env = n.env
	cmd.Dir = n.folder
	return cmd
}

func (n *realN8N) run(args ...string) {
	n.t.Helper()
	if output, err := n.command(args...).CombinedOutput(); err != nil {
		n.t.Fatalf("n8n %v: %v\n%s", args, err, output)
	}
}

// load imports credentials or workflows, each given as JSON.
func (n *realN8N) load(kind string, items ...string) {
	n.t.Helper()
	file := filepath.Join(n.folder, kind+".json")
	OK(n.t, os.WriteFile(file, []byte("["+strings.Join(items, ",")+"]"), 0o600))
	n.run("import:"+kind, "--input="+file)
}

func credential(id, name, kind string, data map[string]string) string {
	return fmt.Sprintf(`{"id": %q, "name": %q, "type": %q, "data": %s}`, id, name, kind, Must(json.Marshal(data)))
}

// start returns once the order workflow answers. n8n's own health check passes seconds before that.
func (n *realN8N) start() {
	n.t.Helper()
	n.cmd = n.command("start")
	OK(n.t, n.cmd.Start())
	Await(n.t, "n8n runs the workflow", func() bool {
		time.Sleep(100 * time.Millisecond)
		return n.post("/webhook/semel-orders", http.Header{"Content-Type": {"application/json"}}, "{}") == http.StatusUnauthorized
	})
}

func (n *realN8N) kill() {
	if n.cmd != nil {
		_ = n.cmd.Process.Kill() // The test's end may have done so.
		_ = n.cmd.Wait()         // It was killed.
		n.cmd = nil
	}
}

// post returns the status, or 0 if there was no answer.
func (n *realN8N) post(path string, header http.Header, body string) int {
	request := Must(http.NewRequestWithContext(n.t.Context(), http.MethodPost, n.URL+path, strings.NewReader(body)))
	request.Header = header
	response, err := (&http.Client{Timeout: Patience}).Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body) // Only the status counts.
	return response.StatusCode
}
