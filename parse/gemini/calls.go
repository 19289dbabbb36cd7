package gemini

import (
	"cmp"
	"path/filepath"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// calls adds a response's calls, each with its result. It reports whether the
// model will be asked again once they are over.
func (r *reader) calls(e *entry, calls []lazyjson.Value) (continues bool) {
	finished := false
	for _, raw := range calls {
		fields := raw.Object()
		status := fields.Text("status")
		item := e.partItem(raw, parse.ToolCall, fields.Get("args").Compact().Display())
		item.Name, item.CallID, item.Child = fields.Text("name"), fields.Text("id"), fields.Text("agentId")
		item.Timestamp = e.Time // the call's own time is that of its result
		ref := r.b.AddCall(item)
		call := ref.Item()
		r.describe(call)

		if status == "success" || status == "error" || status == "cancelled" || !fields.Get("result").IsNull() {
			output := e.partItem(raw, parse.ToolOutput, "")
			output.Failed = status == "error" || status == "cancelled"
			r.answer(e, ref, output, responseIn(fields.Get("result"), call.CallID), fields.Get("resultDisplay"))
		} else {
			if call.Edits = r.edits(call, nil, ""); status == "scheduled" {
				r.scheduled = append(r.scheduled, ref)
			}
		}
		continues = continues || status != "cancelled"
		finished = finished || call.Name == completeTool && status == "success"
	}
	return continues && !finished
}

// repeatedResponses reads the results as they were sent to the model. They are
// copies, except for a call whose own record never got its result.
func (r *reader) repeatedResponses(e *entry, responses []response) {
	for _, one := range responses {
		if call := r.b.Call(one.callID); call.Exists() && !call.Answered() {
			r.answer(e, call, e.Item(parse.ToolOutput, ""), one, "")
		}
	}
	// With this ending, it was made up on a resume and sent to nobody.
	r.b.Working = r.continues && !strings.HasSuffix(e.Text("id"), "_response")
}

// answer adds a call's output. display is what the client showed the person.
func (r *reader) answer(e *entry, ref parse.Ref, output parse.Item, result response, display lazyjson.Value) {
	ref.MarkAnswered() // it may have no id
	call, text := ref.Item(), result.text()
	if whole, saved := r.savedOutput(text); saved {
		text, display = whole, ""
	}
	if strings.HasPrefix(text, "<untrusted_context>") {
		text = strings.TrimPrefix(strings.TrimSuffix(parse.TaggedToLast(text, "untrusted_context"), "\n"), "\n")
	}
	output.CallID, output.Name, output.Content = call.CallID, call.Name, cmp.Or(text, display.Text())
	output.Failed = output.Failed || result.isError()
	switch {
	case call.Name == shellTool:
		run := readShellReport(text, display.Text())
		output.ExitCode, output.Failed = run.exitCode, output.Failed || run.failed()
		if !result.isError() {
			output.Content = run.output
		}
	case call.Proposal != nil:
		judgePlan(call.Proposal, text)
		output.Failed = output.Failed || call.Proposal.Verdict == parse.Refused
	case output.Failed:
	case call.Name == questionTool:
		answerQuestions(call.Questions, text)
	case call.Name == completeTool:
		output.Content = cmp.Or(submitted(call), output.Content)
	case call.Name == subagentTool || call.Child != "":
		output.Content = subagentAnswer(output.Content)
	}
	Attach(e.Record, &output, result.extras)
	call.Edits, call.Failed, call.ExitCode = r.edits(call, display.Object(), text), output.Failed, output.ExitCode
	r.b.Add(output)
	if r.notePlanFile(call, display.Object()); call.Proposal != nil {
		r.b.AddFeedback(e, call.Proposal.Reason)
	}
}

// savedOutput returns the whole of an output that the client has shortened, if its file is still there.
func (r *reader) savedOutput(text string) (whole string, found bool) {
	note := text[strings.LastIndexByte(text, '\n')+1:]
	if strings.HasPrefix(text, "Output too large. ") {
		note, _, _ = strings.Cut(text, "\n")
	} else if !strings.HasPrefix(note, "... [Tool output truncated ") {
		return "", false
	}
	_, path, _ := strings.Cut(strings.TrimSuffix(note, "]"), "For full output see: ")
	folder := projectFolder(parse.Absolute(r.src.Path))
	if folder == "" {
		return "", false
	}
	whole, err := r.b.SavedOutput(filepath.Join(folder, "tool-outputs"), path)
	return whole, err == nil
}

// waitFor is never Certain: a scheduled call looks the same while it runs.
func (r *reader) waitFor(call *parse.Item) parse.Pending {
	args := call.Arguments()
	switch call.Name {
	case shellTool:
		return parse.Pending{Reason: args.Clone("description"), Cwd: parse.ResolvePath(r.b.Cwd, directory(args))}
	case questionTool:
		return parse.Pending{Question: true, Reason: parse.QuestionText(args)}
	}
	return parse.Pending{Reason: parse.JoinPresent(" ", call.Name, cmp.Or(call.Subject, filePath(args)))}
}

// submitted returns the answer that a sub-agent ends with.
func submitted(call *parse.Item) string { return answerText(lazyjson.Value(call.Content)) }

// subagentAnswer keeps the client's heading only if it says that the sub-agent
// stopped short.
func subagentAnswer(text string) string {
	heading, result, found := strings.Cut(text, "\nResult:\n")
	if !found || !strings.HasPrefix(heading, "Subagent ") {
		return text
	}
	result = cmp.Or(answerText(lazyjson.Embedded(result)), result)
	if strings.HasSuffix(heading, "Termination Reason: GOAL") {
		return result
	}
	return heading + "\n\n" + result
}

// answerText spells out a sub-agent's answer, which comes in a structure of its choice.
func answerText(answer lazyjson.Value) string {
	members := answer.Object()
	for depth := 0; len(members) == 1 && depth < 4; depth++ {
		answer = members[0].Value
		members = answer.Object()
	}
	if members == nil {
		return answer.Display()
	}
	paragraphs := make([]string, len(members))
	for i, member := range members {
		paragraphs[i] = member.Key + ": " + cmp.Or(parse.JoinPresent("\n", member.Texts()...), member.Display())
	}
	return strings.Join(paragraphs, "\n\n")
}
