package agentstest

import "testing"

func kimi(_ testing.TB, c Conversation) []byte {
	var out lines
	out.add(object{"type": "metadata", "protocol_version": "1.5", "created_at": Start.UnixMilli()})
	out.add(object{"type": "profile.bind", "environmentDisclosure": object{"cwd": cwd}, "time": Start.UnixMilli()})
	for _, t := range c.Turns {
		add := func(event object) {
			out.add(object{"type": "context.append_loop_event", "event": event, "time": t.At.UnixMilli()})
		}
		input, origin := []object{{"type": "text", "text": t.Prompt}}, object{"kind": "user"}
		out.add(object{"type": "turn.prompt", "input": input, "origin": origin, "time": t.At.UnixMilli()})
		out.add(object{"type": "context.append_message", "message": object{"role": "user", "content": input, "origin": origin}, "time": t.At.UnixMilli()})
		if t.calls() {
			add(object{"type": "tool.call", "toolCallId": t.name("call"), "name": "Bash", "args": object{"command": t.command()}})
		}
		if t.Unanswered {
			out.add(object{"type": "interaction.request", "kind": "approval", "id": t.name("ask"), "toolCallId": t.name("call"), "time": t.At.UnixMilli()})
		}
		if t.Output != "" {
			add(object{"type": "tool.result", "toolCallId": t.name("call"), "result": object{"output": t.Output}})
		}
		if t.replies() {
			add(object{"type": "content.part", "part": object{"type": "text", "text": t.Reply}})
			out.add(object{"type": "turn.ended", "reason": "completed", "time": t.At.UnixMilli()})
		}
	}
	return out
}
