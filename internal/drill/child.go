package drill

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"semel/store"
)

// Trap is what happens to the drill's shop in the middle of a keyed request.
type Trap string

// The traps.
const (
	NoTrap          Trap = "none"
	StallAfterClaim Trap = "stall-after-claim"
	DieAfterClaim   Trap = "die-after-claim"
	DieAfterCommit  Trap = "die-after-commit"
)

// stall is long enough for requests that were sent together to meet.
const stall = 500 * time.Millisecond

// Set puts the trap into a store's options. Only the drill's hidden command calls it.
func (t Trap) Set(options *store.Options) {
	die := func(store.Key) {
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Kill() == nil {
			select {} // Nothing more may happen before the signal lands.
		}
	}
	switch t {
	case StallAfterClaim:
		options.AfterClaim = func(store.Key) { time.Sleep(stall) }
	case DieAfterClaim:
		options.AfterClaim = die
	case DieAfterCommit:
		options.AfterCommit = die
	}
}

// child is the program, running as the drill's shop.
type child struct {
	url string
	cmd *exec.Cmd
}

// command prepares the program, without the settings of the user's real shop.
func (h *harness) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, h.program, append(args, "--data", h.folder)...) //nolint:gosec // It is this very program.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SEMEL_") })
	cmd.Stderr = h.log
	return cmd
}

// restart replaces the shop's process, if there is one, by killing it.
func (h *harness) restart(ctx context.Context, trap Trap, flags ...string) error {
	h.kill()
	cmd := h.command(ctx, append([]string{
		"drill-shop", "--trap", string(trap), "--listen", "127.0.0.1:0",
		"--retry-min", "50ms", "--retry-max", "200ms", "--delivery-timeout", "2s",
	}, flags...)...)
	// The shop ends when this pipe does, so it cannot outlive a drill that is killed.
	_, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	h.shop = child{cmd: cmd}
	url, err := bufio.NewReader(stdout).ReadString('\n')
	if errors.Is(err, io.EOF) {
		lines := h.logLines()
		return fmt.Errorf("the shop did not start: %s", strings.Join(lines[max(len(lines)-2, 0):], " "))
	}
	h.shop.url = strings.TrimSpace(url)
	return err
}

func (h *harness) kill() {
	if h.shop.cmd != nil {
		_ = h.shop.cmd.Process.Kill() // It may have ended already.
		h.awaitExit()
	}
}

// awaitExit waits for the shop's process to end, and reports whether it was killed.
func (h *harness) awaitExit() (killed bool) {
	cmd := h.shop.cmd
	h.shop.cmd = nil
	// A shop that is still running by then is asked to stop, which does not count as a kill.
	interrupt := time.AfterFunc(waitTimeout, func() { _ = cmd.Process.Signal(os.Interrupt) })
	defer interrupt.Stop()
	_ = cmd.Wait() // The process's state says how it ended.
	return !cmd.ProcessState.Exited()
}

func oneIf(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}
