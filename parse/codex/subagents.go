package codex

import (
	"cmp"
	"strings"
)

// isCiphertext reports whether the server has encrypted a message to an agent.
func isCiphertext(text string) bool { return strings.HasPrefix(text, "gAAAAA") }

// addMessageBetweenAgents reads a sub-agent's task, or a report to its parent.
func (r *reader) addMessageBetweenAgents(rec record) {
	texts, _ := rec.parts(rec.body.get("content"))
	text, purpose := joinTexts(texts, "\n"), ""
	if heading, ok := strings.CutPrefix(text, "Message Type: "); ok {
		purpose, _, _ = strings.Cut(heading, "\n")
		if _, payload, ok := strings.Cut(heading, "\nPayload:"); ok {
			text = payload
		}
	}
	sealed := false
	for _, part := range rec.body.get("content").objects() {
		if content := part.text("encrypted_content"); content != "" {
			sealed = true
			if !isCiphertext(content) {
				text += content
			}
		}
	}
	text = strings.TrimSpace(text)

	author := cmp.Or(rec.body.text("author"), "another agent")
	isTask := r.header.subAgent && (purpose == "NEW_TASK" || purpose == "" && sealed || len(r.prompts.live) == 0)
	switch {
	case !isTask:
		r.addNotice(rec, "Message from "+author, cmp.Or(text, "Codex saved this message encrypted."))
	case text != "":
		r.addPrompt(rec, text)
	default:
		name := cmp.Or(rec.body.text("recipient"), "this agent")
		r.startTurn(rec, "A task for "+name+" from "+author+". Codex saved its text encrypted.")
	}
}

func (r *reader) addSubAgentActivity(rec record) {
	child, kind := rec.body.kept("agent_thread_id"), rec.body.text("kind")
	spawn := r.tools.byID[cmp.Or(rec.body.text("id"), rec.body.text("event_id"))]
	if spawn != nil && kind == "started" {
		spawn.item.Child = child
		return
	}
	item := r.addMeta(rec, strings.TrimSpace("Sub-agent "+kind), rec.body.text("agent_path"))
	item.Child = child
	item.Notice = kind == "started" // no call leads to it
}

func (r *reader) addSubAgentNotification(rec record, text string) {
	note := embedded(text).object()
	item := r.addNotice(rec, "Sub-agent finished", cmp.Or(describeStatus(note.get("status")), text))
	if id := cmp.Or(note.kept("agent_id"), note.kept("agent_path")); isUUID(id) {
		item.Child = id
	}
}

// describeStatus words an agent's state: a name, or {name: its last message}.
func describeStatus(status value) string {
	states := status.object()
	if len(states) == 0 {
		return status.text()
	}
	name, message := states[0].key, states[0].text()
	if message != "" && name != "completed" {
		return name + ": " + message
	}
	return cmp.Or(message, name)
}

// describeAnswer words the JSON with which the tools for sub-agents and
// questions answer, and returns the sub-agent that was started, if any.
func describeAnswer(tool, text string) (prose, child string) {
	var lines []string
	switch tool {
	case "spawn_agent":
		answer := embedded(text).object()
		child = answer.kept("agent_id")
		if name := cmp.Or(answer.text("nickname"), answer.text("task_name"), child); name != "" {
			lines = append(lines, "Started "+name+".")
		}
	case "wait_agent", "wait":
		answer := embedded(text).object()
		for _, agent := range answer.object("status") {
			lines = append(lines, describeStatus(agent.value))
		}
		if message := answer.text("message"); message != "" {
			lines = append(lines, message)
		} else if answer.get("timed_out") == "true" {
			lines = append(lines, "The wait timed out.")
		}
	case "request_user_input":
		for _, question := range embedded(text).object().object("answers") {
			lines = append(lines, question.key+": "+strings.Join(question.object().get("answers").texts(), ", "))
		}
	}
	return cmp.Or(strings.Join(lines, "\n\n"), text), child
}
