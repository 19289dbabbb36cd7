package copilot

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

type call struct {
	*parse.Item
	answered bool
}

// addCall adds a call, whose edits wait until it has a result.
func (r *reader) addCall(e *event, id, tool string, arguments lazyjson.Value) {
	item := e.item(parse.ToolCall, arguments.Display()) // a tool may take plain text, such as a patch
	item.Name, item.CallID = tool, id
	c := &call{Item: r.b.Add(item)}
	describe(c.Item, r.cwd)
	parse.MarkEdits(c.Edits, parse.EditWaiting)
	r.calls[c.CallID] = c
	if tool == "ask_user" { // a wait like any other, which its result ends
		question := lazyjson.Embedded(c.Content).Object()
		wait := parse.Pending{Question: true, Reason: cmp.Or(question.Kept("question"), question.Kept("message"))}
		r.permissions = append(r.permissions, permission{Pending: wait, call: c})
	}
}

// startCall reads the second record of a call, which is the only one if no
// message asked for it.
func (r *reader) startCall(e *event) {
	id := e.Text("toolCallId")
	switch c := r.calls[id]; {
	case r.commands[id] != nil:
	case c != nil && !c.answered:
		c.Timestamp = cmp.Or(e.time, c.Timestamp)
	default:
		r.addCall(e, id, e.Text("toolName"), e.Get("arguments"))
	}
}

func (r *reader) completeCall(e *event) {
	id, result := e.Text("toolCallId"), e.Object.Object("result")
	problem := cmp.Or(e.Get("error").Get("message"), e.Get("error")).Text()
	text := result.Text("content")
	if !strings.Contains(text, problem) {
		text = parse.JoinPresent("\n", text, problem)
	}
	output := e.item(parse.ToolOutput, text)
	output.CallID, output.Failed = id, e.Get("success").IsFalse()
	output.ExitCode = e.Get("shellExecution").Get("exitCode").OptionalInt()

	if command := r.commands[id]; command != nil {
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
	c := r.calls[output.CallID]
	if c == nil || usesShell(c.Name) || output.ExitCode != nil {
		readExit(&output)
	}
	if c != nil && !c.answered {
		c.answered = true
		if !output.Failed {
			useClientDiff(c.Item, details)
		}
		parse.MarkEdits(c.Edits, "")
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
		if code, err := strconv.Atoi(match[1]); err == nil {
			output.ExitCode = cmp.Or(output.ExitCode, &code)
		}
	}
	output.Failed = output.Failed || output.ExitCode != nil && *output.ExitCode != 0
}
