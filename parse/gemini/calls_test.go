package gemini

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestShell(t *testing.T) {
	wrapped := func(text string) string {
		return "<untrusted_context>\n" + text + "\nProcess Group PGID: 7\n</untrusted_context>"
	}
	old := func(output, exit, signal string) string {
		return "Command: make\nDirectory: (root)\nOutput: " + output + "\nError: (none)\nExit Code: " + exit + "\nSignal: " + signal + "\nBackground PIDs: (none)\nProcess Group PGID: 7"
	}
	for name, c := range map[string]struct {
		report  string
		display any
		output  string
		exit    *int
		failed  bool
	}{
		"failure":             {wrapped("Output: no rule\nExit Code: 2"), "no rule", "no rule", new(2), true},
		"success":             {wrapped("Output: ok"), "ok", "ok", new(0), false},
		"silence":             {wrapped("Output: (empty)"), "", "", new(0), false},
		"a code in its text":  {wrapped("Output: log\nExit Code: 1"), "log\nExit Code: 1", "log\nExit Code: 1", new(0), false},
		"display in cells":    {wrapped("Output: a\nExit Code: 1\nb\nExit Code: 3"), [][]obj{{{"text": "a"}}}, "a\nExit Code: 1\nb", new(3), true},
		"a field to come":     {"Output: a\nExit Code: 4\nSandbox: on", "a", "a", new(4), true},
		"cut by the client":   {"Output too large.\n…z\nExit Code: 5", "a…z", "a…z", new(5), true},
		"in the background":   {"Command moved to background (PID: 7).", nil, "Command moved to background (PID: 7).", nil, false},
		"old, success":        {old("ok", "0", "0"), "ok", "ok", new(0), false},
		"old, with no output": {old("no rule", "2", "(none)"), nil, "no rule", new(2), true},
		"old, killed":         {old("(empty)", "(none)", "9"), "", "", nil, true},
	} {
		call, outputs := readCall(t, done("c", shellTool, obj{"command": "make"}, c.report).with("resultDisplay", c.display))
		parsetest.Equal(t, name, []any{call.Command, outputs[0].Content, call.ExitCode, call.Failed}, []any{"make", c.output, c.exit, c.failed})
	}
}

func TestEdits(t *testing.T) {
	const path = project + "/a.go"
	replace, write := obj{"file_path": "a.go", "old_string": "x", "new_string": "y"}, obj{"file_path": path, "content": "y\n"}
	const header = "Index: a.go\n===\n--- a.go\tCurrent\n+++ a.go\tProposed\n"
	fragment := func(status parse.EditStatus) parse.Edit {
		return parse.Edit{Path: path, Diff: "@@\n-x\n+y\n", Added: 1, Removed: 1, Status: status}
	}
	for name, c := range map[string]struct {
		call obj
		want parse.Edit
	}{
		"the client's diff": {
			done("c", replaceTool, replace, "").with("resultDisplay", obj{"fileDiff": header + "@@ -4,1 +4,1 @@\n-x\n\\ No newline at end of file\n+z\n"}),
			parse.Edit{Path: path, Diff: "@@ -4,1 +4,1 @@\n-x\n+z\n", Added: 1, Removed: 1},
		},
		"no change": {
			done("c", writeTool, write, "").with("resultDisplay", obj{"fileDiff": header, "originalContent": "y\n", "newContent": "y\n"}),
			parse.Edit{Path: path},
		},
		"a new file":     {done("c", writeTool, write, "Successfully created and wrote to new file"), parse.NewFile(path, "y\n")},
		"an overwrite":   {done("c", writeTool, write, "Successfully overwrote file"), parse.Edit{Path: path, Diff: "@@\n+y\n", Added: 1}},
		"arguments only": {done("c", replaceTool, replace, ""), fragment("")},
		"waiting":        {scheduled("c", replaceTool, replace), fragment(parse.EditWaiting)},
		"failed":         {scheduled("c", replaceTool, replace).with("status", "error"), fragment(parse.EditFailed)},
		"refused":        {scheduled("c", replaceTool, replace).with("status", "cancelled"), fragment(parse.EditFailed)},
	} {
		call, outputs := readCall(t, c.call)
		parsetest.Equal(t, name, call.Edits, []parse.Edit{c.want})
		for _, output := range outputs {
			parsetest.Equal(t, name+", on the output", output.Edits, nil)
		}
	}
}

func TestParallelResults(t *testing.T) {
	all := []obj{responsePart("a", "output", "text"), responsePart("b", "error", "File not found")}
	s := readLog(t, reply("r", "",
		done("a", "read_file", nil, "").with("result", all),
		done("b", "read_file", nil, "").with("result", all, "status", "error", "resultDisplay", "Failed."),
	))
	outputs := parsetest.Items(s, parse.ToolOutput)
	parsetest.Equal(t, "outputs", []any{outputs[0].Content, outputs[0].Failed, outputs[1].Content, outputs[1].Failed}, []any{"text", false, "File not found", true})
}

func TestResultThatOnlyTheModelsCopyHolds(t *testing.T) {
	s := readLog(t,
		reply("r", "", scheduled("c", replaceTool, obj{"file_path": "a.go", "old_string": "x", "new_string": "y"})),
		nil,
		message("echo", "user", []obj{responsePart("c", "output", "Modified")}),
		message("r_response", "user", []obj{responsePart("c", "output", "Modified")}),
	)
	parsetest.Equal(t, "story", story(s), []string{"tool_call: replace", "tool_output: Modified"})
	parsetest.Equal(t, "status", parsetest.Items(s, parse.ToolCall)[0].Edits[0].Status, "")
}

func TestCommonFacts(t *testing.T) {
	for tool, c := range map[string]struct {
		args obj
		want parse.Item
	}{
		"read_file":         {obj{"file_path": "src/../a.go"}, parse.Item{Paths: []string{project + "/a.go"}}},
		"read_many_files":   {obj{"include": []string{"*.go", "*.md"}}, parse.Item{Subject: "*.go, *.md"}},
		"grep_search":       {obj{"pattern": "TODO", "dir_path": "src"}, parse.Item{Subject: "TODO in src"}},
		"google_web_search": {obj{"query": "tide\ntables"}, parse.Item{Subject: "tide tables"}},
		subagentTool:        {obj{"agent_name": "scout", "prompt": "Look"}, parse.Item{Subject: "scout: Look"}},
		"write_todos": {
			obj{"todos": []obj{{"description": "Test", "status": "in_progress"}, {"description": "Port", "status": "cancelled"}}},
			parse.Item{Plan: []parse.Step{{Text: "Test", Status: parse.StepInProgress}}},
		},
	} {
		call, _ := readCall(t, scheduled("c", tool, c.args))
		parsetest.Equal(t, tool, parse.Item{Paths: call.Paths, Subject: call.Subject, Plan: call.Plan}, c.want)
	}
}

func TestSubagentAnswers(t *testing.T) {
	const finished = "Subagent 'scout' finished.\nTermination Reason: "
	for output, want := range map[string]string{
		finished + "GOAL\nResult:\n" + `{"response": "Two"}`:                   "Two",
		finished + "GOAL\nResult:\n" + `{"Summary": "Two", "Seen": ["a","b"]}`: "Summary: Two\n\nSeen: a\nb",
		finished + "TIMEOUT\nResult:\nNothing yet":                             finished + "TIMEOUT\n\nNothing yet",
	} {
		call, outputs := readCall(t, done("c", subagentTool, nil, output).with("agentId", childID))
		parsetest.Equal(t, "answer", []string{call.Child, outputs[0].Content}, []string{childID, want})
	}
}

func TestAShortenedOutputIsReadFromItsFile(t *testing.T) {
	const saved, gone = "/home/dev/.gemini/tmp/app/tool-outputs/", "Output too large. For full output see: gone.txt\nstart"
	home := t.TempDir()
	parsetest.Write(t, home, "tmp/app/tool-outputs/session-1/shell_a.txt", "Output: the whole build\nExit Code: 2")
	parsetest.Write(t, home, "tmp/app/tool-outputs/grep_b.txt", "all matches")
	s := readAt(t, home, chatName+".jsonl", lines(start, user("u", "Go"), reply("r", "",
		done("a", shellTool, obj{"command": "make"}, "Output too large. Showing first 8 and last 32 characters. For full output see: "+saved+"session-1/shell_a.txt\nthe"),
		done("b", "grep_search", obj{}, "all\n... [Tool output truncated to conserve memory. For full output see: "+saved+"grep_b.txt]"),
		done("c", "grep_search", obj{}, gone),
	)))
	parsetest.Equal(t, "outputs", parsetest.Contents(s, parse.ToolOutput), []string{"the whole build", "all matches", gone})
	parsetest.Equal(t, "exit code", parsetest.Items(s, parse.ToolCall)[0].ExitCode, new(2))
}

func TestTheReasonForRefusingAPlanIsANotice(t *testing.T) {
	s := readLog(t, user("u", "Go"), reply("r", "",
		done("a", "exit_plan_mode", obj{}, "Plan rejected. User feedback: Add tests\n\nfirst\n\nThe plan is stored at: /p.md\nRevise the plan based on the feedback.")))
	parsetest.Equal(t, "notice", story(s)[3:], []string{"[feedback]: Add tests\n\nfirst"})
}
