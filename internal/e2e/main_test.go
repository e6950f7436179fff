package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"semel/internal/erptest"
)

// program is the built binary.
var program string

var trytons erptest.Trytons

func TestMain(m *testing.M) {
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) error {
	folder, err := os.MkdirTemp("", "semel-e2e-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // A leftover in the temporary folder fails no test.
	program = filepath.Join(folder, "semel")
	trytons.Folder = folder
	build := exec.CommandContext(context.Background(), "go", "build", "-o", program, "semel")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // As it is shipped.
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build the program: %w\n%s", err, output)
	}

	switch path := findChromium(); {
	case path != "":
		stop, err := startChromium(path)
		if err != nil {
			return fmt.Errorf("start %s: %w", path, err)
		}
		defer stop()
	case os.Getenv("CI") != "":
		return fmt.Errorf("CI must run the browser tests, but %s", noChromium)
	default:
		defer fmt.Println("SKIPPED the browser tests:", noChromium)
	}
	m.Run()
	printFigures()
	return nil
}
