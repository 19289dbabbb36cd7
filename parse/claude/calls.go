package claude

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// calls follows each tool call until something answers or supersedes it.
type calls struct {
	b       *parse.Builder
	byID    *parse.Table[*call]
	open    []*call
	rounds  map[string]int     // how often each thread has moved on
	started *parse.Table[bool] // calls that are known to have begun to run
}

type call struct {
	parse.Ref
	id, tool, thread string
	parent           *call // the sub-agent call that it is inside
	round            int
	cwd              string // if not the session's
}

// supersede notes that a thread has moved on, so that its earlier calls wait no more.
func (c *calls) supersede(thread string) { parse.Set(c.b, c.rounds, thread, c.rounds[thread]+1) }

func (c *calls) markStarted(id string) {
	if !c.started.Has(id) {
		c.started.Put(id, true)
	}
}

// isOpen reports whether a result may still come.
func (c *calls) isOpen(one *call) bool {
	awaited := func(one *call) bool { return one != nil && one.round == c.rounds[one.thread] && !one.Answered() }
	return awaited(one) && (one.thread == "" || awaited(one.parent))
}

func (r *reader) toolUse(rec *record, block lazyjson.Object) {
	item := rec.Item(parse.ToolCall, string(block.Get("input")))
	item.Name, item.CallID = block.Text("name"), block.Text("id")
	round := r.calls.rounds[item.ParentCallID]
	// Some gateways number the calls of every response alike, so an id is a
	// repeat only within one response.
	if earlier := r.calls.byID.Get(item.CallID); earlier != nil && earlier.round == round && earlier.thread == item.ParentCallID {
		if !earlier.Answered() && len(item.Content) > len(earlier.Item().Content) { // its arguments were still streaming in
			earlier.Item().Content = strings.Clone(item.Content)
			describe(earlier.Item())
		}
		return
	}
	ref := r.b.AddCall(item)
	added := ref.Item()
	describe(added)
	// Its result has a better diff, so one is made from the arguments only if none comes.
	ref.OnFinish(func(call *parse.Item) { call.Edits = edits(call, nil, "") })

	c := &call{Ref: ref, id: added.CallID, tool: added.Name, thread: added.ParentCallID, parent: r.calls.byID.Get(item.ParentCallID), round: round}
	if cwd := rec.Text("cwd"); cwd != r.b.Cwd {
		c.cwd = strings.Clone(cwd)
	}
	if r.calls.byID.Put(c.id, c); startsSubagent(c.tool) {
		r.subagents.unclaimed = append(r.subagents.unclaimed, c)
	}
	r.calls.open = append(r.calls.open, c)
}

// progress reads a tick of a running tool. Its content is repeated elsewhere.
func (r *reader) progress(rec *record) {
	data, id := rec.Object("data"), rec.Text("parentToolUseID")
	switch data.Text("type") {
	case "bash_progress", "mcp_progress":
		r.calls.markStarted(id)
	case "agent_progress", "skill_progress":
		r.countProgress(rec, data)
		if c := r.calls.byID.Get(id); c != nil {
			setChild(c.Item(), data.Text("agentId"))
		}
	}
}

// addWaits lists the calls that have no result.
func (r *reader) addWaits() {
	busy := map[string]bool{} // the threads in which a call has started, so that those after it are only queued
	for _, c := range r.calls.open {
		if r.calls.isOpen(c) {
			busy[c.thread] = busy[c.thread] || r.calls.started.Has(c.id) || startsSubagent(c.tool)
			if wait := waitFor(c.Item(), c.cwd); wait.Question || !busy[c.thread] {
				c.Wait(wait)
			}
		}
	}
}

// waitFor is never Certain: the client records no request for permission.
func waitFor(c *parse.Item, cwd string) parse.Pending {
	input := c.Arguments()
	wait := parse.Pending{Cwd: cwd}
	switch {
	case c.Name == questionTool:
		wait.Question, wait.Reason = true, parse.QuestionText(input)
	case proposesPlan(c.Name):
		wait.Question, wait.Reason = true, parse.JoinPresent(": ", "Approve the plan", c.Subject)
	default:
		wait.Reason = input.Text("description")
		if wait.Reason == "" && c.Command == "" {
			wait.Reason = parse.JoinPresent(" ", c.Name, cmp.Or(c.Subject, filePath(input)))
		}
	}
	return wait
}
