package pi

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

func (r *reader) addCall(m *parse.Record, block lazyjson.Object) parse.Ref {
	item := m.Item(parse.ToolCall, block.Get("arguments").Display())
	item.Name, item.CallID = block.Text("name"), r.b.UniqueCallID(block.Text("id"))
	call := r.b.AddCall(item)
	describe(call.Item(), r.b.Cwd)
	return call
}

// callOf returns the call that a result names. Its id has a suffix if the provider has used that before.
func (r *reader) callOf(id string) parse.Ref {
	for _, call := range r.open {
		if !call.Answered() && (call.Item().CallID == id || strings.HasPrefix(call.Item().CallID, id+"~")) {
			return call
		}
	}
	return r.b.Call(id)
}

// lineSelector follows the path in Oh My Pi's read tool: "main.go:40-80".
var lineSelector = regexp.MustCompile(`(:(raw|L?\d[L\d,+-]*))+$`)

// isFile leaves out the addresses that Oh My Pi's file tools take too, such as https: and artifact:.
func isFile(path string) bool { return path != "" && !strings.Contains(path, "://") }

// describe fills in the common facts that a call's arguments give.
func describe(call *parse.Item, cwd string) {
	args := call.Arguments()
	path := strings.TrimPrefix(cmp.Or(args.Text("path"), args.Text("file_path")), "@")
	switch name := call.Name; {
	case isShell(name):
		call.Command = args.Text("command")
	case name == "read" && isFile(path):
		call.Paths = parse.PathList(cwd, lineSelector.ReplaceAllString(path, ""))
	case name == "write" && isFile(path):
		call.Edits = []parse.Edit{parse.Overwrite(parse.ResolvePath(cwd, path), args.Text("content"))}
	case name == "edit" || name == "apply_patch":
		call.Edits = requestedEdits(args, cwd, path)
	case name == "grep" || name == "find" || name == "glob":
		call.Subject = parse.SearchSubject(args, path, args.Text("glob"))
	case name == "ask":
		call.SetQuestions(args)
	default: // "i" is the intent that Oh My Pi has the model state
		call.Subject = cmp.Or(parse.CallSubject(args), parse.SubjectOf(args.Get("i"), args.Get("_i")))
	}
}

func isShell(tool string) bool { return tool == "bash" || tool == "powershell" }

// waitFor describes the wait at a call without a result. Only a question is known not to be running.
func waitFor(call *parse.Item) parse.Pending {
	if call.Name == "ask" {
		return parse.Pending{Certain: true, Question: true, Reason: parse.QuestionText(call.Arguments())}
	}
	return parse.Pending{}
}

func (r *reader) result(m *parse.Record) {
	body, details := r.body(m), m.Object("details")
	output := m.Item(parse.ToolOutput, body.Text())
	output.Name, output.CallID, output.Failed, output.Images = m.Text("toolName"), m.Text("toolCallId"), m.IsTrue("isError"), body.Images
	if isShell(output.Name) {
		readExit(&output, details)
	}
	if id := details.Get("meta").Get("truncation", "artifactId").Display(); id != "" {
		if whole, err := r.b.SavedOutput(sessionFolder(r.src.Path), id+"."+output.Name+".log"); err == nil {
			output.Content = whole
		}
	}
	if ref := r.callOf(output.CallID); ref.Exists() {
		call := ref.Item()
		output.CallID = call.CallID
		if edits := appliedEdits(call, details, r.b.Cwd); edits != nil && !output.Failed {
			call.Edits = edits
		}
		call.Plan = toDoList(details)
		readAnswers(call.Questions, details)
		r.addNestedCalls(m, call.CallID)
	}
	r.b.Add(output)
	if output.Name == "task" {
		r.linkSubAgents(m, output.CallID, details)
	}
	r.count(m, r.model)
	r.b.Working = r.open != nil
}

var (
	exitLine = regexp.MustCompile(`(?:^|\n)Command exited with code (-?\d+)$`)
	timeLine = regexp.MustCompile(`(?:^|\n)Wall time: [\d.]+ seconds$`)
)

// readExit takes the client's last lines off a shell's output.
func readExit(output *parse.Item, details lazyjson.Object) {
	output.ExitCode = details.Get("exitCode").OptionalInt()
	cut := func(pattern *regexp.Regexp) []string {
		match := pattern.FindStringSubmatch(output.Content[max(0, strings.LastIndexByte(output.Content, '\n')):])
		if match != nil {
			output.Content = strings.TrimRight(strings.TrimSuffix(output.Content, match[0]), "\r\n")
		}
		return match
	}
	if output.Failed {
		if match := cut(exitLine); match != nil {
			output.ExitCode = cmp.Or(output.ExitCode, parse.ExitCode(match[1]))
		}
	}
	cut(timeLine)
	output.Failed = output.Failed || parse.IsFailure(output.ExitCode)
}

// toDoList reads the whole list, which Oh My Pi puts in the result of each change to it.
func toDoList(details lazyjson.Object) (plan []parse.Step) {
	for _, phase := range details.Get("phases").Objects() {
		for _, task := range phase.Get("tasks").Objects() {
			if status := task.Text("status"); status != "abandoned" {
				plan = append(plan, parse.NewStep(task.Text("content"), status))
			}
		}
	}
	return plan
}

// readAnswers takes the details of one answer, or a list of such under "results". A choice
// that the client made because the time ran out is no answer.
func readAnswers(questions []parse.Question, details lazyjson.Object) {
	answers := details.Get("results").Objects()
	if answers == nil {
		answers = []lazyjson.Object{details}
	}
	for i, answer := range answers[:min(len(answers), len(questions))] {
		if !answer.IsTrue("timedOut") {
			questions[i].SetAnswers(append(answer.Get("selectedOptions").Texts(), answer.Text("customInput"), answer.Text("note"))...)
		}
	}
}

// addNestedCalls adds the calls that a tool made to other tools. Their results are not saved.
func (r *reader) addNestedCalls(m *parse.Record, outer string) {
	for _, nested := range m.Get("nestedCalls").Get("calls").Objects() {
		call := r.addCall(m, nested)
		call.MarkAnswered()
		call.Item().ParentCallID, call.Item().Failed = outer, nested.Text("status") != "ok"
	}
}

var isAgentName = regexp.MustCompile(`^[\pL\d_][\pL\d_. -]*$`).MatchString

// linkSubAgents links a task call to the session that it started, or adds a line for each of several.
// The file of a sub-agent has its name, and lies in a folder that is named as its parent's file is.
func (r *reader) linkSubAgents(m *parse.Record, callID string, details lazyjson.Object) {
	agents := details.Get("progress").Objects() // of those that run in the background
	if agents == nil {
		agents = details.Get("results").Objects()
	}
	for _, agent := range agents {
		name, id := agent.Text("id"), ""
		if isAgentName(name) {
			id = r.idOfFile(filepath.Join(strings.TrimSuffix(r.src.Path, extension), name+extension))
		}
		if call := r.b.Call(callID); len(agents) == 1 && call.Exists() {
			call.Item().Child = id
		} else if id != "" {
			r.b.AddNotice(m, "sub-agent", name).Item().Child = id
		}
	}
}
