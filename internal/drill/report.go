package drill

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"
)

// Place is where something was counted.
type Place string

// The places. What is counted under Fault shows that the step's fault really struck.
const (
	Fault    Place = "fault"
	Answers  Place = "answers"
	Database Place = "database"
	ERP      Place = "erp"
	Log      Place = "log"
)

// Check is one count. Its JSON, like that of [Step] and [Report], is offered to users' programs.
type Check struct {
	Where   Place  `json:"where"`
	What    string `json:"what"`
	Want    int64  `json:"want"`
	AtLeast bool   `json:"at_least"`
	Saw     int64  `json:"saw"`
	Holds   bool   `json:"holds"`
}

func (c Check) wanted() string {
	if c.AtLeast {
		return fmt.Sprintf("%d+", c.Want)
	}
	return strconv.FormatInt(c.Want, 10)
}

// Step is one fault and what was counted after it.
type Step struct {
	Number string  `json:"number"`
	Name   string  `json:"name"`
	Checks []Check `json:"checks"`
	Error  string  `json:"error,omitempty"` // why it could not be carried to its end
	Holds  bool    `json:"holds"`
}

func (s *Step) exactly(where Place, what string, want, saw int64) {
	s.Checks = append(s.Checks, Check{Where: where, What: what, Want: want, Saw: saw, Holds: saw == want})
}

func (s *Step) atLeast(where Place, what string, want, saw int64) {
	s.Checks = append(s.Checks, Check{Where: where, What: what, Want: want, AtLeast: true, Saw: saw, Holds: saw >= want})
}

func (s *Step) conclude(err error) {
	if err != nil {
		s.Error = err.Error()
	}
	s.Holds = err == nil && len(s.Checks) > 0 && !s.hasFailedCheck()
}

func (s Step) hasFailedCheck() bool {
	return slices.ContainsFunc(s.Checks, func(c Check) bool { return !c.Holds })
}

// Verdict is what a drill comes to.
type Verdict string

// The verdicts.
const (
	Safe       Verdict = "safe"
	Unsafe     Verdict = "unsafe"
	CannotTell Verdict = "cannot_tell"
)

// Report is a whole drill.
type Report struct {
	Version   string    `json:"version"`
	StartedAt time.Time `json:"started_at"`
	Seconds   float64   `json:"seconds"`
	Verdict   Verdict   `json:"verdict"`
	Summary   string    `json:"summary"`
	Steps     []Step    `json:"steps"`
}

func (r *Report) conclude(summaries map[Verdict]string) {
	switch {
	case slices.ContainsFunc(r.Steps, Step.hasFailedCheck):
		r.Verdict = Unsafe
	case slices.ContainsFunc(r.Steps, func(s Step) bool { return !s.Holds }):
		r.Verdict = CannotTell
	default:
		r.Verdict = Safe
	}
	r.Summary = summaries[r.Verdict]
	r.Seconds = time.Since(r.StartedAt).Round(100 * time.Millisecond).Seconds()
}

func mark(holds bool) string {
	if holds {
		return "ok"
	}
	return "FAILED"
}

// Print writes a step as rows of a table.
func (s Step) Print(w io.Writer) {
	fmt.Fprintf(w, "%-3s %-62s %4s %4s\n", s.Number, s.Name, "want", "saw")
	for _, c := range s.Checks {
		fmt.Fprintf(w, "    %-9s %-52s %4s %4d  %s\n", c.Where, c.What, c.wanted(), c.Saw, mark(c.Holds))
	}
	if s.Error != "" {
		fmt.Fprintf(w, "    not finished: %s\n", s.Error)
	}
	fmt.Fprintln(w)
}
