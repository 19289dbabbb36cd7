package agentstest

import (
	"cmp"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

var writers = map[string]Agent{
	"turnlog":  {below: "ID.turnlog.json", render: portable},
	"codex":    {below: "2026/03/01/rollout-2026-03-01T12-00-00-ID.jsonl", render: codex},
	"claude":   {below: "-home-dev-shop/ID.jsonl", render: claude},
	"vscode":   {below: "workspaceStorage/0123456789abcdef0123456789abcdef/chatSessions/ID.jsonl", render: vscode},
	"zed":      {below: "ID/threads.db", render: zed, Untimed: true},
	"gemini":   {below: "shop/chats/session-2026-03-01T12-00-ID.jsonl", render: gemini},
	"copilot":  {below: "ID/events.jsonl", render: copilot},
	"cline":    {below: "ID/ID.messages.json", render: cline},
	"droid":    {below: "-home-dev-shop/ID.jsonl", render: droid},
	"goose":    {below: "ID/sessions.db", render: goose},
	"qwen":     {below: "-home-dev-shop/chats/ID.jsonl", render: qwen},
	"opencode": {below: "opencode-ID.db", render: opencode},
	"pi":       {below: "--home-dev-shop--/2026-03-01T12-00-00-000Z_ID.jsonl", render: pi},
	"kimi":     {below: "wd_shop_0123456789ab/ID/agents/main/wire.jsonl", render: kimi},
	"cursor":   {below: "workspaceStorage/ID/state.vscdb", render: cursor}, // so that each conversation has a file of its own
	"aider":    {below: ImportedRoot + "/ID/.aider.chat.history.md", render: aider, inHome: true, id: aiderID, Untimed: true, OnlyFailures: true},
	"crush":    {below: "code/ID/.crush/crush.db", render: crush, inHome: true, written: listCrushProjects},
}

func (t Turn) command() string { return cmp.Or(t.Command, "make check") }

// name makes an id that stays the same when other turns come and go.
func (t Turn) name(kind string) string { return fmt.Sprint(kind, "_", t.At.Unix()) }

func (t Turn) calls() bool { return t.Output != "" || t.Unanswered }

func (t Turn) replies() bool { return t.Output != "" && t.Reply != "" }

func portable(_ testing.TB, c Conversation) []byte {
	turns, pending := []object{}, []object{}
	for _, t := range c.Turns {
		items := []object{{"type": "user", "content": t.Prompt, "timestamp": t.At}}
		if t.Output != "" {
			items = append(items,
				object{"type": "tool_call", "name": "shell", "callId": t.name("call"), "content": t.command(), "command": t.command()},
				object{"type": "tool_output", "callId": t.name("call"), "content": t.Output})
		}
		if t.Unanswered {
			items = append(items, object{"type": "tool_call", "name": "shell", "callId": t.name("call"), "command": t.command(), "timestamp": t.At})
			pending = append(pending, object{"callId": t.name("call"), "turn": len(turns) + 1, "seq": 2})
		}
		if t.replies() {
			items = append(items, object{"type": "assistant", "content": t.Reply})
		}
		turns = append(turns, object{"items": items})
	}
	return []byte(toJSON(object{"id": c.ID, "agent": "portable", "cwd": cwd, "startedAt": Start, "turns": turns, "pending": pending}))
}

func codex(_ testing.TB, c Conversation) []byte {
	var out lines
	out.add(object{"timestamp": Start, "type": "session_meta", "payload": object{"id": c.ID, "timestamp": Start, "cwd": cwd, "cli_version": "0.60.0"}})
	for _, t := range c.Turns {
		add := func(kind string, payload object) {
			out.add(object{"timestamp": t.At, "type": kind, "payload": payload})
		}
		add("response_item", object{"type": "message", "role": "user", "content": []object{{"type": "input_text", "text": t.Prompt}}})
		add("event_msg", object{"type": "user_message", "message": t.Prompt})
		if t.calls() {
			add("response_item", object{"type": "function_call", "name": "shell_command", "call_id": t.name("call"), "arguments": toJSON(object{"command": t.command()})})
		}
		if t.Output != "" {
			add("response_item", object{"type": "function_call_output", "call_id": t.name("call"), "output": t.Output})
		}
		if t.replies() {
			add("event_msg", object{"type": "agent_message", "message": t.Reply})
			add("response_item", object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": t.Reply}}})
		}
	}
	return out
}

func claude(_ testing.TB, c Conversation) []byte {
	var out lines
	var parent any
	for _, t := range c.Turns {
		add := func(role, name string, content any) {
			out.add(object{
				"type": role, "uuid": t.name(name), "parentUuid": parent, "isSidechain": false, "sessionId": c.ID, "cwd": cwd, "timestamp": t.At,
				"message": object{"role": role, "content": content},
			})
			parent = t.name(name)
		}
		add("user", "prompt", t.Prompt)
		if t.calls() {
			add("assistant", "use", []object{{"type": "tool_use", "id": t.name("call"), "name": "Bash", "input": object{"command": t.command()}}})
		}
		if t.Output != "" {
			add("user", "result", []object{{"type": "tool_result", "tool_use_id": t.name("call"), "content": t.Output}})
		}
		if t.replies() {
			add("assistant", "reply", []object{{"type": "text", "text": t.Reply}})
		}
	}
	return out
}

func vscode(_ testing.TB, c Conversation) []byte {
	var out lines
	out.add(object{"kind": 0, "v": object{"version": 3, "creationDate": Start.UnixMilli(), "responderUsername": "GitHub Copilot", "sessionId": c.ID, "requests": []object{}}})
	for i, t := range c.Turns {
		out.add(object{"kind": 2, "k": []any{"requests"}, "v": []object{{
			"requestId": t.name("request"), "timestamp": t.At.UnixMilli(), "modelState": object{"value": 1}, "response": []object{}, "message": object{"text": t.Prompt},
		}}})
		respond := func(part object) {
			out.add(object{"kind": 2, "k": []any{"requests", i, "response"}, "v": []object{part}})
		}
		if t.Output != "" {
			respond(object{
				"kind": "toolInvocationSerialized", "toolCallId": t.name("call"), "toolId": "run_in_terminal", "isComplete": true, "isConfirmed": object{"type": 1},
				"toolSpecificData": object{"kind": "terminal", "commandLine": object{"original": t.command()}, "terminalCommandOutput": object{"text": t.Output}},
			})
		}
		if t.Unanswered {
			out.add(object{"kind": 1, "k": []any{"requests", i, "modelState"}, "v": object{"value": 4}})
			respond(object{
				"kind": "toolInvocationSerialized", "toolCallId": t.name("call"), "toolId": "run_in_terminal", "isComplete": true,
				"toolSpecificData": object{"kind": "terminal", "commandLine": object{"original": t.command()}},
			})
		}
		if t.replies() {
			respond(object{"value": t.Reply})
		}
	}
	return out
}

func gemini(_ testing.TB, c Conversation) []byte {
	var out lines
	out.add(object{"sessionId": c.ID, "projectHash": "5e", "startTime": Start, "lastUpdated": Start, "kind": "main"})
	for _, t := range c.Turns {
		out.add(object{"id": t.name("prompt"), "timestamp": t.At, "type": "user", "content": []object{{"text": t.Prompt}}})
		if t.Output != "" {
			out.add(object{"id": t.name("use"), "timestamp": t.At, "type": "gemini", "content": "", "toolCalls": []object{{
				"id": t.name("call"), "name": "run_shell_command", "args": object{"command": t.command()}, "status": "success",
				"result": []object{{"functionResponse": object{"id": t.name("call"), "name": "run_shell_command", "response": object{"output": t.Output}}}},
			}}})
		}
		if t.Unanswered {
			out.add(object{"id": t.name("use"), "timestamp": t.At, "type": "gemini", "content": "", "toolCalls": []object{{
				"id": t.name("call"), "name": "run_shell_command", "args": object{"command": t.command()}, "status": "scheduled",
			}}})
		}
		if t.replies() {
			out.add(object{"id": t.name("reply"), "timestamp": t.At, "type": "gemini", "content": t.Reply})
		}
	}
	return out
}

func copilot(_ testing.TB, c Conversation) []byte {
	var out lines
	out.add(object{"type": "session.start", "id": "start", "timestamp": Start, "data": object{
		"sessionId": c.ID, "producer": "copilot-agent", "startTime": Start, "context": object{"cwd": cwd},
	}})
	for _, t := range c.Turns {
		add := func(kind, name string, data object) {
			out.add(object{"type": kind, "id": t.name(name), "timestamp": t.At, "data": data})
		}
		add("user.message", "prompt", object{"content": t.Prompt})
		if t.calls() {
			add("assistant.message", "use", object{"content": "", "toolRequests": []object{{"toolCallId": t.name("call"), "name": "bash", "arguments": object{"command": t.command()}}}})
		}
		if t.Unanswered {
			add("permission.requested", "ask", object{"requestId": t.name("ask"), "permissionRequest": object{"toolCallId": t.name("call"), "fullCommandText": t.command()}})
		}
		if t.Output != "" {
			add("tool.execution_complete", "result", object{"toolCallId": t.name("call"), "success": true, "result": object{"content": t.Output}})
		}
		if t.replies() {
			add("assistant.message", "reply", object{"content": t.Reply})
		}
	}
	return out
}

func opencode(t testing.TB, c Conversation) []byte {
	path := filepath.Join(t.TempDir(), "new.db")
	db, err := sql.Open("sqlite", path+"?_pragma=synchronous(off)")
	must(t, err)
	run := func(statement string, values ...any) {
		_, err := db.Exec(statement, values...)
		must(t, err)
	}
	run(`CREATE TABLE session (id text PRIMARY KEY, parent_id text, directory text, title text, version text, revert text, time_created integer, time_updated integer);
		CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text);
		CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, time_created integer, time_updated integer, data text)`)
	run(`INSERT INTO session (id, directory, title, version, time_created, time_updated) VALUES (?, ?, '', '1.19.5', ?3, ?3)`, c.ID, cwd, Start.UnixMilli())
	for _, turn := range c.Turns {
		add := func(role string, at int64, parts ...object) {
			id, times := fmt.Sprint("msg_", at), object{"created": at}
			if !turn.Unanswered {
				times["completed"] = at
			}
			run(`INSERT INTO message VALUES (?, ?, ?3, ?3, ?)`, id, c.ID, at, toJSON(object{"role": role, "time": times}))
			for i, part := range parts {
				run(`INSERT INTO part VALUES (?, ?, ?, ?4, ?4, ?)`, fmt.Sprint("prt_", at, i), id, c.ID, at, toJSON(part))
			}
		}
		add("user", turn.At.UnixMilli(), object{"type": "text", "text": turn.Prompt})
		if turn.Output != "" {
			add("assistant", turn.At.UnixMilli()+1, object{"type": "tool", "callID": turn.name("call"), "tool": "bash", "state": object{
				"status": "completed", "input": object{"command": turn.command()}, "output": turn.Output,
			}})
		}
		if turn.Unanswered {
			add("assistant", turn.At.UnixMilli()+1, object{"type": "tool", "callID": turn.name("call"), "tool": "bash", "state": object{
				"status": "running", "input": object{"command": turn.command()},
			}})
		}
		if turn.replies() {
			add("assistant", turn.At.UnixMilli()+2, object{"type": "text", "text": turn.Reply})
		}
	}
	must(t, db.Close())
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}
