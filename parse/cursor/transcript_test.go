package cursor_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/cursor"
	"turnlog/parse/parsetest"
)

func line(role string, parts ...object) string {
	return parsetest.JSON(object{"role": role, "message": object{"content": parts}}) + "\n"
}

func said(role, text string) string { return line(role, object{"type": "text", "text": text}) }

func used(name string, input any) string {
	return line("assistant", object{"type": "tool_use", "name": name, "input": input})
}

func readTranscript(t *testing.T, name string, lines ...string) *parse.Session {
	t.Helper()
	return parsetest.Read(t, cursor.Format, parsetest.Write(t, t.TempDir(), "projects/c-Users-dev-web-shop/agent-transcripts/"+name, strings.Join(lines, "")))
}

func TestWhoSpokeInATranscript(t *testing.T) {
	s := readTranscript(t, "a/a.jsonl",
		said("user", "<rules>\nObey the <user_query> tag.\n</rules>"),
		said("user", "<attached_files>\n<user_query>\nquoted\n</user_query>\n</attached_files>\n<timestamp>Monday, Aug 24, 2026, 3:01 PM (UTC+5:30)</timestamp>\n<user_query>\n\n  what is </user_query>?\n\n</user_query>"),
		said("assistant", "It is a tag.\n\n[REDACTED]\n\n[REDACTED]"),
		said("assistant", "The key is [REDACTED]"),
		said("user", "<system_notification>\nbuild done\n</system_notification>\n<user_query>Briefly inform the user about the task result.</user_query>"),
		`{"type":"turn_ended","status":"error","error":"User aborted request"}`+"\n",
		said("user", "plain"),
		used("CreatePlan", object{"plan": "Do it"}),
		said("user", "<user_query>\nImplement the plan as specified, it is attached for your reference.\n</user_query>"),
		`{"type":"turn_ended","status":"error","error":"Out of credit"}`+"\n",
	)
	parsetest.Equal(t, "story", parsetest.Story(s), []string{
		"user: \n  what is </user_query>?\n", "assistant: It is a tag.", "assistant: The key is [REDACTED]", "[from Cursor]: build done",
		"[interrupted]: User aborted request", "user: plain", "tool_call: CreatePlan",
		"client: Implement the plan as specified, it is attached for your reference.", "[error]: Out of credit",
	})
	parsetest.Equal(t, "the start", s.StartedAt, time.Date(2026, 8, 24, 9, 31, 0, 0, time.UTC))
	parsetest.Equal(t, "the plan", parsetest.Items(s, parse.ToolCall)[0].Proposal, &parse.Proposal{Text: "Do it", Verdict: parse.Approved})
}

func TestCallsInATranscriptHaveNoResultsAndWaitForNothing(t *testing.T) {
	s := readTranscript(t, "boss/subagents/a.jsonl", said("user", "<user_query>go</user_query>"),
		used("Read", object{"path": `C:\Users\dev\.cursor\notes.md`}),
		used("ApplyPatch", "*** Begin Patch\n*** Update File: C:\\Users\\dev\\web shop\\src\\a.js\n@@\n-a\n+b\n*** End Patch"),
		used("CallDynamicTool", object{"toolName": "TodoWrite", "arguments": object{"todos": []object{{"id": "1", "content": "Test"}, {"id": "2", "content": "Ship"}}}}),
		used("TodoWrite", object{"merge": true, "todos": []object{{"id": "1", "status": "completed"}, {"id": "2", "status": "cancelled"}}}))
	calls := parsetest.Items(s, parse.ToolCall)
	parsetest.Equal(t, "the session", []any{s.ID, s.Parent, s.Cwd, len(s.Pending)}, []any{"a", "boss", `C:\Users\dev\web shop`, 0})
	parsetest.Equal(t, "the edit", calls[1].Edits, []parse.Edit{{Path: `C:\Users\dev\web shop\src\a.js`, Diff: "@@\n-a\n+b\n", Added: 1, Removed: 1}})
	parsetest.Equal(t, "the list", calls[3].Plan, []parse.Step{{Text: "Test", Status: parse.StepCompleted}})
}

func TestATextTranscript(t *testing.T) {
	s := readTranscript(t, "a.txt", "user:\n<user_query>\nAdd:\n\nassistant:\n[Thinking] no\n</user_query>\n\n",
		"A:\n[Thinking] Easy.\n[Tool call] Write\n  path: /a.yml\n  contents: top:\n  name: x\n\n[Tool result] Write\n\nassistant:\nDone.\nuser:\nstill the reply")
	parsetest.Equal(t, "story", parsetest.Story(s), []string{
		"user: Add:\n\nassistant:\n[Thinking] no", "thought: Easy.", "tool_call: Write", "assistant: Done.\nuser:\nstill the reply",
	})
	parsetest.Equal(t, "the edit", parsetest.Items(s, parse.ToolCall)[0].Edits, []parse.Edit{parse.NewFile("/a.yml", "top:\n  name: x")})
}

func TestTheFullestStoreOfAChatRanksHighest(t *testing.T) {
	hello := said("user", "<user_query>hello</user_query>")
	e := newEditor(t)
	e.save("a", object{}, prompt("hello"))
	rising := []*parse.Session{
		readTranscript(t, "a/a.jsonl", `{"type":"turn_ended","status":"error"}`+"\n"),
		readTranscript(t, "a.txt", "user:\nhello\n\nassistant:\nhi\n"),
		readTranscript(t, "a.jsonl", hello),
		readTranscript(t, "a/a.jsonl", hello, said("assistant", "hi")),
		readRows(t, e.Path, "a"),
	}
	for i, s := range rising {
		if s.Copy.Of != "cursor:a" || s.Unlisted != (i == 0) || i > 0 && s.Copy.Rank <= rising[i-1].Copy.Rank {
			t.Errorf("number %d is %v, unlisted %v", i, s.Copy, s.Unlisted)
		}
	}
}

func TestRoots(t *testing.T) {
	for _, c := range []struct {
		os        string
		variables map[string]string
		want      string
	}{
		{"darwin", nil, "/h/Library/Application Support/Cursor/User /h/.cursor/projects /h/.cursor/chats /h/.cursor/acp-sessions"},
		{"windows", map[string]string{"APPDATA": "/r", "CURSOR_DATA_DIR": "/d"}, "/r/Cursor/User /d/projects /h/.cursor/chats /h/.cursor/acp-sessions"},
		{"linux", map[string]string{"XDG_CONFIG_HOME": "/x"}, "/x/Cursor/User /h/.cursor/projects /h/.cursor/chats /h/.cursor/acp-sessions /x/cursor/chats /x/cursor/acp-sessions"},
		{"linux", map[string]string{"CURSOR_CONFIG_DIR": "/c"}, "/h/.config/Cursor/User /h/.cursor/projects /h/.cursor/chats /h/.cursor/acp-sessions /c/chats /c/acp-sessions"},
	} {
		var dirs []string
		for _, root := range cursor.Format.Roots(parse.Env{OS: c.os, Home: "/h", Getenv: func(name string) string { return c.variables[name] }}) {
			dirs = append(dirs, filepath.ToSlash(root.Dir))
		}
		parsetest.Equal(t, c.os, strings.Join(dirs, " "), c.want)
	}
}

func FuzzRead(f *testing.F) {
	var all []string
	for _, pattern := range []string{"User/*/*.jsonl", "chats/*/*/*.jsonl", "projects/*/*/*.txt", "projects/*/*/*/*.jsonl"} {
		paths, _ := fixtures(f, pattern)
		all = append(all, paths...)
	}
	parsetest.Fuzz(f, cursor.Format, all...)
}
