package opencode

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

// call is a tool part, which holds the call and its result together.
type call struct {
	part
	tool, status, dir      string
	state, input, metadata lazyjson.Object
}

func (r *reader) newCall(p part) *call {
	state := p.Object("state")
	return &call{
		part: p, tool: cmp.Or(p.Text("tool"), p.Text("name")), status: state.Text("status"), dir: r.directory,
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
	item := c.Item(parse.ToolCall, cmp.Or(input.Text(), string(sqlitefile.OneLine(input))))
	item.Name, item.CallID = c.tool, r.b.UniqueCallID(cmp.Or(c.Text("callID"), c.Text("id")))
	item.ExitCode = c.metadata.Get("exit").OptionalInt()
	// A command that fails, and a call of a tool that does not exist, are "completed".
	item.Failed = c.status == "error" || parse.IsFailure(item.ExitCode) || c.tool == "invalid"
	c.describe(&item)
	r.describePlan(c, &item)
	added := r.b.AddCall(item)

	if !c.hasResult() {
		// A sub-agent, or some output, shows that the call was allowed to start.
		if c.status == "running" && item.Child == "" && c.metadata.Text("output") == "" {
			r.running = append(r.running, added)
		}
		return
	}
	result := c.at(cmp.Or(c.finished(), c.Time))
	output := result.Item(parse.ToolOutput, r.output(c))
	output.CallID, output.Failed, output.ExitCode = item.CallID, item.Failed, item.ExitCode
	for _, file := range c.files() {
		r.attach(&output, file)
	}
	r.b.Add(output)
	_, feedback := splitFailure(c.state.Get("error"))
	r.b.AddFeedback(result, feedback)
}

// describe fills in the facts that all agents' calls have in common.
func (c *call) describe(item *parse.Item) {
	switch {
	case runsShell(c.tool):
		item.Command = c.input.Text("command")
	case startsSubagent(c.tool):
		item.Subject = parse.SubjectOf(c.input.Get("description"), c.input.Get("prompt"))
		item.Child = cmp.Or(c.metadata.Text("sessionId"), c.metadata.Text("sessionID"))
	case c.tool == "read":
		item.Paths = parse.PathList("", c.path())
	case c.tool == "grep", c.tool == "glob":
		item.Subject = parse.SearchSubject(c.input, c.input.Text("include"), parse.BaseName(c.input.Text("path")))
	case c.tool == "todowrite":
		item.Plan = parse.ReadPlan(c.input.Get("todos"), "content")
	case c.tool == "question":
		item.Subject, item.Questions = parse.Subject(parse.QuestionText(c.input)), c.questions()
	default:
		if item.Edits = c.edits(); item.Edits == nil {
			item.Subject = cmp.Or(parse.CallSubject(c.input), parse.SubjectOf(c.state.Get("title")))
		}
	}
}

// path is the file that a call names. Converted sessions keep the older argument.
func (c *call) path() string {
	return cmp.Or(parse.PathList(c.dir, cmp.Or(c.input.Text("filePath"), c.input.Text("path")))...)
}

// waitFor is never Certain: a request for permission is not saved.
func waitFor(call *parse.Item, dir string) parse.Pending {
	input := call.Arguments()
	switch {
	case call.Name == "question":
		return parse.Pending{Question: true, Reason: parse.QuestionText(input)}
	case call.Command != "":
		return parse.Pending{Reason: input.Clone("description"), Cwd: parse.ResolvePath(dir, input.Text("workdir"))}
	}
	about := append([]string{call.Name, call.Subject}, call.Paths...)
	for _, edit := range call.Edits {
		about = append(about, edit.Path)
	}
	return parse.Pending{Reason: parse.JoinPresent(" ", about...)}
}
