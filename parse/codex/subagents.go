package codex

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// isCiphertext reports whether the server has encrypted a message to an agent.
func isCiphertext(text string) bool { return strings.HasPrefix(text, "gAAAAA") }

// addMessageBetweenAgents reads a sub-agent's task, or a report to its parent.
func (r *reader) addMessageBetweenAgents(rec *record) {
	texts, _ := rec.parts(rec.body.Get("content"))
	text, purpose := joinTexts(texts, "\n"), ""
	if heading, ok := strings.CutPrefix(text, "Message Type: "); ok {
		purpose, _, _ = strings.Cut(heading, "\n")
		if _, payload, ok := strings.Cut(heading, "\nPayload:"); ok {
			text = payload
		}
	}
	encrypted := false
	for _, part := range rec.body.Get("content").Objects() {
		if content := part.Text("encrypted_content"); content != "" {
			encrypted = true
			if !isCiphertext(content) {
				text += content
			}
		}
	}
	text = strings.TrimSpace(text)

	author := cmp.Or(rec.body.Text("author"), "another agent")
	isTask := r.header.subAgent && (purpose == "NEW_TASK" || purpose == "" && encrypted || len(r.prompts.live) == 0)
	switch {
	case !isTask:
		r.b.AddNotice(rec, "Message from "+author, cmp.Or(text, "Codex saved this message encrypted."))
	case text != "":
		r.addPrompt(rec, text)
	default:
		name := cmp.Or(rec.body.Text("recipient"), "this agent")
		r.startTurn(rec, rec.Item(parse.User, "A task for "+name+" from "+author+". Codex saved its text encrypted."))
	}
}

func (r *reader) addSubAgentActivity(rec *record) {
	child, kind := rec.body.Clone("agent_thread_id"), rec.body.Text("kind")
	spawn := r.tools.byID.Get(cmp.Or(rec.body.Text("id"), rec.body.Text("event_id")))
	if spawn != nil && kind == "started" {
		spawn.Item().Child = child
		return
	}
	item := r.b.AddMeta(rec, strings.TrimSpace("Sub-agent "+kind), rec.body.Text("agent_path")).Item()
	item.Child = child
	item.Notice = kind == "started" // no call leads to it
}

func (r *reader) addSubAgentNotification(rec *record, text string) {
	note := lazyjson.Embedded(text).Object()
	item := r.b.AddNotice(rec, "Sub-agent finished", cmp.Or(describeStatus(note.Get("status")), text)).Item()
	if id := cmp.Or(note.Clone("agent_id"), note.Clone("agent_path")); parse.IsUUID(id) {
		item.Child = id
	}
}

// describeStatus returns an agent's state as text. It is saved as a name, or {name: its last message}.
func describeStatus(status lazyjson.Value) string {
	states := status.Object()
	if len(states) == 0 {
		return status.Text()
	}
	name, message := states[0].Key, states[0].Text()
	if message != "" && name != "completed" {
		return name + ": " + message
	}
	return cmp.Or(message, name)
}

// describeAnswer turns into text the JSON with which the tools for sub-agents and
// questions answer, and returns the sub-agent that was started, if any.
func describeAnswer(tool, text string) (prose, child string) {
	var lines []string
	switch tool {
	case "spawn_agent":
		answer := lazyjson.Embedded(text).Object()
		child = answer.Clone("agent_id")
		if name := cmp.Or(answer.Text("nickname"), answer.Text("task_name"), child); name != "" {
			lines = append(lines, "Started "+name+".")
		}
	case "wait_agent", "wait":
		answer := lazyjson.Embedded(text).Object()
		for _, agent := range answer.Object("status") {
			lines = append(lines, describeStatus(agent.Value))
		}
		if message := answer.Text("message"); message != "" {
			lines = append(lines, message)
		} else if answer.IsTrue("timed_out") {
			lines = append(lines, "The wait timed out.")
		}
	case "request_user_input":
		for _, question := range lazyjson.Embedded(text).Object().Object("answers") {
			lines = append(lines, question.Key+": "+strings.Join(question.Object().Get("answers").Texts(), ", "))
		}
	}
	return cmp.Or(strings.Join(lines, "\n\n"), text), child
}
