package claude

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestEdits(t *testing.T) {
	change := obj{"file_path": "/f", "old_string": "a", "new_string": "b"}
	write := obj{"file_path": "/f", "content": "a\n"}
	done := result("c", "ok")
	patched := done.with("toolUseResult", obj{"structuredPatch": []obj{
		{"oldStart": 3, "oldLines": 2, "newStart": 3, "newLines": 2, "lines": []string{" x", "-a", "+b"}},
		{"oldStart": 9, "oldLines": 1, "newStart": 9, "newLines": 1, "lines": []string{"--- a", "+++ b", `\ No newline at end of file`}},
	}})
	fromPatch := parse.Edit{Diff: "@@ -3,2 +3,2 @@\n x\n-a\n+b\n@@ -9,1 +9,1 @@\n--- a\n+++ b\n", Added: 2, Removed: 2}
	created := parse.Edit{Op: parse.OpCreate, Diff: "@@ -0,0 +1 @@\n+a\n", Added: 1}
	for name, test := range map[string]struct {
		tool          string
		input, result obj
		want          parse.Edit
	}{
		"patch":            {"Edit", change, patched, fromPatch},
		"no patch":         {"Edit", change, done, parse.Edit{Diff: "@@\n-a\n+b\n", Added: 1, Removed: 1}},
		"failed":           {"Edit", change, failure("c", "no"), parse.Edit{Diff: "@@\n-a\n+b\n", Added: 1, Removed: 1, Status: parse.EditFailed}},
		"no result":        {"Edit", change, user("never mind"), parse.Edit{Diff: "@@\n-a\n+b\n", Added: 1, Removed: 1, Status: parse.EditWaiting}},
		"created by Edit":  {"Edit", change.with("old_string", "", "new_string", "a"), done, created},
		"created":          {"Write", write, done.with("toolUseResult", obj{"type": "create", "structuredPatch": []obj{}}), created},
		"said to be new":   {"Write", write, result("c", "File created successfully at: /f"), created},
		"overwritten":      {"Write", write, patched, fromPatch},
		"written the same": {"Write", write, done.with("toolUseResult", obj{"type": "update", "originalFile": "a\n"}), parse.Edit{}},
		"over the unknown": {"Write", write, done, parse.Edit{Diff: "@@\n+a\n", Added: 1}},
		"several": {
			"MultiEdit", obj{"file_path": "/f", "edits": []obj{change, {"old_string": "c", "new_string": "c\nd"}}}, done,
			parse.Edit{Diff: "@@\n-a\n+b\n@@\n c\n+d\n", Added: 2, Removed: 1},
		},
		"notebook cell": {"NotebookEdit", obj{"notebook_path": "/f", "new_source": "a"}, done, parse.Edit{Diff: "@@\n+a\n", Added: 1}},
		"deleted cell":  {"NotebookEdit", obj{"notebook_path": "/f", "new_source": "a", "edit_mode": "delete"}, done, parse.Edit{}},
	} {
		test.want.Path = "/f"
		s := readRecords(t, use("c", test.tool, test.input), test.result)
		parsetest.Equal(t, name, parsetest.Items(s, parse.ToolCall)[0].Edits, []parse.Edit{test.want})
	}
}
