package claude

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// calls follows each tool call until something answers or supersedes it.
type calls struct {
	all     []*call
	byID    map[string]*call
	rounds  map[string]int  // how often each thread has moved on
	started map[string]bool // calls that are known to have begun to run
}

type call struct {
	*parse.Item
	parent   *call // the sub-agent call that it is inside
	round    int
	cwd      string // if not the session's
	answered bool
}

// input returns the call's arguments.
func (c *call) input() lazyjson.Object { return lazyjson.Value(c.Content).Object() }

// supersede notes that a thread has moved on, so that its earlier calls wait no more.
func (c *calls) supersede(thread string) { c.rounds[thread]++ }

func (c *calls) markStarted(id string) { c.started[strings.Clone(id)] = true }

// isOpen reports whether a result may still come.
func (c *calls) isOpen(one *call) bool {
	if one.answered || one.round != c.rounds[one.ParentCallID] {
		return false
	}
	if one.ParentCallID == "" {
		return true
	}
	outer := one.parent
	return outer != nil && !outer.answered && outer.round == c.rounds[outer.ParentCallID]
}

func (r *reader) toolUse(rec *record, block lazyjson.Object) {
	item := rec.item(parse.ToolCall, string(block.Get("input")))
	item.Name, item.CallID = block.Text("name"), block.Text("id")
	round := r.calls.rounds[item.ParentCallID]
	// Some gateways number the calls of every response alike, so an id is a
	// repeat only within one response.
	if earlier := r.calls.byID[item.CallID]; earlier != nil && earlier.round == round && earlier.ParentCallID == item.ParentCallID {
		return
	}
	c := &call{Item: r.b.Add(item), parent: r.calls.byID[item.ParentCallID], round: round}
	if cwd := rec.Text("cwd"); cwd != r.b.Cwd {
		c.cwd = strings.Clone(cwd)
	}
	r.calls.all = append(r.calls.all, c)
	if c.CallID != "" {
		r.calls.byID[c.CallID] = c
	}
	describe(c)
	if startsSubagent(c.Name) {
		r.subagents.unclaimed = append(r.subagents.unclaimed, c)
	}
}

// progress reads a tick of a running tool. Its content is repeated elsewhere.
func (r *reader) progress(rec *record) {
	data, id := rec.Get("data").Object(), rec.Text("parentToolUseID")
	switch data.Text("type") {
	case "bash_progress", "mcp_progress":
		r.calls.markStarted(id)
	case "agent_progress", "skill_progress":
		r.countProgress(rec, data)
		if c := r.calls.byID[id]; c != nil {
			c.setChild(data.Text("agentId"))
		}
	}
}

// finishCalls deals with the calls that have no result.
func (r *reader) finishCalls() {
	for _, c := range r.calls.all {
		if c.answered {
			continue
		}
		c.Edits = edits(c, nil, "")
		parse.MarkEdits(c.Edits, parse.EditWaiting)
		if r.calls.isOpen(c) && !startsSubagent(c.Name) {
			if wait := waitFor(c); wait.Question || !r.calls.started[c.CallID] {
				r.b.Wait(c.Item, wait)
			}
		}
	}
}

// waitFor is never Certain: the client records no request for permission.
func waitFor(c *call) parse.Pending {
	input := c.input()
	wait := parse.Pending{Cwd: c.cwd}
	switch c.Name {
	case "AskUserQuestion":
		wait.Question, wait.Reason = true, strings.Join(questions(input), "\n")
	case "ExitPlanMode", "exit_plan_mode":
		wait.Question, wait.Reason = true, parse.JoinPresent(": ", "Approve the plan", c.Subject)
	default:
		wait.Reason = input.Text("description")
		if wait.Reason == "" && c.Command == "" {
			wait.Reason = parse.JoinPresent(" ", c.Name, cmp.Or(c.Subject, filePath(input)))
		}
	}
	return wait
}
