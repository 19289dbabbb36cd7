package copilot

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestCallsAppearOnce(t *testing.T) {
	started := func(id, tool string) obj { return ev("tool.execution_start", "toolCallId", id, "toolName", tool) }
	s := readEvents(t,
		use("a", "view", nil), started("a", "view"), started("b", "glob"), failure("b", "No such folder"), result("a", "text"),
		use("a", "grep", nil), started("a", "grep"), result("a", "hit"), // a provider that reuses ids
	)
	parsetest.Equal(t, "story", story(s), []string{
		"tool_call: view", "tool_call: glob", "tool_output: No such folder", "tool_output: text", "tool_call: grep", "tool_output: hit",
	})
	calls := parsetest.Items(s, parse.ToolCall)
	parsetest.Equal(t, "facts", []any{calls[0].Timestamp, calls[0].Failed, calls[1].Failed}, []any{timeOf(3), false, true})
}

func TestExitCodes(t *testing.T) {
	for name, c := range map[string]struct {
		tool   string
		result obj
		output string
		exit   *int
	}{
		"old":            {"bash", result("c", "no rule\n<exited with exit code 2>"), "no rule", new(2)},
		"recent":         {"bash", result("c", "ok\n<shellId: 0 completed with exit code 0>"), "ok", new(0)},
		"as a field":     {"powershell", result("c", "no").having("shellExecution", obj{"exitCode": 1.0}), "no", new(1)},
		"read later":     {"read_bash", result("c", "<shellId: w completed with exit code -1>\n"), "", new(-1)},
		"in the output":  {"bash", result("c", "<exited with exit code 1>\nok\n<exited with exit code 0>"), "<exited with exit code 1>\nok", new(0)},
		"in a file":      {"view", result("c", "<exited with exit code 1>"), "<exited with exit code 1>", nil},
		"still going on": {"bash", result("c", "Building"), "Building", nil},
	} {
		s := readEvents(t, use("c", c.tool, nil), c.result)
		call := parsetest.Items(s, parse.ToolCall)[0]
		parsetest.Equal(t, name, []any{parsetest.Contents(s, parse.ToolOutput), call.ExitCode, call.Failed},
			[]any{[]string{c.output}, c.exit, c.exit != nil && *c.exit != 0})
	}
}

func TestCommand(t *testing.T) {
	s := readEvents(t,
		ev("tool.user_requested", "toolCallId", "c", "toolName", "local_shell", "arguments", obj{"command": "make"}),
		ev("tool.execution_start", "toolCallId", "c"), result("c", "no rule").having("shellExecution", obj{"exitCode": 2}),
	)
	parsetest.Equal(t, "story", story(s), []string{"command: !make\nno rule"})
	command := parsetest.Items(s, parse.User)[0]
	parsetest.Equal(t, "facts", []any{command.Command, command.ExitCode, command.Failed, s.Working}, []any{"make", new(2), true, false})
}

func TestEdits(t *testing.T) {
	const path, hunk = project + "/a.go", "@@ -4,1 +4,1 @@\n-x := 1\n+y := 1\n"
	const patch = "*** Begin Patch\n*** Update File: a.go\n@@\n-x\n+y\n*** End Patch"
	replace := obj{"path": "a.go", "old_str": "x", "new_str": "y"}
	ok, withDiff := result("c", ""), result("c", "").having("result", obj{"detailedContent": "\ndiff --git a/a.go b/a.go\n--- a/a.go\n+++ b/a.go\n" + hunk})
	fragment := func(status parse.EditStatus) []parse.Edit {
		return []parse.Edit{{Path: path, Diff: "@@\n-x\n+y\n", Added: 1, Removed: 1, Status: status}}
	}
	for name, c := range map[string]struct {
		events []obj
		want   []parse.Edit
	}{
		"the client's diff": {[]obj{use("c", "edit", replace), withDiff}, []parse.Edit{{Path: path, Diff: hunk, Added: 1, Removed: 1}}},
		"a view's diff":     {[]obj{use("c", "view", replace), withDiff}, nil},
		"a new file":        {[]obj{use("c", "create", obj{"path": path, "file_text": "y\n"}), withDiff}, []parse.Edit{parse.NewFile(path, "y\n")}},
		"the old editor":    {[]obj{use("c", "str_replace_editor", replace.with("command", "str_replace")), ok}, fragment("")},
		"a patch as text":   {[]obj{use("c", "apply_patch", patch), ok}, fragment("")},
		"a patch as input":  {[]obj{use("c", "apply_patch", obj{"input": patch}), ok}, fragment("")},
		"waiting":           {[]obj{use("c", "edit", replace)}, fragment(parse.EditWaiting)},
		"failed":            {[]obj{use("c", "edit", replace), failure("c", "No match")}, fragment(parse.EditFailed)},
		"refused":           {[]obj{use("c", "edit", replace), ask("q", "c", nil), answer("q", obj{"kind": "denied-by-rules"})}, fragment(parse.EditFailed)},
	} {
		parsetest.Equal(t, name, parsetest.Items(readEvents(t, c.events...), parse.ToolCall)[0].Edits, c.want)
	}
}

func TestCommonFacts(t *testing.T) {
	for tool, c := range map[string]struct {
		args any
		want parse.Item
	}{
		"bash":      {obj{"command": "make", "description": "Build"}, parse.Item{Command: "make"}},
		"view":      {`{"path": "a.go"}`, parse.Item{Paths: []string{"/srv/moved/a.go"}}},
		"grep":      {obj{"pattern": "TODO", "path": "/srv/moved/src"}, parse.Item{Subject: "TODO in src"}},
		"task":      {obj{"description": "Look around", "prompt": "At length"}, parse.Item{Subject: "Look around"}},
		"web_fetch": {[]int{1}, parse.Item{}},
		"update_todo": {
			obj{"todos": "## Plan\n- [x] Test\r\n  - [ ] Fix"},
			parse.Item{Plan: []parse.Step{{Text: "Test", Status: parse.StepCompleted}, {Text: "Fix", Status: parse.StepPending}}},
		},
	} {
		call := parsetest.Items(readEvents(t, resume.having("context", obj{"cwd": "/srv/moved"}), use("c", tool, c.args)), parse.ToolCall)[0]
		parsetest.Equal(t, tool, parse.Item{Command: call.Command, Paths: call.Paths, Subject: call.Subject, Plan: call.Plan}, c.want)
	}
}

func ask(id, callID string, request obj) obj {
	if request == nil {
		request = obj{}
	}
	return ev("permission.requested", "requestId", id, "permissionRequest", request.with("toolCallId", callID))
}

func answer(id string, result obj) obj {
	return ev("permission.completed", "requestId", id, "result", result)
}

func TestWhatWaits(t *testing.T) {
	s := readEvents(t,
		user("Go"), use("a", "bash", obj{"command": "cd web && make"}), use("b", "glob", nil),
		ask("p", "a", obj{"fullCommandText": "make", "intention": "Build", "commandSegments": []obj{{"workingDirectory": project + "/web"}}}),
		ask("q", "lost", obj{"fileName": "/etc/hosts", "intention": "Edit file"}),
	)
	parsetest.Equal(t, "pending", s.Pending, []parse.Pending{
		{CallID: "a", Tool: "bash", Command: "make", Cwd: project + "/web", Reason: "Build", Certain: true, Since: timeOf(5), Turn: 1, Seq: 2},
		{CallID: "lost", Tool: "permission requested", Command: "/etc/hosts", Cwd: project, Reason: "Edit file", Certain: true, Since: timeOf(6), Turn: 1, Seq: 5},
	})
}

func TestAQuestionWaitsForItsAnswer(t *testing.T) {
	question := use("c", "ask_user", obj{"question": "Which port?"})
	waits := readEvents(t, question).Pending
	parsetest.Equal(t, "open", []any{len(waits), waits[0].Question, waits[0].Reason}, []any{1, true, "Which port?"})
	for _, then := range []obj{result("c", "8080"), ev("abort")} {
		parsetest.Equal(t, "closed", len(readEvents(t, question, then).Pending), 0)
	}
}

func TestWaitsEnd(t *testing.T) {
	for name, c := range map[string]struct {
		then  obj
		waits int
	}{
		"another's answer": {answer("other", obj{"kind": "approved"}), 1},
		"asked again":      {ask("q", "c", nil), 1},
		"its answer":       {answer("q", obj{"kind": "approved"}), 0},
		"its result":       {result("c", ""), 0},
		"an abort":         {ev("abort"), 0},
		"a shutdown":       {ev("session.shutdown"), 0},
		"a resume":         {resume, 0},
	} {
		parsetest.Equal(t, name, len(readEvents(t, use("c", "bash", nil), ask("q", "c", nil), c.then).Pending), c.waits)
	}
	refused := readEvents(t, ask("q", "c", nil), answer("q", obj{"kind": "denied-interactively-by-user", "feedback": "Use make"}))
	parsetest.Equal(t, "feedback", story(refused), []string{"[feedback]: Use make"})
}
