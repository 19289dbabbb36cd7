package kimi

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

const (
	planTool     = "ExitPlanMode"
	questionTool = "AskUserQuestion"
)

// addCall adds a call. Display is how the client drew it, if that is known.
func (r *reader) addCall(e *parse.Record, id, tool, arguments string, display lazyjson.Object) {
	item := e.Item(parse.ToolCall, arguments)
	item.Name, item.CallID = tool, r.b.UniqueCallID(id)
	r.lastCall = r.b.AddCall(item)
	r.calls.Put(id, r.lastCall)
	r.describe(r.lastCall.Item(), display)
}

// describe fills in the common facts that a call's arguments give. The second name of each tool is kimi-cli's.
func (r *reader) describe(call *parse.Item, display lazyjson.Object) {
	args := lazyjson.Embedded(call.Content).Object()
	paths := func() []string {
		return parse.PathList(r.directory(), cmp.Or(display.Text("path"), args.Text("path")))
	}
	switch call.Name {
	case "Bash", "Shell":
		call.Command = args.Text("command")
	case "Read", "ReadFile", "ReadMediaFile":
		call.Paths = paths()
	case "Write", "WriteFile":
		for _, path := range paths() {
			call.Edits = []parse.Edit{parse.Overwrite(path, args.Text("content"))}
		}
	case "Edit", "StrReplaceFile":
		for _, path := range paths() {
			call.Edits = []parse.Edit{replacements(path, args)}
		}
	case "Grep", "Glob":
		call.Subject = parse.SearchSubject(args, args.Text("glob"), args.Text("path"), args.Text("directory"))
	case "TodoList", "SetTodoList":
		call.Plan = nil
		for _, step := range args.Get("todos").Objects() {
			status := strings.NewReplacer("done", "completed", " ", "_").Replace(strings.ToLower(step.Text("status")))
			call.Plan = append(call.Plan, parse.NewStep(step.Text("title"), status))
		}
	case questionTool:
		call.SetQuestions(args)
	case planTool:
		call.Proposal = &parse.Proposal{Text: display.Clone("plan")}
	default:
		call.Subject = parse.CallSubject(args)
	}
}

// replacements reads Kimi Code's pair of strings, or kimi-cli's "edit", which is one pair or a list.
func replacements(path string, args lazyjson.Object) parse.Edit {
	switch edit := args.Get("edit"); {
	case edit.IsArray():
		return parse.EditFromReplacements(path, lazyjson.Object{{Key: "edits", Value: edit}}, "old", "new")
	case edit.IsObject():
		return parse.EditFromReplacements(path, edit.Object(), "old", "new")
	}
	return parse.EditFromReplacements(path, args, "old_string", "new_string")
}

var (
	exitLine = regexp.MustCompile(`(?:^|\n)Command failed with exit code: (-?\d+)\.[^\n]*$`)
	// savedAt stands in an output that was too long, of which the agent's "tool-results" has all.
	savedAt = regexp.MustCompile(`(?s)(?:^Tool output exceeded |\[Per-line truncation occurred).*?\noutput_path: ([^\n]+)`)
)

// addResult adds an output, and returns its call, or nil.
func (r *reader) addResult(e *parse.Record, id string, body parse.Body, failed bool) (call *parse.Item) {
	output := e.Item(parse.ToolOutput, body.Text())
	output.CallID, output.Images, output.Failed = id, body.Images, failed
	if ref := r.calls.Get(id); ref.Exists() {
		call = ref.Item()
		output.CallID = call.CallID
		readVerdict(call, &output)
		readAnswers(call.Questions, output.Content)
	}
	if failed && (call == nil || call.Command != "") {
		if match := exitLine.FindStringSubmatch(output.Content); match != nil {
			output.Content, output.ExitCode = strings.TrimSuffix(output.Content, match[0]), parse.ExitCode(match[1])
		}
	}
	if strings.Contains(output.Content, "\noutput_path: ") {
		r.useSavedOutput(&output)
	}
	r.b.Add(output)
	r.requests = slices.DeleteFunc(r.requests, func(q request) bool { return q.CallID == id }) // the line with its answer may be lost
	return call
}

func (r *reader) useSavedOutput(output *parse.Item) {
	if match := savedAt.FindStringSubmatch(output.Content); match != nil {
		if whole, err := r.b.SavedOutput(filepath.Join(filepath.Dir(r.src.Path), "tool-results"), match[1]); err == nil {
			output.Content = whole
		}
	}
}

// readVerdict reads the person's answer to a plan. Asking for changes is no error to the client.
func readVerdict(call, output *parse.Item) {
	if call.Proposal == nil {
		return
	}
	proposal, text := *call.Proposal, output.Content
	switch {
	case parse.HasAnyPrefix(text, "Exited plan mode", "Plan approved"):
		_, plan, _ := strings.Cut(text, "## Approved Plan:\n")
		proposal.Verdict, proposal.Text = parse.Approved, cmp.Or(proposal.Text, strings.Clone(plan))
	case parse.HasAnyPrefix(text, "User rejected the plan", "User requested revisions", "User wants to revise", "Plan rejected"):
		_, reason, _ := strings.Cut(text, "eedback:")
		proposal.Verdict, proposal.Reason, output.Failed = parse.Refused, strings.Clone(strings.TrimSpace(reason)), true
	}
	call.Proposal = &proposal
}

// readAnswers reads {"answers": {question: answer}}.
func readAnswers(questions []parse.Question, output string) {
	for i := range questions {
		questions[i].SetJoinedAnswer(lazyjson.Parse(output).Get("answers", questions[i].Text).Text())
	}
}

func (r *reader) linkSubAgent(callID, agent string) {
	if call := r.calls.Get(callID); call.Exists() && agent != "" && r.place.session != "" {
		call.Item().Child = cmp.Or(call.Item().Child, r.place.idOf(agent))
	}
}
