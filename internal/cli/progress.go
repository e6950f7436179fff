package cli

import (
	"io"
	"os"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/schollz/progressbar/v3"
)

// longWork is the number of steps from which work takes long enough for a bar.
const longWork = 500

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && isatty.IsTerminal(file.Fd())
}

// progress shows a bar if the work is long and standard error is a terminal. Call step after each step, and end at the end.
func (p Process) progress(label string, steps int64, isLong bool) (step, end func()) {
	if !isLong || !isTerminal(p.Stderr) {
		return func() {}, func() {}
	}
	bar := progressbar.NewOptions64(steps,
		progressbar.OptionSetWriter(p.Stderr), progressbar.OptionSetDescription(label), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true))
	// A terminal that fails is no reason to stop the work.
	return func() { _ = bar.Add(1) }, func() { _ = bar.Finish() }
}
