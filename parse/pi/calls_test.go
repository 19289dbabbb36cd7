package pi

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestExitCodes(t *testing.T) {
	type outcome struct {
		Output string
		Code   *int
		Failed bool
	}
	for _, c := range []struct {
		result obj
		want   outcome
	}{
		{result("1", "bash", "no\n\n\nCommand exited with code 2", "isError", true), outcome{"no", new(2), true}},
		{result("1", "bash", "no\n\nWall time: 0.1 seconds\n\nCommand exited with code 1", "isError", true, "details", obj{"exitCode": 1}), outcome{"no", new(1), true}},
		{result("1", "bash", "Command exited with code 3"), outcome{"Command exited with code 3", nil, false}},
		{result("1", "bash", "Blocked by user", "isError", true), outcome{"Blocked by user", nil, true}},
	} {
		s := readEntries(t, user("Go"), use("1", "bash", obj{"command": "make"}), c.result)
		parsetest.Equal(t, c.want.Output, outcome{parsetest.Contents(s, parse.ToolOutput)[0], calls(s)[0].ExitCode, calls(s)[0].Failed}, c.want)
	}
}

func TestEdits(t *testing.T) {
	const path = project + "/a.go"
	pair, hashline := obj{"path": "a.go", "oldText": "x", "newText": "y"}, obj{"input": "[a.go#0BE6]\nPUT 3.=3:\n+y\n"}
	changed := func(diff string, added, removed int) []parse.Edit {
		return []parse.Edit{{Path: path, Diff: diff, Added: added, Removed: removed}}
	}
	for name, c := range map[string]struct {
		arguments, details obj
		want               []parse.Edit
	}{
		"arguments alone": {obj{"path": "a.go", "edits": []obj{pair}}, nil, changed("@@\n-x\n+y\n", 1, 1)},
		"a patch":         {pair, obj{"diff": "-9 x", "patch": "--- a.go\n+++ a.go\n@@ -9 +9 @@\n-x\n+y\n"}, changed("@@ -9 +9 @@\n-x\n+y\n", 1, 1)},
		"a numbered diff": {
			pair, obj{"diff": "    ...\n  8 a\n- 9 x\n+ 9 y\n+10   z\n 10 \n    ...\n 20 far\n    ...\n 30 b\n+32 c"},
			changed("@@ -8,3 +8,4 @@\n a\n-x\n+y\n+  z\n \n@@ -30,1 +31,2 @@\n b\n+c\n", 3, 1),
		},
		"whole files":  {hashline, obj{"path": path, "oldText": "x\n", "newText": "y\n"}, changed("@@ -1 +1 @@\n-x\n+y\n", 1, 1)},
		"a large file": {hashline, obj{"path": path, "snapshotsPruned": true, "diff": "-3|x\n+3|y"}, changed("@@ -3,1 +3,1 @@\n-x\n+y\n", 1, 1)},
		"no details":   {hashline, nil, changed("", 0, 0)},
		"several files": {
			hashline, obj{"perFileResults": []obj{{"path": "b.go", "sourcePath": "a.go", "move": "b.go"}, {"path": "c.go", "op": "delete"}}},
			[]parse.Edit{{Path: project + "/b.go", OldPath: path, Op: parse.OpRename}, {Path: project + "/c.go", Op: parse.OpDelete}},
		},
	} {
		s := readEntries(t, user("Go"), use("1", "edit", c.arguments), result("1", "edit", "", "details", c.details))
		parsetest.Equal(t, name, calls(s)[0].Edits, c.want)
	}
}

func TestOhMyPisTools(t *testing.T) {
	home := t.TempDir()
	parsetest.Write(t, home, ompDir+stem+"/7.bash.log", "all of it")
	cut := func(id string) obj { return obj{"meta": obj{"truncation": obj{"artifactId": id}}} }
	question := obj{"question": "Which?", "options": []obj{{"label": "A"}, {"label": "B"}}}
	s := readAt(t, home, ompDir+stem+extension, header, user("Go"),
		use("1", "read", obj{"path": "a.go:10-20"}), use("2", "read", obj{"path": "https://example.com"}),
		use("3", "todo", obj{}), result("3", "todo", "", "details", obj{"phases": []obj{{"tasks": []obj{{"content": "One", "status": "completed"}, {"content": "Two", "status": "abandoned"}}}}}),
		use("4", "ask", obj{"questions": []obj{question, question}}),
		result("4", "ask", "", "details", obj{"results": []obj{{"selectedOptions": []string{"B"}, "note": "for now"}, {"selectedOptions": []string{"A"}, "timedOut": true}}}),
		use("5", "bash", obj{}), result("5", "bash", "start", "details", cut("7")), use("6", "bash", obj{}), result("6", "bash", "start", "details", cut("8")))
	all := calls(s)
	parsetest.Equal(t, "reading", []any{all[0].Paths, all[1].Paths, all[1].Subject}, []any{[]string{project + "/a.go"}, []string(nil), "https://example.com"})
	parsetest.Equal(t, "plan", all[2].Plan, []parse.Step{{Text: "One", Status: parse.StepCompleted}})
	parsetest.Equal(t, "answers", [][]string{all[3].Questions[0].Answers, all[3].Questions[1].Answers}, [][]string{{"B", "for now"}, nil})
	parsetest.Equal(t, "outputs", parsetest.Contents(s, parse.ToolOutput)[2:], []string{"all of it", "start"})
}

func TestNestedCallsAndRepeatedIDs(t *testing.T) {
	nested := obj{"calls": []obj{{"id": "n", "name": "bash", "arguments": obj{"command": "make"}, "status": "error"}}}
	s := readEntries(t, user("Go"), use("0", "read", obj{}), result("0", "read", "one"), use("0", "code", obj{}), result("0", "code", "two", "nestedCalls", nested))
	parsetest.Equal(t, "story", parsetest.Story(s), []string{"user: Go", "tool_call: read", "tool_output: one", "tool_call: code", "0~2/tool_call: bash", "tool_output: two"})
	parsetest.Equal(t, "facts", []any{calls(s)[2].Command, calls(s)[2].Failed, len(s.Pending)}, []any{"make", true, 0})
}

func TestWaits(t *testing.T) {
	build := use("1", "bash", obj{"command": "make"})
	type state struct{ Working, Waits, Certain bool }
	for name, c := range map[string]struct {
		entries []obj
		want    state
	}{
		"a prompt":    {nil, state{Working: true}},
		"a reply":     {[]obj{reply("Done")}, state{}},
		"a call":      {[]obj{build}, state{Working: true, Waits: true}},
		"its result":  {[]obj{build, result("1", "bash", "")}, state{Working: true}},
		"a question":  {[]obj{use("1", "ask", obj{"questions": []obj{{"question": "Which?"}}})}, state{true, true, true}},
		"interrupted": {[]obj{use("1", "bash", obj{}, "stopReason", "aborted")}, state{}},
		"closed":      {[]obj{build, {"type": "custom", "customType": "session_exit"}}, state{}},
	} {
		s := readEntries(t, append([]obj{user("Go")}, c.entries...)...)
		parsetest.Equal(t, name, state{s.Working, len(s.Pending) > 0, len(s.Pending) > 0 && s.Pending[0].Certain}, c.want)
	}
}
