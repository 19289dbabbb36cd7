package codex

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

const (
	smallPatch = "*** Begin Patch\n*** Update File: a.go\n@@\n-old\n+new\n*** End Patch"
	heredoc    = "apply_patch <<'EOF'\n" + smallPatch + "\nEOF\n"
	applied    = patchSucceeded + "\nM a.go\n"
)

func smallEdit(path string, status parse.EditStatus) []parse.Edit {
	return []parse.Edit{{Path: path, Diff: "@@\n-old\n+new\n", Added: 1, Removed: 1, Status: status}}
}

func TestEveryWayToPatch(t *testing.T) {
	shell := func(script string) string {
		return calls("c", "shell", fields{"command": []string{"bash", "-lc", script}})
	}
	for name, test := range map[string]struct {
		call, path string
		isCommand  bool
	}{
		"custom tool":   {custom("c", "apply_patch", smallPatch), "/work/a.go", false},
		"function":      {calls("c", "apply_patch", fields{"input": smallPatch}), "/work/a.go", false},
		"words":         {calls("c", "shell", fields{"command": []string{"apply_patch", smallPatch}, "workdir": "/else"}), "/else/a.go", false},
		"here-document": {shell(heredoc), "/work/a.go", false},
		"after cd":      {shell("cd 'sub dir' && " + heredoc), "/work/sub dir/a.go", false},
		"argument":      {shell("apply_patch '" + smallPatch + "'"), "/work/a.go", false},
		"piped":         {shell("cat <<EOF | apply_patch\n" + smallPatch + "\nEOF"), "/work/a.go", true},
		"among others":  {shell("set -e\n" + heredoc + "make"), "/work/a.go", true},
	} {
		session := readBody(t, test.call, returns("c", exits(0, applied)))
		parsetest.Equal(t, name, allEdits(session), smallEdit(test.path, ""))
		parsetest.Equal(t, name+" is a command", parsetest.Items(session, parse.ToolCall)[0].Command != "", test.isCommand)
		parsetest.Equal(t, name+" without a result", allEdits(readBody(t, test.call)), smallEdit(test.path, parse.EditWaiting))
		parsetest.Equal(t, name+" rejected", allEdits(readBody(t, test.call, returns("c", "apply_patch verification failed: no"))), smallEdit(test.path, parse.EditFailed))
	}
	parsetest.Equal(t, "a patch that is only text", allEdits(readBody(t, shell("cat > notes <<EOF\n"+smallPatch+"\nEOF"))), nil)

	script := shell(heredoc + "make")
	parsetest.Equal(t, "a later command fails", allEdits(readBody(t, script, returns("c", exits(2, applied)))), smallEdit("/work/a.go", ""))
	parsetest.Equal(t, "only the patch fails", allEdits(readBody(t, script, returns("c", exits(0, "Failed to find expected lines")))), smallEdit("/work/a.go", parse.EditFailed))
}

func TestReportedChangesReplaceThePatch(t *testing.T) {
	changes := fields{"changes": fields{
		"/work/a.go": fields{"type": "update", "unified_diff": "@@ -3 +3 @@\n-old\n+new\n", "move_path": "/work/b.go"},
		"/work/c.go": fields{"type": "delete", "content": "x\n"},
		"/work/d.go": fields{"type": "add", "content": "y\n"},
	}}
	want := []parse.Edit{
		{Path: "/work/b.go", Op: parse.OpRename, OldPath: "/work/a.go", Diff: "@@ -3 +3 @@\n-old\n+new\n", Added: 1, Removed: 1},
		{Path: "/work/c.go", Op: parse.OpDelete, Diff: "@@ -1 +0,0 @@\n-x\n", Removed: 1},
		{Path: "/work/d.go", Op: parse.OpCreate, Diff: "@@ -0,0 +1 @@\n+y\n", Added: 1},
	}
	call := custom("c", "apply_patch", smallPatch)
	for _, report := range []string{ev("patch_apply_end", changes, fields{"call_id": "c"}), done("t", "FileChange", with(fields{"id": "c"}, changes))} {
		parsetest.Equal(t, "edits", allEdits(readBody(t, call, report, returns("c", exits(0, applied)))), want)
	}
	declined := done("t", "FileChange", fields{"id": "c", "status": "declined"})
	parsetest.Equal(t, "declined", allEdits(readBody(t, call, declined)), smallEdit("/work/a.go", parse.EditFailed))
}
