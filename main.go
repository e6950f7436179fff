// Command semel is an order system for small businesses: ten attempts, one consequence.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	_ "time/tzdata" // A small server may have no time zone files.

	"semel/internal/cli"
)

func main() {
	ctx, restoreSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets work finish. A second one ends the process at once, which is safe too.
	context.AfterFunc(ctx, restoreSignals)
	os.Exit(cli.Run(ctx, os.Args[1:], cli.Process{Version: version(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}

// release is set by "make dist".
var release string

// version returns the release, or else the tag or commit that the Go toolchain stamped on the build.
func version() string {
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	return "dev"
}
