package agentstest

import "testing"

func pi(_ testing.TB, c Conversation) []byte {
	var out lines
	var parent any
	out.add(object{"type": "session", "version": 3, "id": c.ID, "timestamp": Start, "cwd": cwd})
	for _, t := range c.Turns {
		add := func(name string, message object) {
			out.add(object{"type": "message", "id": t.name(name), "parentId": parent, "timestamp": t.At, "message": message})
			parent = t.name(name)
		}
		text := func(text string) []object { return []object{{"type": "text", "text": text}} }
		add("prompt", object{"role": "user", "content": text(t.Prompt)})
		if t.calls() {
			add("use", object{"role": "assistant", "stopReason": "toolUse", "content": []object{
				{"type": "toolCall", "id": t.name("call"), "name": "bash", "arguments": object{"command": t.command()}},
			}})
		}
		if t.Output != "" {
			add("result", object{"role": "toolResult", "toolCallId": t.name("call"), "toolName": "bash", "content": text(t.Output)})
		}
		if t.replies() {
			add("reply", object{"role": "assistant", "stopReason": "stop", "content": text(t.Reply)})
		}
	}
	return out
}
