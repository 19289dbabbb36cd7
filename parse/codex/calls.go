package codex

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// toolState follows calls from their request to their result.
type toolState struct {
	byID    map[string]*call
	all     []*call
	open    int              // all[open:] have not been superseded
	running map[string]*call // by the handle with which the model polls them
	search  *call            // reported, and awaiting its web_search_call
}

// call is a tool call, with what its item has no room for.
type call struct {
	item        *parse.Item
	cwd, reason string
	question    bool
	unattended  bool // made under a policy of never asking for approval

	answered bool     // it has an output or a report
	complete bool     // its outputs say all there is to say
	shown    []string // the outputs so far of a command that went on running
	// standIn shows the output in a report until the call's own output comes.
	// It mostly does, so the text is decoded only at the end.
	standIn     *parse.Item
	standInText func() string

	polls  *call   // the command or script that this call waits on
	script *script // of a code-mode call
}

// addCall reads a call that the client runs.
func (r *reader) addCall(rec record) {
	body := rec.body
	arguments := cmp.Or(body.Get("arguments"), body.Get("input"), body.Get("action"))
	text := arguments.Text()
	if arguments.IsObject() {
		text = string(arguments)
	}
	item := rec.item(parse.ToolCall, text)
	item.Name = cmp.Or(body.Text("name"), strings.TrimSuffix(rec.kind, "_call"))
	item.CallID = cmp.Or(body.Text("call_id"), body.Text("id"))
	r.noteActivity(false)
	if earlier := r.tools.byID[item.CallID]; earlier != nil && earlier.standIn != nil && earlier.item.Origin != "" {
		r.forget(earlier) // its report came first
	}
	c := r.newCall(item)

	server, isMCP := strings.CutPrefix(body.Text("namespace"), "mcp__")
	switch {
	case isMCP:
		c.item.Subject = mcpSubject(strings.Trim(server, "_"), lazyjson.Embedded(text).Object())
	case item.Name == "exec" && rec.kind == "custom_tool_call":
		c.script, r.task.script = newScript(), c
	default:
		r.describe(c, lazyjson.Embedded(text).Object())
	}
}

func (r *reader) newCall(item parse.Item) *call {
	c := &call{item: r.b.Add(item), cwd: r.cwd, unattended: r.unattended}
	r.tools.all = append(r.tools.all, c)
	if item.CallID != "" {
		r.tools.byID[c.item.CallID] = c
	}
	return c
}

// forget takes back a call that was known only from its report.
func (r *reader) forget(c *call) {
	r.b.Drop(c.item)
	r.dropStandIn(c)
}

func (r *reader) dropStandIn(c *call) {
	if c.standIn != nil {
		r.b.Drop(c.standIn)
		c.standIn, c.standInText = nil, nil
	}
}

// addHostedCall reads a call that the server ran. It has no separate output.
func (r *reader) addHostedCall(rec record) {
	r.noteActivity(false)
	item := rec.item(parse.ToolCall, "")
	item.Name, item.CallID = strings.TrimSuffix(rec.kind, "_call"), rec.body.Text("id")
	item.Failed = rec.body.Text("status") == "failed"
	if action := rec.body.Get("action"); action.IsObject() {
		item.Content, item.Subject = string(action), subjectOf(action.Object())
	} else {
		item.Content, item.Subject = rec.body.Text("revised_prompt"), rec.body.Get("revised_prompt").Excerpt(subjectRunes)
	}
	// The report comes first, and legacy calls have no id to match it by.
	reported := r.tools.byID[item.CallID]
	if item.Name == "web_search" && item.CallID == "" {
		reported = r.tools.search
	}
	if r.tools.search = nil; reported != nil && reported.item.Origin != "" {
		item.CallID, item.Subject = reported.item.CallID, cmp.Or(item.Subject, reported.item.Subject)
		r.forget(reported)
	}
	c := r.newCall(item)
	c.answered, c.complete = true, true

	if data := rec.body.Text("result"); data != "" {
		output := rec.item(parse.ToolOutput, "")
		output.Name, output.CallID = item.Name, item.CallID
		output.Images = []parse.Image{rec.source.Image("image/png", data)}
		r.b.Add(output)
	}
}

// supersedeCalls records that the thread has moved on, so that no earlier call
// waits for anyone.
func (r *reader) supersedeCalls() { r.tools.open, r.tools.search = len(r.tools.all), nil }

// neverAsks lists the tools that take their time without needing the person.
var neverAsks = map[string]bool{
	"sleep": true, "wait": true, "wait_agent": true, "spawn_agent": true, "update_plan": true, "tool_search": true,
	"write_stdin": true,
}

// mayAsk reports whether a call without a result can be anything but running.
func (c *call) mayAsk() bool { return c.question || !c.unattended && !neverAsks[c.item.Name] }

func (r *reader) finishCalls() {
	for i, c := range r.tools.all {
		if c.standIn != nil {
			c.standIn.Content = strings.Clone(unseen(c.standInText(), c.shown))
			if c.standIn.Content == "" && len(c.standIn.Images) == 0 && (len(c.shown) > 0 || c.item.Command == "") {
				r.dropStandIn(c)
			}
		}
		if c.script != nil {
			describeScript(c)
		}
		if !c.answered {
			parse.MarkEdits(c.item.Edits, parse.EditWaiting)
		}
		// An asynchronous question is acknowledged at once, and answered by a prompt.
		waits := !c.answered || c.item.Name == "request_user_input_async" && !c.item.Failed
		if waits && i >= r.tools.open && c.mayAsk() {
			r.b.Wait(c.item, parse.Pending{Cwd: c.cwd, Reason: c.reason, Question: c.question})
		}
	}
}

// unseen returns the end of a command's whole output that no poll fetched.
func unseen(whole string, shown []string) string {
	for _, piece := range shown {
		whole = strings.TrimPrefix(whole, piece)
	}
	return whole
}
