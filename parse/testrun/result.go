// Package testrun tells whether a command line ran tests, and how they went. It goes
// by what the runner printed, since a pipe hides the exit code. In doubt it gives no outcome.
package testrun

import (
	"fmt"
	"slices"
	"strings"
)

// Result is how the tests of one command line went. A count is 0 if the runner gave none.
type Result struct {
	Outcome Outcome `json:"outcome,omitempty"`
	Passed  int     `json:"passed,omitempty"`
	Failed  int     `json:"failed,omitempty"` // includes those that ended in an error
	Skipped int     `json:"skipped,omitempty"`
	// LowerBound says that the counts come from a part of the output.
	LowerBound bool `json:"lowerBound,omitempty"`
}

// Outcome is the verdict on a run.
type Outcome uint8

const (
	Unknown Outcome = iota // the output does not tell
	Passed
	Failed // which includes tests that did not compile
)

var outcomeNames = []string{Unknown: "", Passed: "passed", Failed: "failed"}

// String returns "passed", "failed" or "".
func (o Outcome) String() string { return outcomeNames[o] }

// MarshalText writes the String.
func (o Outcome) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText is the reverse of MarshalText.
func (o *Outcome) UnmarshalText(text []byte) error {
	i := slices.Index(outcomeNames, string(text))
	if i < 0 {
		return fmt.Errorf(`"outcome" must be "passed" or "failed", not %.40q`, text)
	}
	*o = Outcome(i)
	return nil
}

// HasFailed may be called on nil, which stands for no run.
func (r *Result) HasFailed() bool { return r != nil && r.Outcome == Failed }

// Summary says the result in a few words: "2 tests failed, 41 passed". It is empty for nil and for an Unknown outcome.
func (r *Result) Summary() string {
	if r == nil || r.Outcome == Unknown {
		return ""
	}
	more, count := "", r.Passed
	if r.LowerBound {
		more = "+"
	}
	if r.Outcome == Failed {
		count = r.Failed
	}
	var text strings.Builder
	switch {
	case count == 0:
		return "tests " + r.Outcome.String()
	case count == 1 && !r.LowerBound:
		fmt.Fprintf(&text, "1 test %s", r.Outcome)
	default:
		fmt.Fprintf(&text, "%d%s tests %s", count, more, r.Outcome)
	}
	if r.Outcome == Failed && r.Passed > 0 {
		fmt.Fprintf(&text, ", %d%s passed", r.Passed, more)
	}
	return text.String()
}
