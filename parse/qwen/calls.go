package qwen

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/gemini"
	"turnlog/parse/lazyjson"
)

const shellTool = "run_shell_command"

// openCall is a call under the id and name by which its result will refer to it.
type openCall struct {
	id, name string
	ref      parse.Ref
}

func (r *reader) call(line *parse.Record, fields lazyjson.Object) {
	call, args := line.Item(parse.ToolCall, fields.Get("args").Display()), fields.Object("args")
	call.Name, call.CallID = fields.Text("name"), r.b.UniqueCallID(fields.Text("id"))
	switch call.Name {
	case shellTool:
		call.Command = args.Text("command")
	case "read_file":
		call.Paths = parse.PathList(r.b.Cwd, cmp.Or(args.Text("file_path"), args.Text("absolute_path")))
	case "read_many_files":
		call.Subject = parse.Subject(strings.Join(args.Get("paths").Texts(), ", "))
	case "edit", "replace", "write_file":
		call.Edits = gemini.FileEdits(r.b.Cwd, args, nil, "")
	case "glob", "grep_search", "search_file_content":
		call.Subject = parse.SearchSubject(args, args.Text("glob"), args.Text("include"), args.Text("path"))
	case "todo_write":
		call.Plan = parse.ReadPlan(args.Get("todos"), "content")
	case "exit_plan_mode":
		call.Proposal = &parse.Proposal{Text: args.Clone("plan")}
	case "ask_user_question":
		call.SetQuestions(args)
	default:
		call.Subject = parse.CallSubject(args)
	}
	r.open = append(r.open, openCall{fields.Clone("id"), fields.Clone("name"), r.b.AddCall(call)})
}

// waitFor describes a call that has no result. The file does not tell whether it runs or awaits approval.
func waitFor(call *parse.Item) parse.Pending {
	args := call.Arguments()
	if len(call.Questions) > 0 {
		return parse.Pending{Question: true, Reason: parse.QuestionText(args)}
	}
	return parse.Pending{Reason: args.Clone("description")}
}

func (r *reader) results(line *parse.Record, parts []lazyjson.Object) {
	outcome := line.Object("toolCallResult")
	refused := outcome.Text("status") == "cancelled"
	beside := parts // such as a picture that the tool read
	for _, part := range parts {
		result := part.Object("functionResponse")
		if result == nil {
			continue
		}
		response := result.Get("response")
		output := line.Item(parse.ToolOutput, cmp.Or(response.Get("error").Display(), response.Get("output").Display()))
		if !response.Get("output").IsString() && output.Content == "" {
			output.Content = response.Display()
		}
		output.Name, output.CallID = result.Text("name"), cmp.Or(result.Text("id"), outcome.Text("callId"))
		output.Failed = refused || outcome.Text("status") == "error" || !response.Get("error").IsNull()
		if call := r.takeCall(output.CallID, output.Name); call.Exists() {
			output.CallID = call.Item().CallID
			r.complete(call.Item(), &output, outcome)
		}
		gemini.Attach(line, &output, append(result.Get("parts").Objects(), beside...))
		r.b.Add(output)
		beside = nil
	}
	// The client does not go on if the person refused every call.
	r.asked = r.asked || !refused
	r.b.Working = r.asked || len(r.open) > 0
}

// takeCall returns the call that a result is for. Some providers give calls no ids.
func (r *reader) takeCall(id, name string) parse.Ref {
	i := slices.IndexFunc(r.open, func(call openCall) bool { return call.id == id || call.id == "" && call.name == name })
	if i < 0 {
		return r.b.Call(id)
	}
	call := r.open[i].ref
	r.open = slices.Delete(r.open, i, i+1)
	return call
}

var backgroundAgent = regexp.MustCompile(`^Background agent launched.*\n(?:task_id|agentId): (\S+)`)

// complete tells a call what its result says, and leaves in the output what is worth reading.
func (r *reader) complete(call, output *parse.Item, outcome lazyjson.Object) {
	args, shown := call.Arguments(), outcome.Get("resultDisplay")
	display, text := shown.Object(), output.Content
	if whole, saved := r.savedOutput(text); saved {
		output.Content, text, shown = whole, whole, ""
	}
	switch {
	case call.Name == shellTool:
		if !strings.HasPrefix(text, "Command: ") && output.Failed { // it did not run, or not to its end
			return
		}
		if display.IsTrue("truncated") {
			shown = ""
		}
		gemini.SetShellOutput(output, text, cmp.Or(shown.Text(), shown.Get("output").Text()))
		output.ExitCode = cmp.Or(display.Get("exitCode").OptionalInt(), output.ExitCode)
	case call.Edits != nil:
		call.Edits = gemini.FileEdits(r.b.Cwd, args, display, text)
	case call.Proposal != nil:
		if outcome.Text("status") == "cancelled" || display.IsTrue("rejected") || strings.Contains(text, "execution was not approved") {
			call.Proposal.Verdict, output.Failed = parse.Refused, true
		} else if parse.HasAnyPrefix(text, "User approved", "User has approved", "Leader approved") {
			call.Proposal.Verdict = parse.Approved
		}
	case call.Questions != nil:
		setAnswers(call.Questions, text)
	case call.Name == "agent":
		if match := backgroundAgent.FindStringSubmatch(text); match != nil {
			call.Child = subagentID(match[1])
		} else if display.IsTrue("subagentSessionReady") || r.subagent && !output.Failed {
			call.Child = subagentID(cmp.Or(display.Text("subagentName"), args.Text("subagent_type"), "general-purpose") + "-" + outcome.Text("callId"))
		}
	}
}

// setAnswers reads lines such as "**Topic**: First, Second".
func setAnswers(questions []parse.Question, text string) {
	for i := range questions {
		question := &questions[i]
		_, answer, _ := strings.Cut(text, "\n**"+cmp.Or(question.Header, fmt.Sprint("Question ", i+1))+"**: ")
		answer, _, _ = strings.Cut(answer, "\n**")
		question.SetJoinedAnswer(answer)
	}
}

var savedNote = regexp.MustCompile(`^(?:Tool output was too large and has been truncated\.\nThe full output has been|<persisted-output>\nOutput too large .* Full output) saved to: (.+)`)

// savedOutput returns the whole of an output that the client has shortened, if its file is still there.
func (r *reader) savedOutput(text string) (whole string, found bool) {
	match := savedNote.FindStringSubmatch(text)
	if match == nil {
		return "", false
	}
	project, cwd := projectFolder(parse.Absolute(r.src.Path)), r.b.Cwd
	if parse.Ancestor(project, 1) != projectsDir {
		return "", false
	}
	if parse.HasDrive(cwd) {
		cwd = strings.ToLower(cwd)
	}
	whole, err := r.b.SavedOutput(filepath.Join(project, "..", "..", tempDir, fmt.Sprintf("%x", sha256.Sum256([]byte(cwd)))), match[1])
	return whole, err == nil
}
