package opencode

import (
	"cmp"
	"strings"

	"turnlog/parse"
)

// subagentPreface is what the client puts before a sub-agent's task.
const subagentPreface = "You are a subagent spawned by another session.\n"

// typedRow reads a message of the second tables.
func (r *reader) typedRow(m *message) {
	if m.Raw == "" {
		return // already reported as damaged
	}
	switch m.role {
	case "user":
		prompt := m.Item(parse.User, m.Text("text"))
		if r.parent != "" {
			prompt.Content = strings.TrimPrefix(prompt.Content, subagentPreface)
		}
		for _, file := range m.Get("files").Objects() {
			r.attach(&prompt, file)
		}
		r.prompt(prompt)
	case "assistant":
		var parts []part
		for element := range m.Get("content").Elements() {
			parts = append(parts, newPart(element))
		}
		r.response(m, parts)
	case "shell":
		r.shellCommand(m.part, shellRun{
			command: m.Text("command"),
			output:  r.wholeOutput(cmp.Or(m.Get("output").Get("output").Text(), m.Text("output")), m.Object("output")),
			exit:    m.Get("exit").OptionalInt(),
			running: m.Text("status") == "running",
		})
	case "compaction":
		r.compactionRow(m)
	case "idle":
		r.endOfTurn(m)
	case "synthetic":
		r.b.AddMeta(m, "context", m.Text("text"))
	case "system":
		r.b.AddMeta(m, "system", m.Text("text"))
	case "skill":
		r.b.AddMeta(m, "skill", parse.JoinPresent("\n", m.Text("name"), m.Text("text")))
	case "agent-switched":
		r.b.AddMeta(m, "agent", m.Text("agent"))
	case "model-switched":
		r.b.AddMeta(m, "model", m.model())
	case "location-switched":
		dir := cmp.Or(m.Get("location").Get("directory").Text(), m.Text("directory"))
		r.b.AddMeta(m, "directory", dir)
		r.b.MoveTo(dir)
	default:
		r.unknown(m.part, m.role)
	}
}

func (r *reader) compactionRow(m *message) {
	status := m.Text("status")
	r.endWaits(status == "running" || m.Text("reason") == "auto" && status == "completed")
	if status != "failed" {
		r.compaction(m, m.Text("summary"))
	} else if !r.reportFailure(m) {
		r.b.AddError(m, "error", "The conversation could not be compacted.")
	}
	r.countTokens(m, status == "completed")
}

// endOfTurn tells of a bad end only if the last response has not.
func (r *reader) endOfTurn(m *message) {
	r.endWaits(false)
	outcome := m.Text("outcome")
	_, failure := describeFailure(m.Get("error"))
	switch {
	case failure != "" && failure != r.failure:
		r.reportFailure(m)
	case outcome == "interrupted" && r.failure == "":
		r.b.AddNotice(m, "interrupted", interruption)
	case outcome == "failed" && r.failure == "":
		r.b.AddError(m, "error", "The turn failed.")
	default:
		r.b.AddMeta(m, "end of turn", outcome)
	}
	r.failure = ""
}
