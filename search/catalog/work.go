package catalog

import (
	"math"
	"time"

	"turnlog/parse"
	"turnlog/parse/testrun"
)

// Work is a turn's active time and the outcome of its last test run. With the session's
// Outcomes, it lets a report on all sessions go by day without reading anything. It is
// packed into four bytes, since the catalog holds one for every turn.
type Work uint32

// The lowest bits are 0 for no run, and otherwise the outcome plus 1. The rest are the seconds.
const testBits = 2

// WorkOf measures a turn.
func WorkOf(turn *parse.Turn) Work {
	work := Work(min(turn.ActiveTime().Round(time.Second)/time.Second, math.MaxUint32>>testBits)) << testBits
	if run := parse.OutcomesOf([]parse.Turn{*turn}).LastTests; run != nil {
		work |= Work(run.Outcome) + 1
	}
	return work
}

// Active is 0 if it is unknown.
func (w Work) Active() time.Duration { return time.Duration(w>>testBits) * time.Second }

// Tests returns the outcome of the last run, and whether there was one.
func (w Work) Tests() (outcome testrun.Outcome, ran bool) {
	if bits := w & (1<<testBits - 1); bits > 0 {
		return testrun.Outcome(bits - 1), true
	}
	return testrun.Unknown, false
}

// ActiveTime returns how long the agent worked, or 0 if that is unknown.
func (s *Session) ActiveTime() (active time.Duration) {
	for i := range s.Outline {
		active += s.Outline[i].Work.Active()
	}
	return active
}
