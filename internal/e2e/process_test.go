package e2e

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "semel/internal/testkit"
)

// ending is how a command ended.
type ending struct {
	Status         int
	Stdout, Stderr string
}

// command prepares the program. Arguments such as "SEMEL_DATA=x" set its environment.
func command(ctx context.Context, t testing.TB, args []string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(ctx, program)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"TMPDIR=" + cmd.Dir}
	for _, arg := range args {
		if strings.HasPrefix(arg, "SEMEL_") || strings.HasPrefix(arg, "SSL_") || strings.HasPrefix(arg, "GOMAXPROCS=") {
			cmd.Env = append(cmd.Env, arg)
		} else {
			cmd.Args = append(cmd.Args, arg)
		}
	}
	return cmd
}

// run runs a command that ends by itself.
func run(t testing.TB, args ...string) ending {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := command(ctx, t, args)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		OK(t, err)
	}
	return ending{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func addClient(t testing.TB, folder string) (token string) {
	t.Helper()
	return strings.TrimSpace(run(t, "client", "add", "test", "--data", folder).Stdout)
}

// process is a running shop.
type process struct {
	URL string

	cmd   *exec.Cmd
	lines *bufio.Scanner
}

// start runs a shop on a free port, and returns once it has printed its address.
func start(t testing.TB, args ...string) process {
	t.Helper()
	p := process{cmd: command(t.Context(), t, append(args, "SEMEL_LISTEN=127.0.0.1:0", "SEMEL_RATE_LIMIT=0"))}
	log := Must(os.Create(filepath.Join(t.TempDir(), "log")))
	defer log.Close() //nolint:errcheck // The shop has its own copy.
	p.cmd.Stderr = log
	p.lines = bufio.NewScanner(Must(p.cmd.StdoutPipe()))
	OK(t, p.cmd.Start())
	t.Cleanup(func() { p.stop(os.Kill) })
	p.URL = p.nextLink()
	if p.URL == "" {
		t.Fatalf("the shop ended with status %d: %s", p.stop(os.Kill), Must(os.ReadFile(log.Name())))
	}
	return p
}

// nextLink returns the next address that the shop prints, or "" if it ends first.
func (p process) nextLink() (link string) {
	for link == "" && p.lines.Scan() {
		link = regexp.MustCompile(`https?://\S+`).FindString(p.lines.Text())
	}
	return link
}

// stop sends a signal, and returns the exit status.
func (p process) stop(signal os.Signal) int {
	// Their errors only say that the process had ended or ends badly, and the exit status tells that too.
	_ = p.cmd.Process.Signal(signal)
	_ = p.cmd.Wait()
	return p.cmd.ProcessState.ExitCode()
}
