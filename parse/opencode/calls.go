package opencode

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// call is a tool part, which holds the call and its result together.
type call struct {
	part
	at                     time.Time
	tool, status, dir      string
	state, input, metadata lazyjson.Object
}

func (r *reader) newCall(p part, at time.Time) *call {
	state := p.Object("state")
	return &call{
		part: p, at: at, tool: cmp.Or(p.Text("tool"), p.Text("name")), status: state.Text("status"), dir: r.directory,
		state: state, input: state.Object("input"), metadata: state.Object("metadata"),
	}
}

func runsShell(tool string) bool      { return tool == "bash" || tool == "shell" }
func startsSubagent(tool string) bool { return tool == "task" || tool == "subagent" }

func (c *call) hasResult() bool { return c.status == "completed" || c.status == "error" }

// wasRefused reports whether the person ended the turn. If they gave a reason, the model goes on with that.
func (c *call) wasRefused() bool {
	report, feedback := splitFailure(c.state.Get("error"))
	return feedback == "" && (strings.Contains(report, "The user rejected permission") || strings.Contains(report, "The user dismissed"))
}

func (r *reader) addCall(c *call) {
	input := c.state.Get("input") // unfinished text while it streams in
	item := c.item(parse.ToolCall, cmp.Or(input.Text(), string(oneLine(input))), c.at)
	item.Name, item.CallID = c.tool, r.uniqueID(cmp.Or(c.Text("callID"), c.Text("id")))
	item.ExitCode = c.metadata.Get("exit").OptionalInt()
	// A command that fails, and a call of a tool that does not exist, are "completed".
	item.Failed = c.status == "error" || item.ExitCode != nil && *item.ExitCode != 0 || c.tool == "invalid"
	c.describe(&item)
	added := r.b.Add(item)

	if !c.hasResult() {
		parse.MarkEdits(added.Edits, parse.EditWaiting)
		// A sub-agent, or some output, shows that the call was allowed to start.
		if c.status == "running" && item.Child == "" && c.metadata.Text("output") == "" {
			r.running = append(r.running, added)
		}
		return
	}
	output := c.item(parse.ToolOutput, r.output(c), cmp.Or(c.finished(), c.at))
	output.CallID, output.Failed, output.ExitCode = item.CallID, item.Failed, item.ExitCode
	for _, file := range c.files() {
		r.attach(&output, file)
	}
	r.b.Add(output)
	if _, feedback := splitFailure(c.state.Get("error")); feedback != "" {
		r.notice(c.part, output.Timestamp, "feedback", feedback)
	}
}

// uniqueID is for providers that number the calls of every response alike.
func (r *reader) uniqueID(id string) string {
	id = cmp.Or(id, "call")
	if r.callIDs[id]++; r.callIDs[id] > 1 {
		return r.uniqueID(fmt.Sprintf("%s~%d", id, r.callIDs[id]))
	}
	return id
}

const maxSubjectRunes = 120

// describe fills in the facts that all agents' calls have in common.
func (c *call) describe(item *parse.Item) {
	subject := ""
	switch {
	case runsShell(c.tool):
		item.Command = c.input.Text("command")
	case startsSubagent(c.tool):
		subject = cmp.Or(c.input.Text("description"), c.input.Text("prompt"))
		item.Child = cmp.Or(c.metadata.Text("sessionId"), c.metadata.Text("sessionID"))
	case c.tool == "read":
		if path := c.path(); path != "" {
			item.Paths = []string{path}
		}
	case c.tool == "grep", c.tool == "glob":
		subject = parse.JoinPresent(" in ", c.input.Text("pattern"), cmp.Or(c.input.Text("include"), parse.BaseName(c.input.Text("path"))))
	case c.tool == "todowrite":
		for _, todo := range c.input.Get("todos").Objects() {
			if todo.Text("status") != "cancelled" {
				item.Plan = append(item.Plan, parse.NewStep(todo.Text("content"), todo.Text("status")))
			}
		}
	case c.tool == "question":
		subject = questions(c.input)
	default:
		if item.Edits = c.edits(); item.Edits == nil {
			subject = cmp.Or(c.input.FirstExcerpt(maxSubjectRunes, subjectKeys...), c.state.Text("title"))
		}
	}
	item.Subject = parse.Excerpt(subject, maxSubjectRunes)
}

// path is the file that a call names. Converted sessions keep the older argument.
func (c *call) path() string {
	if name := cmp.Or(c.input.Text("filePath"), c.input.Text("path")); name != "" {
		return parse.ResolvePath(c.dir, name)
	}
	return ""
}

// subjectKeys are the arguments that say most about any other call, best first.
var subjectKeys = []string{"url", "query", "title", "description", "pattern", "command", "filePath", "path", "name", "tool", "prompt"}

func questions(input lazyjson.Object) string {
	var asked []string
	for _, question := range input.Get("questions").Objects() {
		asked = append(asked, question.Text("question"))
	}
	return parse.JoinPresent("\n", asked...)
}

// waitFor is never Certain: a request for permission is not saved.
func waitFor(call *parse.Item, dir string) parse.Pending {
	input := lazyjson.Parse(call.Content).Object()
	switch {
	case call.Name == "question":
		return parse.Pending{Question: true, Reason: questions(input)}
	case call.Command != "":
		return parse.Pending{Reason: input.Kept("description"), Cwd: parse.ResolvePath(dir, input.Text("workdir"))}
	}
	about := append([]string{call.Name, call.Subject}, call.Paths...)
	for _, edit := range call.Edits {
		about = append(about, edit.Path)
	}
	return parse.Pending{Reason: parse.JoinPresent(" ", about...)}
}
