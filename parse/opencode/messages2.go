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
	if m.raw == "" {
		return // already reported as damaged
	}
	at := m.created().Time()
	switch m.role {
	case "user":
		prompt := m.item(parse.User, m.Text("text"), at)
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
		r.shellCommand(m.part, at, shellRun{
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
		r.meta(m.part, at, "context", m.Text("text"))
	case "system":
		r.meta(m.part, at, "system", m.Text("text"))
	case "skill":
		r.meta(m.part, at, "skill", parse.JoinPresent("\n", m.Text("name"), m.Text("text")))
	case "agent-switched":
		r.meta(m.part, at, "agent", m.Text("agent"))
	case "model-switched":
		r.meta(m.part, at, "model", m.model())
	case "location-switched":
		r.meta(m.part, at, "directory", cmp.Or(m.Get("location").Get("directory").Text(), m.Text("directory")))
	default:
		r.unknown(m.part, at, m.role)
	}
}

func (r *reader) compactionRow(m *message) {
	status := m.Text("status")
	r.moveOn(status == "running" || m.Text("reason") == "auto" && status == "completed")
	if status != "failed" {
		r.compaction(m, m.Text("summary"))
	} else if !r.reportFailure(m) {
		r.notice(m.part, m.created().Time(), "error", "The conversation could not be compacted.").Failed = true
	}
	r.countTokens(m, status == "completed")
}

// endOfTurn tells of a bad end only if the last response has not.
func (r *reader) endOfTurn(m *message) {
	r.moveOn(false)
	at, outcome := m.created().Time(), m.Text("outcome")
	_, failure := describeFailure(m.Get("error"))
	switch {
	case failure != "" && failure != r.failure:
		r.reportFailure(m)
	case outcome == "interrupted" && r.failure == "":
		r.notice(m.part, at, "interrupted", interruption)
	case outcome == "failed" && r.failure == "":
		r.notice(m.part, at, "error", "The turn failed.").Failed = true
	default:
		r.meta(m.part, at, "end of turn", outcome)
	}
	r.failure = ""
}
