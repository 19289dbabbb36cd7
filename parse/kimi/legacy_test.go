package kimi

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

const legacyFolder = "sessions/7ead144c04361150207a2f3b5e04c942/old/" // by the MD5 of the project

func legacy(kind string, pairs ...any) obj { return obj{"type": kind, "payload": obj{}.with(pairs...)} }

func begin(words string) obj { return legacy("TurnBegin", "user_input", words) }

func legacyCall(id, tool, arguments string) obj {
	return legacy("ToolCall", "id", id, "function", obj{"name": tool, "arguments": arguments})
}

// readLegacy reads a file below the session's folder that has these messages, and no first line, as early releases wrote it.
func readLegacy(t *testing.T, home, below string, messages ...obj) *parse.Session {
	t.Helper()
	var out strings.Builder
	for _, message := range messages {
		fmt.Fprintln(&out, parsetest.JSON(obj{"timestamp": created/1000 + 0.25, "message": message}))
	}
	parsetest.Write(t, home, projectsName, parsetest.JSON(obj{"work_dirs": []obj{{"path": "/other"}, {"path": project}}}))
	parsetest.Equal(t, "match", recognises(out.String()), parse.Certain)
	return parsetest.Read(t, Format, parsetest.Write(t, home, legacyFolder+below+wireName, out.String()))
}

func TestLegacySession(t *testing.T) {
	home := t.TempDir()
	parsetest.Write(t, home, legacyFolder+stateName, parsetest.JSON(obj{"custom_title": "Named", "title_generated": true, "approval": obj{"yolo": true}}))
	s := readLegacy(t, home, "", begin("/compact"), begin("/etc/hosts is wrong"), legacy("ContentPart", "think", "Hm"),
		legacyCall("0", "Shell", `{"comm`), legacy("ToolCallPart", "arguments_part", `and": "make"}`),
		legacy("StatusUpdate", "token_usage", obj{"input_other": 3, "output": 4}), legacy("StatusUpdate", "token_usage", nil),
		legacy("ToolResult", "tool_call_id", "0", "return_value", obj{"is_error": true, "output": "no\n", "message": "Command failed with exit code: 2."}),
		legacyCall("1", "WriteFile", `{"path": "a.go", "content": "y\n"}`),
		legacy("ToolResult", "tool_call_id", "1", "return_value", obj{"output": "", "message": "Written", "display": []obj{{"type": "diff", "old_text": "x", "new_text": "y"}}}),
		legacyCall("2", "StrReplaceFile", `{"path": "b.go", "edit": [{"old": "p", "new": "q"}]}`),
		legacy("ApprovalRequest", "id", "q", "tool_call_id", "2", "description", "Edit b.go"))
	parsetest.Equal(t, "session", []any{s.ID, s.Title, s.Cwd, s.AutoApproves, s.StartedAt, *s.Usage.Output},
		[]any{"old", "Named", project, true, time.UnixMilli(created + 250).UTC(), int64(4)})
	parsetest.Equal(t, "story", story(s), []string{
		"command: /compact", "user: /etc/hosts is wrong", "thought: Hm", "tool_call: Shell", "tool_output: no", "tool_call: WriteFile", "tool_output: Written", "tool_call: StrReplaceFile",
	})
	all := calls(s)
	parsetest.Equal(t, "calls", []any{all[0].Command, all[0].ExitCode, all[1].Edits[0].Diff, all[2].Edits},
		[]any{"make", new(2), "@@\n-x\n+y\n", []parse.Edit{{Path: project + "/b.go", Diff: "@@\n-p\n+q\n", Added: 1, Removed: 1, Status: parse.EditWaiting}}})
	parsetest.Equal(t, "wait", []any{s.Pending[0].Certain, s.Pending[0].CallID, s.Pending[0].Reason}, []any{true, "2", "Edit b.go"})
}

func TestLegacySubAgentsShowOnce(t *testing.T) {
	home, said := t.TempDir(), legacy("ContentPart", "text", "Found")
	s := readLegacy(t, home, "", begin("Go"),
		legacyCall("0", "Task", `{}`), legacy("SubagentEvent", "task_tool_call_id", "0", "event", said),
		legacyCall("1", "Agent", `{}`), legacy("SubagentEvent", "parent_tool_call_id", "1", "agent_id", "a1", "event", said))
	parsetest.Equal(t, "parent", []any{story(s), calls(s)[1].Child}, []any{[]string{"user: Go", "tool_call: Task", "0/assistant: Found", "tool_call: Agent"}, "old.a1"})
	s = readLegacy(t, home, "subagents/a1/", begin("Look"), said)
	parsetest.Equal(t, "child", []any{s.ID, s.Parent, s.Cwd, story(s)}, []any{"old.a1", "old", project, []string{"agent: Look", "assistant: Found"}})
}
