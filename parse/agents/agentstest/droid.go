package agentstest

import "testing"

func droid(_ testing.TB, c Conversation) []byte {
	var out lines
	out.add(object{"type": "session_start", "id": c.ID, "title": "New Session", "owner": "dev", "version": 2, "cwd": cwd})
	for _, t := range c.Turns {
		add := func(role, name string, block object) {
			out.add(object{"type": "message", "id": t.name(name), "timestamp": t.At, "message": object{"role": role, "content": []object{block}}})
		}
		add("user", "prompt", object{"type": "text", "text": t.Prompt})
		if t.calls() {
			add("assistant", "use", object{"type": "tool_use", "id": t.name("call"), "name": "Execute", "input": object{"command": t.command()}})
		}
		if t.Output != "" {
			add("user", "result", object{"type": "tool_result", "tool_use_id": t.name("call"), "is_error": false, "content": t.Output + "\n\n[Process exited with code 0]"})
		}
		if t.replies() {
			add("assistant", "reply", object{"type": "text", "text": t.Reply})
		}
	}
	return out
}
