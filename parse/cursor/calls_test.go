package cursor_test

import (
	"encoding/base64"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

// binary returns a toolCallBinary with one tool's result.
func binary(tool string) string { return base64.StdEncoding.EncodeToString([]byte(tool)) }

func TestResultsOfTheEditor(t *testing.T) {
	shell := func(result object, more ...any) object {
		return call("run_terminal_cmd", object{"command": "make"}, result, more...)
	}
	matches := object{"content": object{"matches": []object{{"file": "a.go", "matches": []object{{"lineNumber": 1, "isContextLine": true}, {"lineNumber": 2, "content": "hit"}}}}}}
	for _, c := range []struct {
		want   string
		bubble object
	}{
		{"ok 0: done", shell(object{"output": "done"})},
		{"failed 2: no", shell(object{"output": "no", "exitCodeV2": 2})},
		{"failed 1: no", shell(object{"output": "no", "exitCode": 1})},
		{"ok: serving", shell(object{"output": "serving", "isRunningInBackground": true})},
		{"failed: Rejected.", shell(object{"rejected": true})},
		{"failed: Cancelled.", shell(nil, "status", "cancelled")},
		{"ok 0: out", shell(nil, "status", "loading", "toolCallBinary", binary(proto(1, proto(2, proto(1, proto(1, "make"), proto(5, "out"))))))},
		{"failed -1: both", shell(nil, "toolCallBinary", binary(proto(1, proto(2, proto(2, proto(3, -1), proto(5, "out"), proto(9, "both"))))))},
		{"failed: timeout", shell(nil, "toolCallBinary", binary(proto(1, proto(2, proto(3, proto(1, "make"))))))},
		{"ok 0: json", shell(object{"output": "json"}, "toolCallBinary", "not base64")},
		{"failed: File not found", call("read_file_v2", object{}, nil, "status", "error", "error", `{"clientVisibleErrorMessage":"File not found"}`)},
		{"ok: text", call("read_file_v2", object{}, object{"totalLinesInFile": 1}, "toolCallBinary", binary(proto(8, proto(2, proto(1, proto(1, "text"))))))},
		{"ok: a.go\n1-\n2:hit", call("grep", object{}, object{"success": object{"workspaceResults": object{"/work": matches}}})},
		{"failed: fileBusy", call("delete_file", object{}, nil, "toolCallBinary", binary(proto(3, proto(2, proto(5, proto(1, "a.go"))))))},
		{"ok: found", call("semantic_search_full", object{}, nil, "toolCallBinary", binary(proto(16, proto(2, proto(1, proto(1, "found"))))))},
		{"ok: Kilns\nhot", call("web_search", object{}, nil, "toolCallBinary", binary(proto(18, proto(2, proto(1, proto(1, proto(1, "Kilns"), proto(3, "hot")))))))},
		{"ok: No matches.", call("grep", object{}, object{"success": object{"workspaceResults": object{"/work": object{"content": object{}}}}})},
		{"ok: a.go\n[Cursor did not keep the full result.]", call("ripgrep_raw_search", object{}, nil, "additionalData", object{"isPruned": true, "topFiles": []object{{"uri": "a.go"}}})},
		{"ok: a.go", call("glob_file_search", object{}, object{"directories": []object{{"files": []object{{"relPath": "a.go"}}}}})},
		{"failed: no such issue", call("mcp-tracker-get", object{}, object{"result": `{"content":[{"type":"text","text":"no such issue"}]}`}, "status", "error")},
		{`ok: {"novel":1}`, call("future_tool", object{}, object{"novel": 1})},
	} {
		parsetest.Equal(t, parsetest.JSON(c.bubble), outcomeOf(readBubbles(t, c.bubble)), c.want)
	}
}

func TestEditsOfTheEditor(t *testing.T) {
	file := object{"relativeWorkspacePath": "a.txt"}
	chunks := object{"diff": object{"chunks": []object{{"diffString": "  keep\n-   old\n+   new\n+ ", "oldStart": 3, "oldLines": 2, "newStart": 3, "newLines": 3}}}}
	for name, c := range map[string]struct {
		bubble object
		want   parse.Edit
	}{
		"chunks": {call("edit_file", file, chunks), parse.Edit{Diff: "@@ -3,2 +3,3 @@\n keep\n-  old\n+  new\n+\n", Added: 2, Removed: 1}},
		"binary": {
			call("edit_file_v2", file, nil, "toolCallBinary", binary(proto(12, proto(2, proto(1, proto(5, "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-a\n+b")))))),
			parse.Edit{Diff: "@@ -1 +1 @@\n-a\n+b\n", Added: 1, Removed: 1},
		},
		"refused": {
			call("search_replace", file, nil, "rawArgs", `{"old_string":"a","new_string":"b"}`, "userDecision", "rejected"),
			parse.Edit{Diff: "@@\n-a\n+b\n", Added: 1, Removed: 1, Status: parse.EditFailed},
		},
		"written":       {call("write", parsetest.With(file, "code", object{"code": "a\n"}), object{}), parse.NewFile("", "a\n")},
		"deleted":       {call("delete_file", file, object{}), parse.Edit{Op: parse.OpDelete}},
		"contents gone": {call("edit_file_v2", file, object{"beforeContentId": "composer.content.1", "afterContentId": "composer.content.2"}), parse.Edit{}},
		"patch": {
			call("apply_patch", file, nil, "rawArgs", "*** Begin Patch\n*** Update File: a.txt\n@@\n-a\n+b\n*** End Patch", "status", "loading"),
			parse.Edit{Diff: "@@\n-a\n+b\n", Added: 1, Removed: 1, Status: parse.EditWaiting},
		},
	} {
		c.want.Path = "/work/a.txt"
		parsetest.Equal(t, name, parsetest.Items(readBubbles(t, c.bubble), parse.ToolCall)[0].Edits, []parse.Edit{c.want})
	}

	e := newEditor(t)
	e.Exec(`INSERT INTO cursorDiskKV VALUES ('composer.content.2', '{"a": 1}')`)
	e.save("chat", object{"codeBlockData": object{"file:///a.txt": object{"x": object{"bubbleId": "b1", "status": "rejected"}}}},
		prompt("go"), call("edit_file_v2", file, object{"afterContentId": "composer.content.2"}))
	want := parse.NewFile("a.txt", `{"a": 1}`)
	want.Status = parse.EditUndone
	parsetest.Equal(t, "a new file that was taken back", parsetest.Items(readRows(t, e.Path, "chat"), parse.ToolCall)[0].Edits, []parse.Edit{want})
}

func TestAFenceThatNamesAFileBecomesPlainMarkdown(t *testing.T) {
	const quoted = "````md\n```1:2:quoted.go\n```\n````\n"
	s := readBubbles(t, reply("```3:9:src/a.go\nx\n```\n  ```ts:b.ts\n  y\n  ```\n"+quoted))
	parsetest.Equal(t, "the reply", parsetest.Contents(s, parse.Assistant), []string{"`src/a.go:3-9`\n```go\nx\n```\n  `b.ts`\n  ```ts\n  y\n  ```\n" + quoted})
}
