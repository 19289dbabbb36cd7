package copilot

import (
	"cmp"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

func (r *reader) addCall(e *event, id, tool string, arguments lazyjson.Value) {
	item := e.Item(parse.ToolCall, arguments.Display()) // a tool may take plain text, such as a patch
	item.Name, item.CallID = tool, id
	call := r.b.AddCall(item)
	if describe(call.Item(), r.directory()); tool == "ask_user" { // a wait like any other, which its result ends
		question := lazyjson.Embedded(item.Content).Object()
		wait := parse.Pending{Question: true, Reason: cmp.Or(question.Clone("question"), question.Clone("message"))}
		r.permissions = append(r.permissions, &permission{Pending: wait, call: call})
	}
}

// openCall returns the call with this id if it has no result yet, and is not one that a fork copied.
func (r *reader) openCall(id string) parse.Ref {
	if call := r.b.Call(id); call.Exists() && !call.Answered() && call.Item().Type != "" {
		return call
	}
	return parse.Ref{}
}

// startCall reads the second record of a call, which is the only one if no
// message asked for it.
func (r *reader) startCall(e *event) {
	id := e.Text("toolCallId")
	switch call := r.openCall(id); {
	case r.commands[id].Exists():
	case call.Exists():
		call.Item().Timestamp = cmp.Or(e.Time, call.Item().Timestamp)
	default:
		r.addCall(e, id, e.Text("toolName"), e.Get("arguments"))
	}
}

func (r *reader) completeCall(e *event) {
	id, result := e.Text("toolCallId"), e.Object("result")
	problem := cmp.Or(e.Get("error").Get("message"), e.Get("error")).Text()
	text := result.Text("content")
	if !strings.Contains(text, problem) {
		text = parse.JoinPresent("\n", text, problem)
	}
	output := e.Item(parse.ToolOutput, text)
	output.CallID, output.Failed = id, e.Get("success").IsFalse()
	output.ExitCode = e.Get("shellExecution").Get("exitCode").OptionalInt()

	if r.commands[id].Exists() {
		command := r.commands[id].Item()
		delete(r.commands, id)
		readExit(&output)
		command.Content = parse.JoinPresent("\n", command.Content, output.Content)
		command.Failed, command.ExitCode = output.Failed, output.ExitCode
		return
	}
	r.attach(e, &output, result.Get("binaryResultsForLlm"))
	r.answer(output, result.Get("detailedContent"))
}

// answer adds an output, and tells its call how it went. details is what the
// client showed the person.
func (r *reader) answer(output parse.Item, details lazyjson.Value) {
	if call := r.b.Call(output.CallID); !call.Exists() || usesShell(call.Item().Name) || output.ExitCode != nil {
		readExit(&output)
	}
	if call := r.openCall(output.CallID); call.Exists() && !output.Failed {
		useClientDiff(call.Item(), details)
		readAnswer(call.Item(), &output)
	}
	r.b.Add(output)
}

var exitLine = regexp.MustCompile(`^<(?:exited|[^<>]* (?:completed|exited)) with exit code (-?\d+)>$`)

// readExit takes the client's last line off a shell's output. A command that
// exits with an error is still a success to the client.
func readExit(output *parse.Item) {
	text := strings.TrimRight(output.Content, "\r\n")
	start := strings.LastIndexByte(text, '\n') + 1
	if match := exitLine.FindStringSubmatch(text[start:]); match != nil {
		output.Content = strings.TrimRight(text[:start], "\r\n")
		output.ExitCode = cmp.Or(output.ExitCode, parse.ExitCode(match[1]))
	}
	output.Failed = output.Failed || parse.IsFailure(output.ExitCode)
}
