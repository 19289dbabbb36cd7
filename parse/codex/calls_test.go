package codex

import (
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/parsetest"
)

func TestCommandLine(t *testing.T) {
	for command, want := range map[string]string{
		`"ls -l"`:                 "ls -l",
		`["bash","-lc","a && b"]`: "a && b",
		`["C:\\x\\pwsh.exe","-NoLogo","-Command","dir"]`: "dir",
		`["python3","-c","print('a')"]`:                  `python3 -c 'print('\''a'\'')'`,
		`["bash","run.sh","-c","x"]`:                     "bash run.sh -c x",
		`null`:                                           "",
	} {
		parsetest.Equal(t, command, commandLine(lazyjson.Value(command)), want)
	}
}

func TestOutputs(t *testing.T) {
	for _, test := range []struct {
		output any
		text   string
		code   *int
		failed bool
	}{
		{`{"output":"no\n","metadata":{"exit_code":2,"duration_seconds":0.1}}`, "no\n", new(2), true},
		{exits(0, "Exit code: 1\nOutput:\nx"), "Exit code: 1\nOutput:\nx", new(0), false},
		{"Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code -1\nOriginal token count: 0\nOutput:\n", "", new(-1), true},
		{exits(0, "aborted"), "aborted", new(0), false},
		{exits(0, `[{"type":"text","text":"kept"}]`), `[{"type":"text","text":"kept"}]`, new(0), false},
		{"Wall time: 3.4 seconds\naborted by user", "aborted by user", nil, true},
		{"exec command rejected by user", "exec command rejected by user", nil, true},
		{`{"output":"a program's own"}`, `{"output":"a program's own"}`, nil, false},
		{"Process list\nnone", "Process list\nnone", nil, false},
		{textParts("Wall time: 1 seconds\nOutput:", "one", "two"), "one\ntwo", nil, false},
		{fields{"content": "no", "success": false}, "no", nil, true},
		{fields{"novel": 1}, `{"novel":1}`, nil, false},
		{nil, "", nil, false},
	} {
		session := readBody(t, calls("c", "shell_command", fields{"command": "x"}), returns("c", test.output))
		call, output := parsetest.Items(session, parse.ToolCall)[0], parsetest.Items(session, parse.ToolOutput)[0]
		parsetest.Equal(t, toJSON(test.output), []any{output.Content, call.ExitCode, call.Failed, output.Failed}, []any{test.text, test.code, test.failed, test.failed})
	}
}

func TestParallelCallsPairByID(t *testing.T) {
	wantStory(t, readBody(t,
		calls("a", "exec_command", fields{"cmd": "good"}), calls("b", "exec_command", fields{"cmd": "bad"}),
		ran("t", "b", "bad", 1, "B"), ran("t", "a", "good", 0, "A"),
		returns("b", exits(1, "B")), returns("a", exits(0, "A")), returns("a", "again"), returns("lost", "orphan"),
	), "exec_command: good", "exec_command FAILED: bad", "tool_output FAILED: B", "tool_output: A", "tool_output: again", "tool_output: orphan")
}

func TestReportsFillGaps(t *testing.T) {
	call, report := calls("c", "exec_command", fields{"cmd": "make"}), ran("t", "c", "make", 0, "built")
	for _, lines := range [][]string{{call, report}, {report, call, returns("c", exits(0, "built"))}, {call, returns("c", exits(0, "built")), report}} {
		wantStory(t, readBody(t, lines...), "exec_command: make", "tool_output: built")
	}
}

func TestCommandsThatGoOnRunning(t *testing.T) {
	running := func(text string) string { return "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n" + text }
	start, poll := calls("c", "exec_command", fields{"cmd": "make"}), calls("p", "write_stdin", fields{"session_id": 7})
	report := ran("t", "c", "make", 2, "one\ntwo\nthree\n")

	wantStory(t, readBody(t, start, returns("c", running("one\n")), poll, returns("p", exits(2, "two\n"))),
		"exec_command FAILED: make", "tool_output FAILED: one", "write_stdin FAILED: make", "tool_output FAILED: two")
	for name, test := range map[string]struct{ lines, want []string }{
		"never polled":        {[]string{report}, []string{"one\n", "two\nthree\n"}},
		"polled, then left":   {[]string{poll, returns("p", running("two\n")), report}, []string{"one\n", "two\n", "three\n"}},
		"polled after ending": {[]string{report, poll, returns("p", exits(2, "two\nthree\n"))}, []string{"one\n", "two\nthree\n"}},
	} {
		session := readBody(t, append([]string{start, returns("c", running("one\n"))}, test.lines...)...)
		parsetest.Equal(t, name, parsetest.Contents(session, parse.ToolOutput), test.want)
	}
}

func TestMCP(t *testing.T) {
	call := resp("function_call", fields{"call_id": "c", "namespace": "mcp__docs__", "name": "shell", "arguments": `{"query":"tides","command":"x"}`})
	wantStory(t, readBody(t, call, returns("c", "Wall time: 1 seconds\nOutput:\n"+`[{"type":"text","text":"Found"}]`)), "shell: docs: tides", "tool_output: Found")
	wantStory(t, readBody(t, call, returns("c", `[{"id":1},{"text":"a row"}]`)), "shell: docs: tides", `tool_output: [{"id":1},{"text":"a row"}]`)
	for _, report := range []string{
		ev("mcp_tool_call_end", fields{"call_id": "c", "result": fields{"Ok": fields{"isError": true, "content": textParts("Down")}}}),
		ev("mcp_tool_call_end", fields{"call_id": "c", "result": fields{"Err": "Down"}}),
		done("t", "McpToolCall", fields{"id": "c", "status": "failed", "error": fields{"message": "Down"}}),
	} {
		wantStory(t, readBody(t, call, report), "shell FAILED: docs: tides", "tool_output FAILED: Down")
	}
}

func TestHostedAndBuiltInTools(t *testing.T) {
	action := fields{"action": fields{"type": "search", "query": "tides"}}
	session := readBody(t,
		ev("web_search_end", action, fields{"call_id": "a"}), resp("web_search_call", action),
		done("t", "WebSearch", with(fields{"id": "b"}, action)), resp("web_search_call", action, fields{"id": "b"}),
		resp("web_search_call", fields{"action": fields{"type": "open_page", "url": "https://example.com"}}),
		done("t", "Extension", fields{"id": "d", "kind": "web.search", "query": "moon", "results": []fields{{"title": "Moon"}}}),
		resp("tool_search_call", fields{"call_id": "e", "arguments": fields{"query": "mail"}}), resp("tool_search_output", fields{"call_id": "e", "tools": []fields{{"name": "send"}}}),
		resp("image_generation_call", fields{"id": "f", "revised_prompt": "A boat", "result": "cGl4ZWxz"}))
	wantStory(t, session, "web_search: tides", "web_search: tides", "web_search: https://example.com",
		"web.search by client: moon", "tool_output: Moon", "tool_search: mail", "tool_output: send", "image_generation: A boat", "tool_output:")
	parsetest.Equal(t, "generated images", len(parsetest.Items(session, parse.ToolOutput)[2].Images), 1)
	parsetest.Equal(t, "pending", session.Pending, nil)
}

func TestPlanAndPaths(t *testing.T) {
	session := readBody(t,
		calls("a", "update_plan", fields{"plan": []fields{{"step": "Read", "status": "completed"}, {"step": "Fix", "status": "someday"}}}),
		calls("b", "view_image", fields{"path": "a.png"}), returns("b", []fields{{"type": "input_image", "image_url": "data:image/png;base64,cGl4ZWxz"}}),
		done("t", "CommandExecution", fields{"id": "c", "command": []string{"cat", "x"}, "cwd": "file:///work/sub", "parsed_cmd": []fields{{"type": "read", "path": "x"}}}))
	items := parsetest.Items(session, parse.ToolCall)
	parsetest.Equal(t, "plan", items[0].Plan, []parse.Step{{Text: "Read", Status: parse.StepCompleted}, {Text: "Fix", Status: parse.StepPending}})
	parsetest.Equal(t, "paths", append(items[1].Paths, items[2].Paths...), []string{"/work/a.png", "/work/sub/x"})
	picture := parsetest.Items(session, parse.ToolOutput)[0]
	parsetest.Equal(t, "picture", []any{picture.Content, len(picture.Images)}, []any{"", 1})
}

func TestPending(t *testing.T) {
	call := calls("c", "exec_command", fields{"cmd": "npm i", "workdir": "web", "justification": "Needs the network"})
	parsetest.Equal(t, "a command", readBody(t, asks("go"), call).Pending, []parse.Pending{
		{CallID: "c", Tool: "exec_command", Command: "npm i", Cwd: "/work/web", Reason: "Needs the network", Since: noon, Turn: 1, Seq: 2, LikelyAfter: 30 * time.Second},
	})
	for _, next := range []string{
		returns("c", exits(0, "")), ran("t", "c", "npm i", 0, ""), asks("never mind"), ev("turn_aborted"), completes("t"), starts("next"),
	} {
		parsetest.Equal(t, "after "+next, readBody(t, asks("go"), call, next).Pending, nil)
	}
	parsetest.Equal(t, "waiting for a sub-agent", readBody(t, calls("c", "wait_agent", nil)).Pending, nil)
}

func TestQuestions(t *testing.T) {
	ask := calls("c", "request_user_input", fields{"questions": []fields{{"id": "db", "question": "Which database?"}}})
	askAndGoOn := calls("c", "request_user_input_async", fields{"questions": []fields{{"title": "Which database?"}}})
	for _, lines := range [][]string{{ask}, {askAndGoOn, returns("c", "accepted")}} {
		pending := readBody(t, lines...).Pending
		if len(pending) != 1 || !pending[0].Question || pending[0].Certain || pending[0].Reason != "Which database?" {
			t.Errorf("pending %+v", pending)
		}
	}
	answered := readBody(t, ask, returns("c", `{"answers":{"db":{"answers":["SQLite"]}}}`))
	wantStory(t, answered, "request_user_input: Which database?", "tool_output: db: SQLite")
	parsetest.Equal(t, "pending", answered.Pending, nil)
}

func TestOnlyQuestionsWaitWhereApprovalIsNeverAsked(t *testing.T) {
	policy := func(name any) string { return line("turn_context", fields{"approval_policy": name}) }
	call := calls("c", "exec_command", fields{"cmd": "make"})
	for name, test := range map[string]struct {
		lines []string
		waits int
	}{
		"a command":        {[]string{policy("never"), call}, 0},
		"a question":       {[]string{policy("never"), calls("c", "request_user_input", nil)}, 1},
		"a changed policy": {[]string{policy("never"), policy("on-request"), call}, 1},
		"a granular one":   {[]string{policy("never"), policy(fields{"granular": fields{}}), call}, 1},
	} {
		parsetest.Equal(t, name, len(readBody(t, test.lines...).Pending), test.waits)
	}
}
