package claude

import (
	"fmt"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestWaitingAndWorking(t *testing.T) {
	one := bash("a", "make")
	second := respond("msg_a", useBlock("b", "Bash", obj{"command": "ls"}))
	inner := func(record obj) obj { return record.with("isSidechain", true) }
	task := []obj{use("t", "Task", obj{"prompt": "look"}), inner(user("look").with("parentUuid", nil)), inner(one)}
	for name, test := range map[string]struct {
		records []obj
		waiting []string
		working bool
	}{
		"prompt":             {nil, nil, true},
		"thinking":           {[]obj{respond("m", obj{"type": "thinking", "thinking": "hm"})}, nil, true},
		"text before a call": {[]obj{reply("First…").inMessage("stop_reason", "tool_use")}, nil, true},
		"replied":            {[]obj{reply("Done")}, nil, false},
		"no result":          {[]obj{one}, []string{"a"}, true},
		"answered":           {[]obj{one, result("a", "ok")}, nil, true},
		"one of two":         {[]obj{one, second, result("b", "ok")}, []string{"a"}, true},
		"later prompt":       {[]obj{one, user("stop")}, nil, true},
		"later response":     {[]obj{one, reply("Done")}, nil, false},
		"interrupted":        {[]obj{one, user("[Request interrupted by user for tool use]")}, nil, false},
		"resumed":            {[]obj{one, reply("No response requested.").inMessage("model", "<synthetic>")}, nil, false},
		"queued meanwhile":   {[]obj{one, queued("enqueue").with("content", "also")}, []string{"a"}, true},
		"ticking":            {[]obj{one, {"type": "progress", "parentToolUseID": "a", "data": obj{"type": "bash_progress"}}}, nil, true},
		"started":            {[]obj{{"type": "call-started", "toolUseId": "a"}, one}, nil, true},
		"sub-agent":          {task[:1], nil, true},
		"inside a sub-agent": {task, []string{"a"}, true},
		"sub-agent ended":    {append(task[:3:3], failure("t", "Interrupted")), nil, true},
		"local command":      {[]obj{reply("Done"), user("<bash-input>ls</bash-input>"), user("<bash-stdout></bash-stdout>")}, nil, false},
		"command meanwhile": {[]obj{
			one, system("local_command").with("content", "<command-name>/cost</command-name>"),
			system("local_command").with("content", "<local-command-stdout>$1</local-command-stdout>"),
		}, []string{"a"}, true},
	} {
		s := readRecords(t, append([]obj{user("go")}, test.records...)...)
		var waiting []string
		for _, p := range s.Pending {
			waiting = append(waiting, p.CallID)
		}
		parsetest.Equal(t, name+", waiting", waiting, test.waiting)
		parsetest.Equal(t, name+", working", s.Working, test.working)
	}
}

func TestWhatAWaitSays(t *testing.T) {
	for _, test := range []struct {
		input obj
		want  parse.Pending
	}{
		{obj{"command": "rm x", "description": "Tidy up"}, parse.Pending{Tool: "Bash", Command: "rm x", Reason: "Tidy up", LikelyAfter: 30 * time.Second}},
		{obj{"file_path": "/a.go", "content": "x"}, parse.Pending{Tool: "Write", Reason: "Write /a.go", LikelyAfter: 10 * time.Second}},
		{obj{"url": "https://example.com", "prompt": "Sum up"}, parse.Pending{Tool: "WebFetch", Reason: "WebFetch https://example.com", LikelyAfter: time.Minute}},
		{obj{"questions": []obj{{"question": "Tabs?"}, {"question": "Why?"}}}, parse.Pending{Tool: "AskUserQuestion", Question: true, Reason: "Tabs?\nWhy?"}},
		{obj{"plan": "# Split the cart\n\n1. Go"}, parse.Pending{Tool: "ExitPlanMode", Question: true, Reason: "Approve the plan: Split the cart"}},
	} {
		want := test.want
		want.CallID, want.Cwd, want.Since, want.Turn, want.Seq = "c", "/elsewhere", timeOf(2), 1, 2
		s := readRecords(t, user("go"), use("c", want.Tool, test.input).with("cwd", "/elsewhere"))
		parsetest.Equal(t, want.Tool, s.Pending, []parse.Pending{want})
	}
}

func TestCallFacts(t *testing.T) {
	s := readRecords(t,
		use("a", "Read", obj{"file_path": "/a.go"}),
		use("b", "Grep", obj{"pattern": "TODO", "path": "/app/src"}),
		use("c", "mcp__docs__find", obj{"limit": 3, "query": "tide\ntables"}),
		use("d", "TodoWrite", obj{"todos": []obj{{"content": "Test", "status": "in_progress"}, {"content": "Ship", "status": "pending"}}}),
	)
	calls := parsetest.Items(s, parse.ToolCall)
	parsetest.Equal(t, "arguments", calls[0].Content, `{"file_path":"/a.go"}`)
	parsetest.Equal(t, "paths", calls[0].Paths, []string{"/a.go"})
	parsetest.Equal(t, "subjects", []string{calls[1].Subject, calls[2].Subject}, []string{"TODO in src", "tide tables"})
	parsetest.Equal(t, "plan", calls[3].Plan, []parse.Step{{Text: "Test", Status: parse.StepInProgress}, {Text: "Ship", Status: parse.StepPending}})
}

func TestCallIDs(t *testing.T) {
	block := useBlock("call_0", "Bash", nil)
	s := readRecords(t, respond("m1", block), respond("m1", block), failure("call_0", "no"), respond("m2", block))
	parsetest.Equal(t, "story", story(s), []string{"tool_call: Bash", "tool_output: no", "tool_call: Bash"})
	parsetest.Equal(t, "waits", len(s.Pending), 1)
}

func TestTaskListFollowsItsChanges(t *testing.T) {
	s := readRecords(t,
		use("a", "TaskCreate", obj{"subject": "Test"}), result("a", "").with("toolUseResult", obj{"task": obj{"id": "1"}}),
		use("b", "TaskCreate", obj{"subject": "Ship"}), result("b", "Task #2 created successfully: Ship"),
		use("c", "TaskUpdate", obj{"taskId": "2", "status": "completed"}), result("c", "Updated"),
		use("d", "TaskUpdate", obj{"taskId": "1", "status": "completed"}), failure("d", "No"),
		use("e", "TaskUpdate", obj{"taskId": 2, "status": "deleted"}), result("e", "Updated"),
	)
	var plans []string
	for _, call := range parsetest.Items(s, parse.ToolCall) {
		plans = append(plans, fmt.Sprint(call.Plan))
	}
	parsetest.Equal(t, "plans", plans, []string{
		"[{Test pending}]", "[{Test pending} {Ship pending}]", "[{Test pending} {Ship completed}]", "[]", "[{Test pending}]",
	})
}

func TestOutputs(t *testing.T) {
	const reminder = "<system-reminder>\nMind the gap.\n</system-reminder>"
	for name, test := range map[string]struct {
		tool   string
		result obj
		want   string
		failed bool
		exit   *int
	}{
		"exit code":        {"Bash", failure("c", "Exit code 2\nboom").with("toolUseResult", "Error"), "Exit code 2\nboom", true, new(2)},
		"old failure":      {"Bash", failure("c", "boom"), "boom", true, nil},
		"printed words":    {"Bash", result("c", "Exit code 2"), "Exit code 2", false, nil},
		"cut off":          {"Bash", result("c", "half").with("toolUseResult", obj{"interrupted": true}), "half", true, nil},
		"tool error":       {"Edit", failure("c", "<tool_use_error>Read it first</tool_use_error>"), "Read it first", true, nil},
		"reminders":        {"Read", result("c", "  1→a\n\n"+reminder+"\n\n"+reminder+"\n"), "  1→a", false, nil},
		"reminder block":   {"Read", result("c", []obj{textBlock("a"), textBlock(reminder)}), "a", false, nil},
		"only a reminder":  {"Read", result("c", reminder), "Mind the gap.", false, nil},
		"reminder in file": {"Read", result("c", "a\n"+reminder+"\nb"), "a\n" + reminder + "\nb", false, nil},
		"MCP":              {"mcp__x", result("c", []obj{textBlock("a")}).with("toolUseResult", []obj{textBlock("a")}), "a", false, nil},
		"references":       {"ToolSearch", result("c", []obj{{"type": "tool_reference", "tool_name": "Grep"}}), "Grep", false, nil},
		"answers": {
			"AskUserQuestion", result("c", "User has answered…").with("toolUseResult", obj{"answers": obj{"Tabs?": "Yes"}}),
			"Tabs?\n→ Yes", false, nil,
		},
	} {
		s := readRecords(t, use("c", test.tool, nil), test.result)
		call, output := parsetest.Items(s, parse.ToolCall)[0], parsetest.Items(s, parse.ToolOutput)[0]
		parsetest.Equal(t, name, []any{output.Name, output.Content, call.Failed, call.ExitCode}, []any{test.tool, test.want, test.failed, test.exit})
	}
}

func TestReasonForARefusalIsANotice(t *testing.T) {
	const report = "The user doesn't want to proceed with this tool use."
	refusal := failure("c", report+" To tell you how to proceed, the user said:\nKeep it")
	for _, record := range []obj{refusal, refusal.with("userFeedback", "Keep it")} {
		s := readRecords(t, bash("c", "rm x"), record)
		parsetest.Equal(t, "story", story(s), []string{"tool_call: Bash", "tool_output: " + report, "[feedback]: Keep it"})
	}
}
