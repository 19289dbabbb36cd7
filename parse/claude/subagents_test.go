package claude

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func sidechain(record obj, parent any) obj {
	return record.with("isSidechain", true, "parentUuid", parent)
}

func TestInlineSubagents(t *testing.T) {
	s := readRecords(t,
		user("go"),
		respond("m", useBlock("a", "Task", obj{"prompt": "first"}), useBlock("b", "Task", obj{"prompt": "second"})),
		sidechain(user("second"), nil),
		sidechain(user("first"), nil),
		sidechain(bash("c", "ls"), "u3"),
		sidechain(reply("one"), "u4"),
		sidechain(result("c", "x"), "u5"),
		nil,
		sidechain(reply("two"), "u8"),
		result("a", "one").with("parentUuid", "u2"),
	)
	parsetest.Equal(t, "story", story(s), []string{
		"user: go", "tool_call: Task", "tool_call: Task", "b/agent: second", "a/agent: first",
		"b/tool_call: Bash", "a/assistant: one", "b/tool_output: x", "b/assistant: two", "tool_output: one",
	})
	parsetest.Equal(t, "turns and parent", []any{len(s.Turns), s.Parent}, []any{1, ""})
}

func TestInlineWarmUpStartsNoTurn(t *testing.T) {
	warmUp := []obj{sidechain(user("Warmup"), nil), sidechain(reply("Ready"), "u1")}
	parsetest.Equal(t, "unlisted alone", readRecords(t, warmUp...).Unlisted, true)
	s := readRecords(t, append(warmUp, user("go").with("parentUuid", nil))...)
	parsetest.Equal(t, "with a prompt", []any{s.Unlisted, s.Title, s.Turns[1].ID}, []any{false, "go", 1})
}

func TestSubagentFiles(t *testing.T) {
	folder := otherID + "/subagents/"
	for name, test := range map[string]struct {
		file, task, meta string
		parent, title    string
		unlisted         bool
		errors           int
	}{
		"beside the session": {file: "agent-a1", task: "Look", parent: sessionID, title: "Look"},
		"copied by a fork":   {file: folder + "agent-a1", task: "Look", meta: `{"description":"Survey"}`, parent: otherID, title: "Survey"},
		"in a workflow":      {file: folder + "workflows/run/agent-a1", task: "Look", parent: otherID, title: "Look"},
		"nested":             {file: folder + "agent-a1", task: "Look", meta: `{"parentAgentId":"a0"}`, parent: "agent-a0", title: "Look"},
		"broken meta file":   {file: folder + "agent-a1", task: "Look", meta: `nonsense`, parent: otherID, title: "Look", errors: 1},
		"renamed":            {file: "saved", task: "Look", parent: sessionID, title: "Look"},
		"warm-up":            {file: "agent-a1", task: "Warmup", parent: sessionID, title: "Warmup", unlisted: true},
		"compaction":         {file: folder + "agent-acompact-1", task: "Sum up", parent: otherID, title: "Sum up", unlisted: true},
	} {
		dir := t.TempDir()
		if test.meta != "" {
			parsetest.Write(t, dir, test.file+".meta.json", test.meta)
		}
		s := readAt(t, dir, test.file+".jsonl", sidechain(user(test.task), nil).with("agentId", "a1"), sidechain(reply("Done"), "u1"))
		parsetest.Equal(t, name, []any{s.Parent, s.Title, s.Unlisted, len(s.Errors)}, []any{test.parent, test.title, test.unlisted, test.errors})
		parsetest.Equal(t, name+", story", story(s), []string{"agent: " + test.task, "assistant: Done"})
		parsetest.Equal(t, name+", fork and resume", []any{s.ForkedFrom, s.Resume}, []any{"", parse.Resume{}})
	}
}

func TestCallNamesItsSubagent(t *testing.T) {
	notification := "<task-notification>\n<task-id>a1</task-id>\n<tool-use-id>c</tool-use-id>\n<status>failed</status>\n</task-notification>"
	for name, test := range map[string]struct {
		record obj
		output []string
		failed bool
	}{
		"details":      {result("c", "42").with("toolUseResult", obj{"agentId": "a1"}), []string{"42"}, false},
		"trailer":      {result("c", []obj{textBlock("42"), textBlock("agentId: a1 (for resuming)\n<usage>7</usage>")}), []string{"42"}, false},
		"background":   {result("c", "Never quote this").with("toolUseResult", obj{"status": "async_launched", "agentId": "a1"}), []string{"Started in the background."}, false},
		"progress":     {obj{"type": "progress", "parentToolUseID": "c", "data": obj{"type": "agent_progress", "agentId": "a1"}}, nil, false},
		"notification": {user(notification), nil, true},
	} {
		s := readRecords(t, use("c", "Agent", obj{"description": "Count", "prompt": "Count them all"}), test.record)
		call := parsetest.Items(s, parse.ToolCall)[0]
		parsetest.Equal(t, name, []any{call.Child, call.Subject, call.Failed}, []any{"agent-a1", "Count", test.failed})
		parsetest.Equal(t, name+", output", parsetest.Contents(s, parse.ToolOutput), test.output)
	}
}
