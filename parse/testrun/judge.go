package testrun

import (
	"slices"
	"strings"

	"turnlog/parse/shell"
)

// Exit is how a command line ended, as far as the transcript says.
type Exit struct {
	Failed  bool // it may have been refused, and never have run
	Running bool // it has not ended yet
	Code    int  // 0 if there is none
}

// wasKilled knows the codes of a time-out, and of the signals that end a run early.
func (e Exit) wasKilled() bool { return slices.Contains([]int{124, 130, 137, 143}, e.Code) }

// Judge returns how the tests of a line went, or nil if it ran none. The output has no escape sequences.
func Judge(commands []shell.Command, output string, exit Exit) *Result {
	l := readLine(commands)
	if l.families == 0 {
		return nil
	}
	if l.showsOtherLog {
		output = ""
	}
	v := verdict{line: l, evidence: scan(output, l.families), exit: exit}
	v.lacksEnd = v.seen[cutShort] || exit.Running || exit.wasKilled() || l.filters.head > 0 && v.lines >= l.filters.head
	v.lacksStart = l.filters.tail > 0 && v.lines >= l.filters.tail
	switch {
	case v.hasFailed():
		return v.result(Failed)
	case v.hasPassed():
		return v.result(Passed)
	case v.hasRun():
		return &Result{}
	}
	return nil
}

// verdict weighs an output against the line that made it.
type verdict struct {
	line
	*evidence
	exit                 Exit
	lacksStart, lacksEnd bool
}

func (v *verdict) isWhole() bool {
	return !v.lacksStart && !v.lacksEnd && !v.filters.opaque && len(v.filters.greps) == 0
}

func (v *verdict) hasFailed() bool {
	return v.seen[failed] || v.summed.failed+v.listed.failed > 0 ||
		v.seen[oneFailed] && len(v.passes) == 0 && !v.seen[built] ||
		v.seen[notCompiled] && v.onlyTests && len(v.passes) == 0 && !v.seen[goTest]
}

// hasPassed needs more than a line that says so: had a test failed, the output must have shown that.
func (v *verdict) hasPassed() bool {
	endedBadly := v.exit.Failed && v.endsWithTests || v.seen[stopped] && (v.endsWithTests || !v.isWhole())
	if endedBadly || v.seen[oneFailed] && !v.isWhole() {
		return false
	}
	if v.seen[built] && !v.lacksEnd && (len(v.passes) > 0 || v.seen[ranTests] || v.onlyTests && v.families == jvm && !v.seen[noTests]) {
		return true
	}
	for r := range v.passes {
		if v.settles(r) {
			return true
		}
	}
	// Cargo stops at the first target that fails, and its last one often has no tests.
	return v.emptyTarget && v.lacksStart && v.families == rust && v.filters.wouldShow("test result: FAILED.") && !v.lacksEnd
}

// settles reports whether a line of this rule, which told of no failure, rules one out.
func (v *verdict) settles(r *rule) bool {
	switch {
	case v.oneRun && (r.failure == "" || r.families == golang):
		return true
	case v.lacksEnd:
		return false
	case r.pattern == playwrightPassed && v.lacksStart && !v.blankAbove:
		return false
	case r.failure == "":
		return true
	}
	return slices.ContainsFunc(strings.Split(r.failure, "\n"), v.filters.wouldShow)
}

// hasRun reports whether tests were run, although the output does not say how they went.
func (v *verdict) hasRun() bool {
	if len(v.passes) > 0 || v.listed.passed > 0 {
		return true
	}
	return v.certain && !v.seen[notStarted] && (!v.exit.Failed || v.exit.Code != 0 && v.onlyTests)
}

func (v *verdict) result(outcome Outcome) *Result {
	total := v.summed
	if v.summaries == 0 || v.families != golang { // gotestsum's summary includes the lines
		total.add(v.listed)
	}
	// Go and Cargo give no total, and Go counts nothing that passes without -v.
	inParts := v.listed != tally{} && v.summaries == 0 || v.seen[cargoTarget]
	uncounted := v.seen[goPackage] && v.listed.passed == 0 && v.families != golang && total.passed > 0
	return &Result{outcome, total.passed, total.failed, total.skipped, total != tally{} && (inParts && !v.isWhole() || uncounted)}
}
