package parse

import (
	"reflect"
	"slices"
	"strings"

	"turnlog/parse/git"
	"turnlog/parse/lazyjson"
	"turnlog/parse/shell"
	"turnlog/parse/testrun"
)

// This file gives each call its Tests, Commits and PullRequests, for all formats. They depend
// only on the items of the call's own turn, so a released turn never has to change.

// execution is a call, with all that its turn shows of its result.
type execution struct {
	command  string
	pullTool string // the call's arguments, if its tool opens a pull request
	outputs  []string
	exit     testrun.Exit
}

func (e *execution) equal(other *execution) bool {
	return e.command == other.command && e.pullTool == other.pullTool && e.exit == other.exit && slices.Equal(e.outputs, other.outputs)
}

// derived is what an execution comes to. It never changes. A cell keeps it, so
// that an append to a long turn does not have every output read again.
type derived struct {
	from  execution
	tests *testrun.Result
	pulls []PullRequest
	git   *git.Run
	// commits may be named by later calls of the turn.
	commits []Commit
}

// deriveOutcomes brings the cells up to date, and marks those whose outcomes have changed.
func (b *Builder) deriveOutcomes(slots []slot) {
	for len(slots) > 0 {
		end := 1 + slices.IndexFunc(slots[1:], func(s slot) bool { return s.StartsTurn() })
		if end == 0 {
			end = len(slots)
		}
		b.deriveTurn(slots[:end])
		slots = slots[end:]
	}
}

func (b *Builder) deriveTurn(slots []slot) {
	cells, executions := b.executions(slots)
	all, runs := make([]*derived, len(cells)), make([]*git.Run, 0, 8)
	for i, c := range cells {
		if all[i] = c.derived; c.derived == nil || !c.derived.from.equal(&executions[i]) {
			all[i] = derive(executions[i])
		}
		if all[i].git != nil {
			runs = append(runs, all[i].git)
		}
	}
	made := git.Commits(runs)
	for i, d := range all {
		if d.git != nil {
			d, made = d.withCommits(made[0]), made[1:]
		}
		if c := cells[i]; c.derived != d {
			c.changed, c.derived = c.changed || !c.derived.sameOutcomes(d), d
		}
	}
}

// executions finds the calls of a turn that may have outcomes, and gives each its outputs.
// What a poll fetches counts for the call that started the command, or for the first poll if that call is in an earlier turn.
func (b *Builder) executions(slots []slot) (cells []*cell, all []execution) {
	cells, all = make([]*cell, 0, len(slots)/3), make([]execution, 0, len(slots)/3) // a call as a rule has an output and a count
	for _, s := range slots {
		if s.index == noCell {
			continue
		}
		c := b.cellAt(s.index)
		c.execution = noExecution
		switch isCall := s.Type == ToolCall; {
		case isCall && s.Polls != "":
			for i := len(all) - 1; i >= max(0, len(all)-maxPollDistance) && c.execution == noExecution; i-- {
				if all[i].command == s.Polls {
					c.execution = i
				}
			}
			if c.execution == noExecution {
				c.execution, cells, all = len(all), append(cells, c), append(all, execution{command: s.Polls})
				continue
			}
		case (isCall || s.Type == User) && s.Command != "", isCall && git.IsPullTool(s.Name):
			c.execution, cells, all = len(all), append(cells, c), append(all, executionOf(s.Item))
			continue
		case s.Type == ToolOutput && c.call >= slots[0].index && b.cellAt(c.call).completed.Type == ToolCall:
			if i := b.cellAt(c.call).execution; i != noExecution {
				all[i].outputs = append(all[i].outputs, s.Content)
			}
		case s.Type == Meta && s.Origin == FromCommand && slots[0].Command != "" && slots[0].Type == User:
			all[0].outputs = append(all[0].outputs, s.Content)
		}
		if c.derived != nil { // it is no longer such a call
			c.derived, c.changed = nil, true
		}
	}
	return cells, all
}

const (
	noExecution = -1
	// maxPollDistance is how many commands back the start of a polled one is looked for.
	maxPollDistance = 500
)

func executionOf(item *Item) execution {
	e := execution{command: item.Command, exit: testrun.Exit{Failed: item.Failed}}
	if item.ExitCode != nil {
		e.exit.Code = *item.ExitCode
	}
	if item.Command == "" {
		e.pullTool = item.Content
	} else if output, found := strings.CutPrefix(item.Content, "!"+item.Command+"\n"); found && item.Type == User {
		e.outputs = []string{output}
	}
	return e
}

func derive(e execution) *derived {
	d := &derived{from: e}
	if len(e.outputs) == 0 {
		return d
	}
	var pulls []git.PullRequest
	if e.command == "" && !e.exit.Failed {
		pulls = git.PullOfTool(lazyjson.Embedded(e.pullTool).Get("title").Text(), e.output())
	}
	commands := shell.Split(e.command)
	if testrun.Involved(commands) {
		exit := e.exit
		exit.Running = saysRunning(e.outputs[len(e.outputs)-1])
		d.tests = testrun.Judge(commands, e.output(), exit)
	}
	if git.Involved(commands) {
		d.git = git.Read(commands, e.output, e.exit.Failed)
	}
	if slices.ContainsFunc(commands, git.OpensPull) {
		pulls = git.PullsOpened(commands, e.output())
	}
	for _, pull := range pulls {
		d.pulls = append(d.pulls, PullRequest{URL: strings.Clone(pull.URL), Title: strings.Clone(pull.Title)})
	}
	return d
}

// output joins the outputs, without colours. Some agents' polls give only what is new, and others all of it again.
func (e *execution) output() string {
	if len(e.outputs) == 1 {
		return StripEscapes(e.outputs[0])
	}
	var joined strings.Builder
	firstIn := map[string]int{}
	for i, output := range e.outputs {
		for line := range strings.SplitSeq(StripEscapes(output), "\n") {
			if first, seen := firstIn[line]; !seen || first == i {
				firstIn[line] = i
				joined.WriteString(line + "\n")
			}
		}
	}
	return joined.String()
}

// withCommits returns d itself if it has these commits already.
func (d *derived) withCommits(commits []git.Commit) *derived {
	if slices.EqualFunc(d.commits, commits, func(had Commit, now git.Commit) bool {
		return had.Hash == now.Hash && had.Subject == now.Subject && had.Rebased == now.Rebased
	}) {
		return d
	}
	changed := *d
	changed.commits = nil
	for _, commit := range commits {
		changed.commits = append(changed.commits, Commit{Hash: strings.Clone(commit.Hash), Subject: strings.Clone(commit.Subject), Rebased: commit.Rebased})
	}
	return &changed
}

func (d *derived) sameOutcomes(other *derived) bool {
	return d != nil && reflect.DeepEqual(d.tests, other.tests) && slices.Equal(d.pulls, other.pulls) && slices.Equal(d.commits, other.commits)
}

// addTo gives an item the outcomes that its reader has not set. d may be nil.
func (d *derived) addTo(item *Item) {
	if d == nil {
		return
	}
	if item.Tests == nil {
		item.Tests = d.tests
	}
	if item.Commits == nil {
		item.Commits = d.commits
	}
	if item.PullRequests == nil {
		item.PullRequests = d.pulls
	}
}
