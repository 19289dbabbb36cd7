package kimi

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestCalls(t *testing.T) {
	home := t.TempDir()
	parsetest.Write(t, home, folder+"agents/main/tool-results/Bash-1.txt", "all of it")
	s := readAgent(t, home, mainAgent, obj{}, user("Go"),
		use("0", "Bash", obj{"command": "make"}), result("0", "no\nCommand failed with exit code: 2.", true),
		use("0", "Edit", obj{"path": "a.go", "old_string": "x", "new_string": "y"}), result("0", "Replaced", false),
		use("1", "Read", obj{"path": "b.go"}, "display", obj{"path": "/elsewhere/b.go"}),
		use("2", "TodoList", obj{"todos": []obj{{"title": "One", "status": "done"}}}),
		use("3", "Bash", obj{"command": "yes"}), result("3", "Tool output exceeded 50000 characters.\noutput_path: /old/tool-results/Bash-1.txt\nnext_step: Read", false),
		use("4", "Bash", obj{"command": "cat"}), result("4", "Tool output exceeded it.\noutput_path: ../../../state.json", false))
	all := calls(s)
	parsetest.Equal(t, "a failure", []any{all[0].Command, all[0].Failed, all[0].ExitCode}, []any{"make", true, new(2)})
	parsetest.Equal(t, "an edit with the same id", all[1].Edits, []parse.Edit{{Path: project + "/a.go", Diff: "@@\n-x\n+y\n", Added: 1, Removed: 1}})
	parsetest.Equal(t, "others", []any{all[2].Paths, all[3].Plan}, []any{[]string{"/elsewhere/b.go"}, []parse.Step{{Text: "One", Status: parse.StepCompleted}}})
	parsetest.Equal(t, "outputs", parsetest.Contents(s, parse.ToolOutput), []string{"no", "Replaced", "all of it", "Tool output exceeded it.\noutput_path: ../../../state.json"})
}

func TestPlansAndQuestions(t *testing.T) {
	for output, want := range map[string]parse.Proposal{
		"Exited plan mode. ## Approved Plan:\nDo it":    {Text: "Do it", Verdict: parse.Approved},
		"User rejected the plan. Feedback:\n\nToo long": {Text: "Do it", Verdict: parse.Refused, Reason: "Too long"},
		"Plan approval dismissed.":                      {Text: "Do it"},
	} {
		call := calls(readRecords(t, user("Go"), use("1", planTool, obj{}, "display", obj{"plan": "Do it"}), result("1", output, false)))[0]
		parsetest.Equal(t, output, []any{*call.Proposal, call.Failed}, []any{want, want.Verdict == parse.Refused})
	}
	options := []obj{{"label": "A"}, {"label": "B"}}
	asked := calls(readRecords(t, user("Go"), use("1", questionTool, obj{"questions": []obj{{"question": "One?", "options": options}, {"question": "Two?", "options": options}}}),
		result("1", `{"answers":{"One?":"A, B","Two?":"A, but later"}}`, false)))[0].Questions
	parsetest.Equal(t, "answers", [][]string{asked[0].Answers, asked[1].Answers}, [][]string{{"A", "B"}, {"A, but later"}})
}

func TestWaits(t *testing.T) {
	approval := record("interaction.request", "id", "q", "kind", "approval", "toolCallId", "1",
		"request", obj{"toolName": "Bash", "action": "Running", "display": obj{"command": "rm x", "cwd": "/tmp"}})
	wait := readRecords(t, user("Go"), approval).Pending[0]
	parsetest.Equal(t, "an approval", []any{wait.Certain, wait.Tool, wait.Command, wait.Cwd, wait.Seq}, []any{true, "Bash", "rm x", "/tmp", 2})

	questions := obj{"questions": []obj{{"question": "Which?"}}}
	s := readRecords(t, user("Go"), use("1", questionTool, questions), approval.with("kind", "question", "request", questions))
	parsetest.Equal(t, "a question", []any{s.Pending[0].Question, s.Pending[0].Reason, len(story(s))}, []any{true, "Which?", 2})

	refusal := record("interaction.resolved", "id", "q", "response", obj{"decision": "rejected", "feedback": "Keep it"})
	parsetest.Equal(t, "a refusal", story(readRecords(t, user("Go"), approval, refusal)), []string{"user: Go", "[feedback]: Keep it"})
	for _, end := range []obj{refusal, result("1", "", false), record("turn.cancel"), record("turn.ended"), user("Next")} {
		parsetest.Equal(t, "waits after "+parsetest.JSON(end), len(readRecords(t, user("Go"), approval, end).Pending), 0)
	}
	s = readRecords(t, user("Go"), use("1", "Bash", obj{"command": "make"}))
	parsetest.Equal(t, "a running command", []any{s.Working, len(s.Pending)}, []any{true, 0})
}
