package agentstest

import "testing"

func cline(_ testing.TB, c Conversation) []byte {
	messages := []object{}
	for _, t := range c.Turns {
		add := func(role, name string, block object) {
			messages = append(messages, object{"id": t.name(name), "role": role, "ts": t.At.UnixMilli(), "content": []object{block}})
		}
		add("user", "prompt", object{"type": "text", "text": `<user_input mode="act">` + t.Prompt + "</user_input>"})
		if t.calls() {
			add("assistant", "use", object{"type": "tool_use", "id": t.name("call"), "name": "run_commands", "input": object{"commands": []string{t.command()}}})
		}
		if t.Output != "" {
			add("user", "result", object{
				"type": "tool_result", "tool_use_id": t.name("call"), "content": []object{{"query": t.command(), "result": t.Output, "success": true}},
			})
		}
		if t.replies() {
			add("assistant", "reply", object{"type": "text", "text": t.Reply})
		}
	}
	// The client writes these keys first, and a map would sort them after the messages.
	return []byte(`{"version":1,"updated_at":` + toJSON(Start) + `,"agent":"lead","sessionId":` + toJSON(c.ID) + `,"messages":` + toJSON(messages) + "}")
}
