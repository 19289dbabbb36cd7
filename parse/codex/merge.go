package codex

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

// addReport merges a report into its call, or adds the call that it tells of.
func (r *reader) addReport(rec record, rep report) {
	if rec.body.Text("source") == "user_shell" {
		r.addShellCommand(rec, rep.arguments(), outcome{text: rep.output(), exitCode: rep.exitCode, failed: rep.failed})
		return
	}
	c := r.tools.byID[rep.id]
	var parent *call
	if c == nil {
		parent = r.scriptOf(rec, rep.id)
		c = r.addReportedCall(rec, rep, parent)
	}
	rep.facts(c.item, c.cwd)
	c.item.Failed, c.item.ExitCode = c.item.Failed || rep.failed, cmp.Or(rep.exitCode, c.item.ExitCode)
	c.answered = true
	if c.complete {
		return
	}
	output := rec.item(parse.ToolOutput, "")
	output.Name, output.CallID, output.Images, output.ExitCode = c.item.Name, rep.id, rep.images, rep.exitCode
	if parent == nil {
		r.dropStandIn(c)
		c.standIn, c.standInText = r.b.Add(output), rep.output
		return
	}
	c.complete = true
	if output.Content = rep.output(); output.Content != "" || len(output.Images) > 0 || c.item.Command != "" {
		parent.script.noteOutput(r.b.Add(output).Content)
	}
	parent.script.noteCall(c.item)
	r.settleShellEdits(rec, c, outcome{text: output.Content})
	parent.item.Failed = parent.item.Failed || c.item.Failed
}

// scriptOf returns the code-mode call that made a reported call, or nil. Nothing
// links the two, and the report can come turns later, but it names its turn.
func (r *reader) scriptOf(rec record, id string) *call {
	task := r.task
	if rec.turnID != "" && r.task.id != "" {
		task = r.tasks[rec.turnID]
	}
	if task == nil || !strings.HasPrefix(id, "exec-") {
		return nil
	}
	return task.script
}

// addReportedCall adds a call that the model's own records do not have.
func (r *reader) addReportedCall(rec record, rep report, parent *call) *call {
	item := rec.item(parse.ToolCall, rep.arguments())
	item.Name, item.CallID = rep.tool, rep.id
	switch {
	case parent != nil:
		item.ParentCallID = parent.item.CallID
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
