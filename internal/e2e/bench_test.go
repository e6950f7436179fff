package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	. "semel/internal/testkit"
)

const (
	warmUp = 10_000
	// sample is how many orders a rate is measured over: enough to include checkpoints and indexing.
	sample  = 30_000
	backlog = 100_000
)

var english = message.NewPrinter(language.English)

// figures are the rows of the table that the benchmarks print when all have run.
var figures []string

func figure(work, format string, args ...any) {
	figures = append(figures, fmt.Sprintf("| %s | %s |", work, english.Sprintf(format, args...)))
	fmt.Fprintln(os.Stderr, figures[len(figures)-1])
}

func printFigures() {
	if len(figures) > 0 {
		fmt.Print("\n| Work | Measured |\n| --- | --- |\n", strings.Join(figures, "\n"), "\n")
	}
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func percentile(times []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(times))[(len(times)-1)*percent/100]
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func BenchmarkLoad(b *testing.B) {
	s := openBenchShop(b)
	s.restart()
	time.Sleep(2 * time.Second)
	idle := s.mebibytes("VmRSS")

	s.pause(true)
	s.placeOrders(warmUp)
	rate := s.placeOrders(sample)
	figure("API orders", "%.0f a second", rate)
	replays := s.load("replays", 3*sample, func(c *rawClient, i int) { s.placeOrder(c, i%s.placed, true) })
	figure("Replays of finished keys", "%.0f a second, %.1f times the orders' rate", replays, replays/rate)
	const buyers = 6000
	checkouts := s.load("checkouts", buyers, func(c *rawClient, i int) { s.checkOut(c, i) })
	figure("Whole checkouts, of seven requests each", "%.0f a second, %.2f of the orders' rate", checkouts, checkouts/rate)
	s.placeOrders(backlog - s.placed - buyers)
	figure("Memory", "%d MiB idle, at most %d MiB under all of that", idle, s.mebibytes("VmHWM"))

	s.restart()
	var early int
	draining := timed(func() {
		s.pause(false)
		s.erp.await(backlog / 5)
		early = s.mebibytes("VmHWM")
		s.erp.await(backlog)
	})
	drained := backlog / draining.Seconds()
	figure("Draining 100,000 deliveries, four at a time",
		"%.0f a second, %.2f of the orders' rate; %d MiB after a fifth, %d MiB at the end",
		drained, drained/rate, early, s.mebibytes("VmHWM"))

	c, delays := s.dial(), make([]time.Duration, 500)
	for i := range delays {
		time.Sleep(20 * time.Millisecond)
		s.placeOrder(c, s.placed+i, false)
		answered := time.Now()
		delays[i] = s.erp.await(backlog + i + 1).Sub(answered)
	}
	median, p99 := milliseconds(percentile(delays, 50)), milliseconds(percentile(delays, 99))
	figure("From an order's answer to its webhook, in an idle shop", "median %.1f ms, p99 %.1f ms", median, p99)
	s.wantOrders(backlog + len(delays))
	OK(b, c.Close())
}

func BenchmarkOneCore(b *testing.B) {
	s := openBenchShop(b)
	s.stop(os.Kill)
	s.start("GOMAXPROCS=1")
	s.pause(true)
	figure("API orders, with the shop on one core", "%.0f a second", s.placeOrders(sample))
	s.wantOrders(sample)
}
