package zed

import (
	"strconv"

	"turnlog/parse"
)

// addLegacyMessage adds a message of a thread of version 0.2.0 or earlier, which has a role.
func (t *thread) addLegacyMessage(message *parse.Record, index int) {
	switch role := message.Text("role"); {
	case role == "assistant":
		t.addLegacyReply(message)
		t.usage.noteRequest(strconv.Itoa(index))
	case role == "system":
		t.b.AddMeta(message, "system prompt", legacyText(message))
	case role != "user":
		t.b.AddUnknown(message, role, legacyText(message))
	case len(message.Get("tool_results").Array()) > 0: // 0.1.0 has them in a message of their own
	case message.IsTrue("is_hidden"):
		t.b.AddMeta(message, "resume", legacyText(message))
	default:
		t.usage.endTurn()
		t.addPrompt(message.Item(parse.User, legacyText(message)))
	}
	if context := message.Text("context"); context != "" {
		t.b.AddMeta(message, "context", context)
	}
	t.addResults(message)
}

// legacyText joins a message's segments. The first threads had none.
func legacyText(message *parse.Record) string {
	text := message.Text("text")
	for _, segment := range message.Get("segments").Objects() {
		text += segment.Text("text")
	}
	return text
}

func (t *thread) addLegacyReply(message *parse.Record) {
	t.calls = map[string]parse.Ref{}
	t.addReply(message, message.Text("text"))
	for value := range message.Get("segments").Elements() {
		switch segment := message.Part(value); segment.Text("type") {
		case "text":
			t.addReply(segment, segment.Text("text"))
		case "thinking":
			t.b.AddProse(segment.Item(parse.Thought, segment.Text("text")), t.model)
		case "RedactedThinking":
		default:
			t.b.AddUnknown(segment, segment.Text("type"), string(value))
		}
	}
	for use := range message.Get("tool_uses").Elements() {
		t.addCall(message.Part(use))
	}
}
