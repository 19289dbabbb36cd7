package claude

import (
	"cmp"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// result reads a tool_result block. alone says that it is the record's only
// one, so that the record's details are about it.
func (r *reader) result(rec *record, block lazyjson.Object, alone bool) {
	var details lazyjson.Object
	if alone {
		details = rec.Get("toolUseResult").Object()
	}
	body := rec.Body(block.Get("content"))
	output := rec.Item(parse.ToolOutput, r.wholeOutput(withoutReminders(body.Text()), details))
	output.CallID, output.Images = block.Text("tool_use_id"), body.Images
	output.Failed = block.IsTrue("is_error") || details.IsTrue("interrupted") || alone && rec.Text("toolDenialKind") != ""

	reason := ""
	if output.Failed {
		if leadingTag(output.Content) == "tool_use_error" {
			output.Content = unwrap(output.Content)
		}
		output.Content, reason = splitRefusal(output.Content)
	}
	if alone {
		reason = cmp.Or(reason, rec.Text("userFeedback"))
	}
	c, cleared := r.calls.byID.Get(output.CallID), false
	if c != nil {
		c.OnFinish(nil)
		r.answer(c.Item(), &output, details)
		cleared = proposesPlan(c.tool) && judgePlan(c.Item(), &output, details, reason)
	}
	r.countTool(&output, details)
	if added := r.b.Add(output); cleared {
		r.notePlanCleared(rec, c.Ref, added)
	}
	if strings.HasPrefix(reason, clarifyStart) {
		r.b.AddMeta(rec, "context", reason)
	} else {
		r.b.AddFeedback(rec, reason)
	}
}

// answer takes from a result the facts of its call, and puts a person's words
// in place of those that were meant for the model.
func (r *reader) answer(c *parse.Item, output *parse.Item, details lazyjson.Object) {
	c.Edits = edits(c, details, output.Content)
	switch {
	case runsShell(c.Name) && output.Failed:
		output.ExitCode = exitCode(output.Content)
	case startsSubagent(c.Name):
		output.Content = subagentAnswer(c, details, output.Content)
	case output.Failed:
	case c.Name == "TaskCreate":
		r.tasks.create(c, details, output.Content)
	case c.Name == "TaskUpdate" && details.Get("success") != "false":
		r.tasks.update(c)
	case c.Name == questionTool:
		output.Content = cmp.Or(answerQuestions(c, details, output.Content), output.Content)
	default:
		setChild(c, details.Text("agentId")) // a skill can run as a sub-agent
	}
}

var exitLine = regexp.MustCompile(`^(?:Error: )?Exit code (-?\d+)\b`)

func exitCode(output string) *int {
	if match := exitLine.FindStringSubmatch(output); match != nil {
		return parse.ExitCode(match[1])
	}
	return nil
}

const refusalStart = "The user doesn't want to "

// splitRefusal parts the client's report of a refusal from the reason that the
// person typed, which belongs to the conversation even when tools are hidden.
func splitRefusal(output string) (report, reason string) {
	if !strings.HasPrefix(output, refusalStart) {
		return output, ""
	}
	report, reason, _ = strings.Cut(output, " To tell you how to proceed, the user said:")
	return report, parse.AfterBlock(reason)
}
