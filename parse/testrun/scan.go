package testrun

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// patterns are those of the rules. Each is compiled when an output first has its hint.
var patterns = func() (all []func() *regexp.Regexp) {
	for _, r := range rules {
		all = append(all, lazily(`^(?:`+r.pattern+`)`))
	}
	return all
}()

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	// prefix is what task runners, Maven, Docker and a tool that reads a file put before each line.
	prefix = lazily(`^(?:\[[\w:@/. -]+\] |[\w@/.-]+[: ][\w:-]+: |@[\w/.-]+: |[\w.-]+ +\| |#\d+ [\d.]+ | *\d+(?:→|\t|:))`)

	numberFirst = lazily(`(?P<count>\d+) (?:tests? (passed|failed|skipped|successful)|([a-zA-Z]+))`)
	labelFirst  = lazily(`(?:(expected failures)|([a-zA-Z]+))[:= ] *(?P<count>\d+)`)
)

// maxLineBytes is the start of a line that is looked at.
const maxLineBytes = 500

// evidence is what the lines of an output have said.
type evidence struct {
	seen   [unittestDone + 1]bool // by meaning
	passes map[*rule]bool         // the rules whose lines told of tests that passed
	// summed comes from summaries, and listed from lines of single tests.
	summed, listed tally
	summaries      int
	ran            int  // by unittest's last summary
	emptyTarget    bool // Cargo got to a target that has no tests at all
	blankAbove     bool // a blank line came before the first pass
	lines          int
}

type tally struct{ passed, failed, skipped int }

func (t *tally) add(other tally) {
	t.passed, t.failed, t.skipped = t.passed+other.passed, t.failed+other.failed, t.skipped+other.skipped
}

func scan(output string, wanted families) *evidence {
	e := &evidence{passes: map[*rule]bool{}}
	var possible []int
	pairs := pairsOf(output)
	for i := range rules {
		if rules[i].families&wanted != 0 && pairs.hasAllOf(rules[i].hint) && strings.Contains(output, rules[i].hint) {
			possible = append(possible, i)
		}
	}
	for line := range strings.Lines(output) {
		e.lines++
		line = strings.TrimRight(line, " \t\r\n")
		line = line[strings.LastIndexByte(line, '\r')+1:] // a progress display overwrites itself
		line = line[:min(len(line), maxLineBytes)]
		e.blankAbove = e.blankAbove || line == "" && len(e.passes) == 0
		for _, i := range possible {
			if !strings.Contains(line, rules[i].hint) {
				continue
			}
			if text, found := match(patterns[i](), line); found {
				e.note(&rules[i], text)
				break
			}
		}
	}
	return e
}

// bytePairs is the set of neighbouring bytes in a text, by their last seven bits. It rules out most hints without a search.
type bytePairs [128][2]uint64

func pairsOf(text string) (p bytePairs) {
	for i := 1; i < len(text); i++ {
		p[text[i-1]%128][text[i]/64%2] |= 1 << (text[i] % 64)
	}
	return p
}

func (p *bytePairs) hasAllOf(text string) bool {
	for i := 1; i < len(text); i++ {
		if p[text[i-1]%128][text[i]/64%2]&(1<<(text[i]%64)) == 0 {
			return false
		}
	}
	return true
}

// match tries a line as it is, and without one or two prefixes.
func match(pattern *regexp.Regexp, line string) (text string, found bool) {
	for range 3 {
		if pattern.MatchString(line) {
			return line, true
		}
		length := len(prefix().FindString(line))
		if line = line[length:]; length == 0 {
			break
		}
	}
	return "", false
}

func (e *evidence) note(r *rule, line string) {
	e.seen[r.meaning] = true
	switch r.meaning {
	case counts, cargoTarget:
		e.addSummary(r, readCounts(numberFirst(), line, 0))
		e.emptyTarget = e.emptyTarget || strings.Contains(line, "ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out")
	case labelled:
		e.addSummary(r, readCounts(labelFirst(), line, 0))
	case failureCounts:
		e.seen[failed] = e.seen[failed] || readCounts(numberFirst(), line, 0).failed > 0
	case passed:
		if !e.seen[noTests] {
			e.passes[r] = true
		}
	case goPackage:
		if !strings.Contains(line, "[no tests to run]") {
			e.passes[r] = true
		}
	case goTest:
		switch line[len("--- ")] {
		case 'P':
			e.listed.passed++
		case 'S':
			e.listed.skipped++
		default:
			e.listed.failed++
		}
	case unittestRan:
		e.ran, _ = strconv.Atoi(strings.Fields(line)[1])
	case unittestDone:
		e.seen[failed] = e.seen[failed] || line[0] == 'F'
		if e.ran > 0 || line[0] == 'F' { // anything may print "OK"
			e.addSummary(r, readCounts(labelFirst(), line, e.ran))
		}
		e.ran = 0
	}
}

func (e *evidence) addSummary(r *rule, t tally) {
	e.summed.add(t)
	if e.summaries++; t.passed > 0 {
		e.passes[r] = true
	}
}

// readCounts reads a summary by its words. Where it gives no count of those that passed, they are the rest of the total.
func readCounts(pattern *regexp.Regexp, line string, total int) (t tally) {
	const maxDigits = 9
	number, saysPassed := pattern.SubexpIndex("count"), false
	for _, groups := range pattern.FindAllStringSubmatch(line, -1) {
		count, _ := strconv.Atoi(groups[number][:min(len(groups[number]), maxDigits)])
		groups[0], groups[number] = "", ""
		switch strings.ToLower(strings.Join(groups, "")) {
		case "passed", "pass", "passing", "successful", "succeeded":
			t.passed, saysPassed = t.passed+count, true
		case "failed", "fail", "failing", "failure", "failures", "error", "errors", "cancelled", "timed":
			t.failed += count
		case "skipped", "skip", "skips", "pending", "pendings", "ignored", "todo", "omissions":
			t.skipped += count
		case "total", "test", "tests", "run", "runs", "example", "examples", "spec", "specs", "doctest", "doctests":
			total += count
		}
	}
	if !saysPassed {
		t.passed = max(0, total-t.failed-t.skipped)
	}
	return t
}
