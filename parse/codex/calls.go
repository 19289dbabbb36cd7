package codex

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// toolState follows calls from their request to their result.
type toolState struct {
	byID    *parse.Table[*call]
	running *parse.Table[*call] // by the handle with which the model polls them
	open    []*call             // that have not been superseded
	search  *call               // reported, and awaiting its web_search_call
}

// call is a tool call, with what its item has no room for.
type call struct {
	parse.Ref
	cwd, reason string
	command     string // once it is left running, for its polls
	question    bool
	async       bool // it is acknowledged at once, and answered by a prompt
	mayAsk      bool // it is not known to run without the person's approval

	complete bool         // its outputs say all there is to say
	shown    []textDigest // the outputs so far of a command that went on running
	// provisional shows the output in a report until the call's own output comes.
	provisional parse.Ref

	polls  *call   // the command or script that this call waits on
	script *script // of a code-mode call
}

// textDigest identifies a text without holding it.
type textDigest struct {
	length int
	hash   uint64
}

func digestOf(text string) textDigest { return textDigest{len(text), maphash.String(hashSeed, text)} }

// addCall reads a call that the client runs.
func (r *reader) addCall(rec *record) {
	body := rec.body
	arguments := cmp.Or(body.Get("arguments"), body.Get("input"), body.Get("action"))
	text := arguments.Text()
	if arguments.IsObject() {
		text = string(arguments)
	}
	item := rec.Item(parse.ToolCall, text)
	item.Name = cmp.Or(body.Text("name"), strings.TrimSuffix(rec.kind, "_call"))
	item.CallID = cmp.Or(body.Text("call_id"), body.Text("id"))
	r.noteActivity(false)
	if earlier := r.tools.byID.Get(item.CallID); earlier != nil && earlier.provisional.Exists() && earlier.Item().Origin != "" {
		earlier.drop() // its report came first
	}
	c := r.newCall(item)

	server, isMCP := strings.CutPrefix(body.Text("namespace"), "mcp__")
	switch {
	case isMCP:
		c.Item().Subject = mcpSubject(strings.Trim(server, "_"), lazyjson.Embedded(text).Object())
	case item.Name == "exec" && rec.kind == "custom_tool_call":
		c.script, r.task.script = newScript(), c
		c.OnFinish(c.describeScript)
	default:
		r.describe(c, lazyjson.Embedded(text).Object())
	}
}

func (r *reader) newCall(item parse.Item) *call {
	c := &call{Ref: r.b.AddCall(item), cwd: r.cwd, async: item.Name == "request_user_input_async", mayAsk: !r.unattended && !neverAsks[item.Name]}
	r.tools.byID.Put(item.CallID, c)
	if r.tools.open = append(r.tools.open, c); item.Name == "web_search" {
		r.tokens.searches = append(r.tokens.searches, c.Ref)
	}
	return c
}

// drop takes back a call that was known only from its report.
func (c *call) drop() {
	c.Drop()
	c.dropProvisional()
}

func (c *call) dropProvisional() {
	if c.provisional.Exists() {
		c.provisional.Drop()
		c.provisional = parse.Ref{}
	}
}

// setProvisional shows an output until a better one comes. One mostly does, so the text is decoded only at the end.
func (c *call) setProvisional(output parse.Ref, whole func() string) {
	c.dropProvisional()
	c.provisional = output
	isCommand := c.Item().Command != ""
	output.OnFinish(func(item *parse.Item) {
		text := whole()
		for _, shown := range c.shown { // a poll has fetched that part
			if len(text) >= shown.length && digestOf(text[:shown.length]) == shown {
				text = text[shown.length:]
			}
		}
		if item.Content = strings.Clone(text); text == "" && len(item.Images) == 0 && (len(c.shown) > 0 || !isCommand) {
			item.Type = ""
		}
	})
}

// addHostedCall reads a call that the server ran. It has no separate output.
func (r *reader) addHostedCall(rec *record) {
	r.noteActivity(false)
	item := rec.Item(parse.ToolCall, "")
	item.Name, item.CallID = strings.TrimSuffix(rec.kind, "_call"), rec.body.Text("id")
	item.Failed = rec.body.Text("status") == "failed"
	if action := rec.body.Get("action"); action.IsObject() {
		item.Content, item.Subject = string(action), subjectOf(action.Object())
	} else {
		item.Content, item.Subject = rec.body.Text("revised_prompt"), parse.SubjectOf(rec.body.Get("revised_prompt"))
	}
	// The report comes first, and legacy calls have no id to match it by.
	reported, counted := r.tools.byID.Get(item.CallID), false
	if item.Name == "web_search" && item.CallID == "" {
		reported = r.tools.search
	}
	if r.tools.search = nil; reported != nil && reported.Item().Origin != "" {
		counted = !slices.Contains(r.tokens.searches, reported.Ref)
		item.CallID, item.Subject = reported.Item().CallID, cmp.Or(item.Subject, reported.Item().Subject)
		reported.drop()
	}
	c := r.newCall(item)
	c.MarkAnswered()
	if c.complete = true; counted && item.Name == "web_search" {
		r.tokens.searches = r.tokens.searches[:len(r.tokens.searches)-1] // a token count came between its two records
	}

	if data := rec.body.Text("result"); data != "" {
		output := rec.Item(parse.ToolOutput, "")
		output.Name, output.CallID = item.Name, item.CallID
		output.Images = []parse.Image{rec.Image("image/png", data)}
		r.b.Add(output)
	}
}

// supersedeCalls records that the thread has moved on, so that no earlier call
// waits for anyone.
func (r *reader) supersedeCalls() { r.tools.open, r.tools.search = nil, nil }

// neverAsks lists the tools that take their time without needing the person.
var neverAsks = map[string]bool{
	"sleep": true, "wait": true, "wait_agent": true, "spawn_agent": true, "update_plan": true, "tool_search": true,
	"write_stdin": true,
}

// addWaits lists the calls that have no result, and can be anything but running.
func (r *reader) addWaits() {
	for _, c := range r.tools.open {
		if (c.question || c.mayAsk) && (!c.Answered() || c.async && !c.Item().Failed) {
			wait := parse.Pending{Cwd: c.cwd, Reason: c.reason, Question: c.question}
			if c.script != nil {
				asked := readSource(c.Item().Content)
				wait.Cwd, wait.Reason = parse.ResolvePath(c.cwd, asked.workdir), asked.justification
			}
			c.Wait(wait)
		}
	}
}
