package qwen

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

const (
	project      = "../../testdata/qwen/projects/-home-dev-orchard/"
	mainID       = "3e8b5c27-6d14-4a90-b7f3-0c5a9e2d4f81"
	childID      = "agent-Explore-call_60"
	mainPath     = project + "chats/" + mainID + ".jsonl"
	forkPath     = project + "chats/a7c41f08-5b2e-4d63-9c17-8e0f3b6d2a95.jsonl"
	subagentPath = project + "subagents/" + mainID + "/" + childID + ".jsonl"
)

// obj is a JSON object: a line, or a part of one.
type obj map[string]any

// message returns a line. A string stands for a part with text.
func message(kind string, parts ...any) obj {
	for i, part := range parts {
		if text, isText := part.(string); isText {
			parts[i] = obj{"text": text}
		}
	}
	return obj{"type": kind, "message": obj{"parts": parts}}
}

func system(subtype string, payload obj) obj {
	return obj{"type": "system", "subtype": subtype, "systemPayload": payload}
}

func call(id, tool string, args obj) obj {
	return obj{"functionCall": obj{"id": id, "name": tool, "args": args}}
}

func result(id, tool, output string) obj {
	return message("tool_result", obj{"functionResponse": obj{"id": id, "name": tool, "response": obj{"output": output}}})
}

func readLines(t *testing.T, lines ...obj) *parse.Session { return readIn(t, t.TempDir(), lines...) }

// readIn numbers the lines from 1, and makes each the child of the one before, unless it says otherwise.
func readIn(t *testing.T, home string, lines ...obj) *parse.Session {
	t.Helper()
	text := ""
	for i, line := range lines {
		if line = parsetest.With(line, "uuid", fmt.Sprint(i+1), "sessionId", "s", "cwd", "/app"); line["parentUuid"] == nil {
			line["parentUuid"] = fmt.Sprint(i)
		}
		encoded, err := json.Marshal(line)
		if err != nil {
			t.Fatal(err)
		}
		text += string(encoded) + "\n"
	}
	return parsetest.Read(t, Format, parsetest.Write(t, home, "projects/-app/chats/s.jsonl", text))
}

func TestTheFixture(t *testing.T) {
	s := parsetest.Read(t, Format, mainPath)
	parsetest.Equal(t, "the header", []any{s.Title, s.Cwd, s.Branch, s.Resume.Commands, s.Working},
		[]any{"Frost alarm margin", "/home/dev/orchard", "fix/frost", [][]string{{"qwen", "--resume", mainID}}, false})
	parsetest.Equal(t, "usage, with the compaction and without the sub-agent", s.Usage,
		&parse.Usage{Input: new(int64(1300)), Cached: new(int64(11700)), Output: new(int64(650))})
	prompt := s.Turns[0].Items[0]
	parsetest.Equal(t, "the prompt", []any{prompt.Content, prompt.Paths, len(prompt.Images)},
		[]any{"The frost alarm in @frost.py rings far too late at night", []string{"/home/dev/orchard/frost.py"}, 1})
	calls, outputs := parsetest.Items(s, parse.ToolCall), parsetest.Contents(s, parse.ToolOutput)
	parsetest.Equal(t, "the failure", []any{calls[0].Failed, *calls[0].ExitCode, outputs[0]},
		[]any{true, 1, "FAILED test_frost.py::test_margin - assert False\n1 failed, 2 passed in 0.02s"})
	parsetest.Equal(t, "the answer and the verdict", []any{calls[2].Questions[0].Answers, calls[3].Proposal.Verdict}, []any{[]string{"Two degrees"}, parse.Approved})
	parsetest.Equal(t, "the plan", calls[4].Plan[0], parse.NewStep("Raise the threshold", "in_progress"))
	parsetest.Equal(t, "the edit", calls[5].Edits, []parse.Edit{
		parse.EditFromDiff("/home/dev/orchard/frost.py", "@@ -1,2 +1,2 @@\n def alarm(celsius):\n-    return celsius < 0\n+    return celsius < 2\n"),
	})
	parsetest.Equal(t, "the sub-agent", calls[6].Child, childID)
	parsetest.Equal(t, "the refusal", []any{calls[9].Failed, calls[9].ExitCode == nil, s.Turns[1].Withdrawn, s.Turns[2].Withdrawn}, []any{true, true, true, false})
	parsetest.Equal(t, "the notices", parsetest.Contents(s, parse.Meta), []string{"429 Too many requests.", "Primary request and intent: Ring before frost.", "/compress"})
}

func TestARequestBetweenTurnsIsNoContextSize(t *testing.T) {
	request := func(input int) obj {
		return system("ui_telemetry", obj{"uiEvent": obj{"event.name": "qwen-code.api_response", "input_token_count": input}})
	}
	counts := parsetest.Items(readLines(t, message("user", "Go"), request(9000), message("assistant", "Done"), request(50)), parse.TokenCount)
	parsetest.Equal(t, "sizes", []int64{counts[0].ContextSize(), counts[1].ContextSize()}, []int64{9000, 0})
}

func TestRelatives(t *testing.T) {
	child := parsetest.Read(t, Format, subagentPath)
	parsetest.Equal(t, "a sub-agent", []any{child.ID, child.Parent, child.Title, parsetest.Story(child)[0], *child.Usage.Output, len(child.Resume.Commands)},
		[]any{childID, mainID, "Find callers", "agent: Find the callers of alarm().", int64(100), 0})

	fork := parsetest.Read(t, Format, forkPath)
	parsetest.Equal(t, "a fork", []any{fork.ForkedFrom, *fork.Usage.Output, parsetest.Contents(fork, parse.User)}, []any{mainID, int64(50), []string{"Clear the old readings"}})
	parsetest.Equal(t, "its wait", []any{fork.Pending[0].Command, fork.Pending[0].Certain, fork.Working}, []any{"rm -r readings/old", false, true})
}

func TestTheFirstReleases(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/qwen/tmp/*/chats/*.json")
	s := parsetest.Read(t, Format, paths[0])
	parsetest.Equal(t, "the chat", []any{s.Agent, parsetest.Contents(s, parse.Assistant), s.Usage.LowerBound, len(s.Resume.Commands)},
		[]any{"qwen", []string{"In late winter."}, parse.AllLow, 0})
}

func TestWhoSpoke(t *testing.T) {
	s := readLines(t,
		message("user", "<system-reminder>Plan mode is on.</system-reminder>", "Look", "<qwen:user-prompt-submit-context>\nA hook\n</qwen:user-prompt-submit-context>"),
		parsetest.With(message("user", "[The user says]: faster"), "subtype", "mid_turn_user_message", "systemPayload", obj{"displayText": "faster"}),
		parsetest.With(message("user", "Check the build"), "subtype", "cron"),
		system("slash_command", obj{"phase": "invocation", "rawCommand": "/review a.go", "sentToModel": true}),
		system("slash_command", obj{"phase": "result", "rawCommand": "/review a.go"}),
		message("user", "Review a.go with care."),
		message("user", "/stats"), system("slash_command", obj{"phase": "result", "rawCommand": "/stats"}),
		message("user", "Thanks"))
	var got []string
	for _, prompt := range parsetest.Items(s, parse.User) {
		got = append(got, string(prompt.Origin)+":"+prompt.Content)
	}
	parsetest.Equal(t, "prompts", got, []string{":Look", ":faster", "client:Check the build", "command:/review a.go", "command:/stats", ":Thanks"})
}

func TestARewindIntoTheCopiesOfAFork(t *testing.T) {
	s := readLines(t, parsetest.With(message("user", "Copied"), "forkedFrom", obj{"sessionId": "origin"}), message("user", "Own"),
		parsetest.With(system("rewind", obj{}), "parentUuid", "0"), message("user", "Anew"))
	parsetest.Equal(t, "withdrawn", []bool{s.Turns[0].Withdrawn, s.Turns[1].Withdrawn}, []bool{true, false})
}

func TestCallsWithoutIDsOfTheirOwn(t *testing.T) {
	const report = "Command: x\nDirectory: (root)\nOutput: %s\nError: (none)\nExit Code: %d\nSignal: (none)"
	for _, id := range []string{"", "call_0"} {
		run := message("assistant", call(id, shellTool, obj{"command": "x"}))
		s := readLines(t, message("user", "Go"), run, result(id, shellTool, fmt.Sprintf(report, "no", 1)), run, result(id, shellTool, fmt.Sprintf(report, "yes", 0)))
		calls := parsetest.Items(s, parse.ToolCall)
		parsetest.Equal(t, "failed", []bool{calls[0].Failed, calls[1].Failed}, []bool{true, false})
		parsetest.Equal(t, "outputs", parsetest.Contents(s, parse.ToolOutput), []string{"no", "yes"})
	}
}

func TestResults(t *testing.T) {
	answered := func(tool string, args obj, output string) parse.Item {
		return parsetest.Items(readLines(t, message("assistant", call("c", tool, args)), result("c", tool, output)), parse.ToolCall)[0]
	}
	refused := answered("exit_plan_mode", obj{"plan": "Do it"}, "Plan execution was not approved. Remaining in plan mode.")
	parsetest.Equal(t, "a refused plan", []any{refused.Proposal.Verdict, refused.Failed}, []any{parse.Refused, true})
	parsetest.Equal(t, "a background agent", answered("agent", obj{}, "Background agent launched successfully.\ntask_id: my.helper-c (internal ID)").Child, "agent-my_helper-c")
	question := obj{"questions": []obj{{"header": "A", "question": "Which?", "options": []string{"x", "y"}}, {"header": "B", "question": "Why?"}}}
	asked := answered("ask_user_question", question, "User has provided the following answers:\n\n**A**: x, y\n**B**: well, because").Questions
	parsetest.Equal(t, "answers", [][]string{asked[0].Answers, asked[1].Answers}, [][]string{{"x", "y"}, {"well, because"}})
}

func TestALongOutputIsShownWhole(t *testing.T) {
	home := t.TempDir()
	parsetest.Write(t, home, fmt.Sprintf("tmp/%x/grep_1.output", sha256.Sum256([]byte("/app"))), "all of it")
	parsetest.Write(t, home, "settings.json", "a key")
	const note = "Tool output was too large and has been truncated.\nThe full output has been saved to: "
	for mentioned, want := range map[string]string{"/old/home/grep_1.output": "all of it", "../../settings.json": note + "../../settings.json"} {
		s := readIn(t, home, message("assistant", call("c", "grep_search", obj{})), result("c", "grep_search", note+mentioned))
		parsetest.Equal(t, mentioned, parsetest.Contents(s, parse.ToolOutput), []string{want})
	}
}

func TestThoughtsCountOnceForAnyProvider(t *testing.T) {
	for _, output := range []int{20, 30} { // without the thoughts, and with them
		usage := obj{"promptTokenCount": 100, "candidatesTokenCount": output, "thoughtsTokenCount": 10, "totalTokenCount": 130}
		parsetest.Equal(t, "output", *readLines(t, parsetest.With(message("assistant", "Hi"), "usageMetadata", usage)).Usage.Output, 30)
	}
}

func TestRoots(t *testing.T) {
	home := t.TempDir()
	dirs := func(variables map[string]string) (found []string) {
		for _, root := range roots(parse.Env{OS: "linux", Home: home, Getenv: func(name string) string { return variables[name] }}) {
			below, _ := filepath.Rel(home, root.Dir)
			found = append(found, filepath.ToSlash(below))
		}
		return found
	}
	parsetest.Equal(t, "by default", dirs(nil), []string{".qwen/projects", ".qwen/tmp"})
	parsetest.Equal(t, "another home", dirs(map[string]string{"QWEN_HOME": "~/q"}), []string{"q/projects", ".qwen/tmp"})
	parsetest.Write(t, home, ".qwen/settings.json", "// mine\n"+`{"advanced": {"runtimeOutputDir": "~/set"}}`)
	parsetest.Equal(t, "a setting", dirs(nil), []string{".qwen/projects", "set/projects", ".qwen/tmp"})
	parsetest.Equal(t, "a variable", dirs(map[string]string{"QWEN_RUNTIME_DIR": filepath.Join(home, "run")}), []string{".qwen/projects", "run/projects", ".qwen/tmp"})
}

func FuzzRead(f *testing.F) { parsetest.Fuzz(f, Format, mainPath, forkPath, subagentPath) }
