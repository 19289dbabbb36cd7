package agentstest

import "testing"

func qwen(_ testing.TB, c Conversation) []byte {
	var out lines
	var parent any
	for _, t := range c.Turns {
		add := func(kind, name string, part object) {
			out.add(object{
				"uuid": t.name(name), "parentUuid": parent, "sessionId": c.ID, "timestamp": t.At, "type": kind, "cwd": cwd, "message": object{"parts": []object{part}},
			})
			parent = t.name(name)
		}
		add("user", "prompt", object{"text": t.Prompt})
		if t.calls() {
			add("assistant", "use", object{"functionCall": object{"id": t.name("call"), "name": "run_shell_command", "args": object{"command": t.command()}}})
		}
		if t.Output != "" {
			add("tool_result", "result", object{"functionResponse": object{"id": t.name("call"), "name": "run_shell_command", "response": object{"output": t.Output}}})
		}
		if t.replies() {
			add("assistant", "reply", object{"text": t.Reply})
		}
	}
	return out
}
