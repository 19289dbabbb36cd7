package codex

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

// addReport merges a report into its call, or adds the call that it tells of.
func (r *reader) addReport(rec *record, rep report) {
	if rec.body.Text("source") == "user_shell" {
		r.addShellCommand(rec, rep.arguments(), outcome{text: rep.output(), exitCode: rep.exitCode, failed: rep.failed})
		return
	}
	c := r.tools.byID.Get(rep.id)
	var parent *call
	if c == nil {
		parent = r.scriptOf(rec, rep.id)
		c = r.addReportedCall(rec, rep, parent)
	}
	rep.facts(c.Item(), c.cwd)
	c.Item().Failed, c.Item().ExitCode = c.Item().Failed || rep.failed, cmp.Or(rep.exitCode, c.Item().ExitCode)
	c.MarkAnswered()
	if c.complete {
		return
	}
	output := rec.Item(parse.ToolOutput, "")
	output.Name, output.CallID, output.Images, output.ExitCode = c.Item().Name, rep.id, rep.images, rep.exitCode
	if parent == nil {
		c.setProvisional(r.b.Add(output), rep.output)
		return
	}
	c.complete = true
	if output.Content = rep.output(); output.Content != "" || len(output.Images) > 0 || c.Item().Command != "" {
		parent.script.noteOutput(r.b.Add(output).Item().Content)
	}
	parent.script.noteCall(c.Item())
	r.settleShellEdits(rec, c.Item(), outcome{text: output.Content})
	parent.Item().Failed = parent.Item().Failed || c.Item().Failed
}

// scriptOf returns the code-mode call that made a reported call, or nil. Nothing
// links the two, and the report can come turns later, but it names its turn.
func (r *reader) scriptOf(rec *record, id string) *call {
	task := r.task
	if rec.turnID != "" && r.task.id != "" {
		task = r.taskOf(rec.turnID)
	}
	if task == nil || !strings.HasPrefix(id, "exec-") {
		return nil
	}
	return task.script
}

// addReportedCall adds a call that the model's own records do not have.
func (r *reader) addReportedCall(rec *record, rep report, parent *call) *call {
	item := rec.Item(parse.ToolCall, rep.arguments())
	item.Name, item.CallID = rep.tool, rep.id
	switch {
	case parent != nil:
		item.ParentCallID = parent.Item().CallID
	case r.reviewing: // an echo from the reviewer's session
		item.Origin = parse.FromAgent
	default:
		item.Origin = parse.FromClient
	}
	c := r.newCall(item)
	if rep.tool == "web_search" && parent == nil {
		r.tools.search = c
	}
	return c
}
