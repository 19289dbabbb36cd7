package droid

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/parsetest"
)

const (
	fixtures    = "../../testdata/droid/sessions/-home-dev-kiln/"
	mainID      = "6f2c8a14-9b3d-4e57-a0c1-7d5e3b9f2a68"
	subagentID  = "b41d7e93-2c6a-4f08-9e35-1a8c6d0f4b72"
	forkID      = "d09e5b37-4a1c-4d82-b6f9-3c7a2e8d5f10"
	compactedID = "2a7f0c65-8e4b-4391-8d26-9b1e5c3a7f04"
)

func fixture(t *testing.T, id string) *parse.Session {
	return parsetest.Read(t, Format, fixtures+id+".jsonl")
}

// obj is a JSON object: a line, or a part of one.
type obj map[string]any

var header = obj{"type": "session_start", "id": "s", "title": "New Session", "cwd": "/app"}

// message returns a line. A string stands for a block of text.
func message(role string, blocks ...any) obj {
	for i, block := range blocks {
		if text, isText := block.(string); isText {
			blocks[i] = obj{"type": "text", "text": text}
		}
	}
	return obj{"type": "message", "id": "m", "message": obj{"role": role, "content": blocks}}
}

func exchange(tool string, input obj, result string) []obj {
	return []obj{
		message("assistant", obj{"type": "tool_use", "id": "c", "name": tool, "input": input}),
		message("user", obj{"type": "tool_result", "tool_use_id": "c", "content": result}),
	}
}

func readLines(t *testing.T, settings string, lines ...obj) *parse.Session {
	t.Helper()
	var text strings.Builder
	for _, line := range lines {
		if err := json.NewEncoder(&text).Encode(line); err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	parsetest.Write(t, dir, "s.settings.json", settings)
	return parsetest.Read(t, Format, parsetest.Write(t, dir, "s.jsonl", text.String()))
}

func TestTheFixture(t *testing.T) {
	s := fixture(t, mainID)
	parsetest.Equal(t, "the header", []any{s.Title, s.Cwd, s.Branch, s.Resume.Commands, s.Working},
		[]any{"Kiln ramp rate", "/home/dev/kiln", "fix/ramp", [][]string{{"droid", "--resume", mainID}}, false})
	parsetest.Equal(t, "usage", s.Usage, &parse.Usage{Input: new(int64(900)), Cached: new(int64(52000)), CacheWrite: new(int64(8100)), Output: new(int64(1400))})
	calls, outputs := parsetest.Items(s, parse.ToolCall), parsetest.Contents(s, parse.ToolOutput)
	parsetest.Equal(t, "the failure", []any{calls[0].Failed, *calls[0].ExitCode, outputs[0]},
		[]any{true, 1, "FAILED test_ramp.py::test_rate - assert 200 == 100\n1 failed, 4 passed in 0.03s"})
	parsetest.Equal(t, "the question", calls[2].Questions, []parse.Question{{
		Header: "Unit", Text: "Which unit should the rate have?", Answers: []string{"Degrees an hour"},
		Options: []parse.Option{{Label: "Degrees an hour"}, {Label: "Degrees a minute"}},
	}})
	parsetest.Equal(t, "the verdict", calls[3].Proposal.Verdict, parse.Approved)
	parsetest.Equal(t, "the plan", calls[4].Plan, []parse.Step{parse.NewStep("Correct the factor", "in_progress"), parse.NewStep("Check the callers", "")})
	parsetest.Equal(t, "the diff", calls[5].Edits[0].Diff,
		"@@ -1,2 +1,2 @@\n def rate(degrees, minutes):\n-    return degrees * 120 / minutes\n+    return degrees * 60 / minutes\n")
	parsetest.Equal(t, "the sub-agent", []string{calls[6].Child, outputs[6]}, []string{subagentID, "Only schedule.py calls it."})
	failure := s.Turns[2].Items[1]
	parsetest.Equal(t, "the failed request", []any{failure.Name, failure.Failed, failure.Notice}, []any{"model provider unavailable", true, true})
}

func TestRelatives(t *testing.T) {
	child := fixture(t, subagentID)
	parsetest.Equal(t, "a sub-agent", []string{child.Parent, parsetest.Story(child)[0]}, []string{mainID, "agent: Find the callers of rate()."})

	fork := fixture(t, forkID)
	parsetest.Equal(t, "a fork", []any{fork.ForkedFrom, fork.Parent, *fork.Usage.Input, parsetest.Contents(fork, parse.User)},
		[]any{mainID, "", int64(30), []string{"Would a slower ramp suit porcelain?"}})

	compacted := fixture(t, compactedID)
	parsetest.Equal(t, "after a compaction", []any{compacted.ForkedFrom, *compacted.Usage.Input, *compacted.Usage.Output}, []any{mainID, int64(100), int64(90)})
	parsetest.Equal(t, "its wait", []any{compacted.Pending[0].Command, compacted.Pending[0].Certain}, []any{"rm -r schedules/old", false})
}

func TestAForkWithoutItsLastCopy(t *testing.T) {
	lines := []obj{parsetest.With(header, "parent", "origin", "forkedAtMessageId", "later"), message("user", "Go")}
	parsetest.Equal(t, "while it is copied", parsetest.Contents(readLines(t, "", lines...), parse.User), nil)
	parsetest.Equal(t, "once it has worked", parsetest.Contents(readLines(t, `{"tokenUsage":{"outputTokens":9}}`, lines...), parse.User), []string{"Go"})
}

func TestAnInheritedTotalIsUnknownWithoutItsOrigin(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(fixtures)); err != nil {
		t.Fatal(err)
	}
	for _, origin := range []string{"", `{"tokenUsage":{"inputTokens":99999}}`} {
		parsetest.Write(t, dir, mainID+".settings.json", origin)
		parsetest.Equal(t, origin, parsetest.Read(t, Format, filepath.Join(dir, compactedID+".jsonl")).Usage, nil)
	}
}

func TestWhoSpoke(t *testing.T) {
	s := readLines(t, `{"autonomyLevel":"high","tags":[{"name":"exec"}]}`, parsetest.With(header, "lastCwd", "/lib"),
		message("user", "<system-reminder>Old clients put this here.</system-reminder>", "Read @a.go", "Contents of /app/a.go (lines 1-2 of 2):\npackage a"),
		message("user", interruption), obj{"type": "agent_turn_outcome", "turnId": "m", "reason": "cancelled"},
		message("user", `{"type":"bash_result","command":"ls","stdout":"a.go\n","stderr":"","exitCode":0}`),
		message("user", "<system-notification>\nA skill.\n<skill filePath=\"x\">\n<name>review</name>\n</skill>\n</system-notification>\n\nthe tests"),
		message("user", "<system-notification>A task has ended.</system-notification>"))
	parsetest.Equal(t, "items", parsetest.Story(s), []string{
		"user: Read @a.go", "[interrupted]: ", "command: !ls\na.go", "command: /review the tests", "client: A task has ended.",
	})
	parsetest.Equal(t, "the rest", []any{s.Turns[0].Items[0].Paths, s.Folders, s.Scripted, s.AutoApproves, s.Untitled},
		[]any{[]string{"/app/a.go"}, []string{"/lib"}, true, true, true})
}

func TestCalls(t *testing.T) {
	call := func(tool string, input obj, result string) parse.Item {
		return parsetest.Items(readLines(t, "", append([]obj{header}, exchange(tool, input, result)...)...), parse.ToolCall)[0]
	}
	refused := call("ExitSpecMode", obj{"plan": "Do it"}, "Error: Plan not approved - remaining in Spec Mode.")
	parsetest.Equal(t, "a refused plan", []any{*refused.Proposal, refused.Failed}, []any{parse.Proposal{Text: "Do it", Verdict: parse.Refused}, true})

	edit := obj{"file_path": "a.go", "changes": []obj{{"old_str": "a", "new_str": "b"}, {"old_str": "c", "new_str": "d"}}}
	parsetest.Equal(t, "several changes", call("MultiEdit", edit, "{}").Edits, []parse.Edit{parse.EditFromDiff("/app/a.go", "@@\n-a\n+b\n@@\n-c\n+d\n")})
	parsetest.Equal(t, "a failed edit", call("MultiEdit", edit, `{"success":false}`).Edits[0].Status, parse.EditFailed)
	parsetest.Equal(t, "a call that still runs", call("MultiEdit", edit, "__TOOL_RESULT_PENDING__").Edits[0].Status, parse.EditWaiting)
	parsetest.Equal(t, "an early to-do list", call("TodoWrite", obj{"todos": []obj{{"content": "Go", "status": "completed"}}}, "").Plan,
		[]parse.Step{parse.NewStep("Go", "completed")})
}

func TestADiffWithLinesLeftOut(t *testing.T) {
	parsetest.Equal(t, "hunks", unifiedDiff(lazyjson.Value(`[
		{"type":"added","content":"a","lineNumber":{"new":1}}, {"type":"unchanged","content":"b","lineNumber":{"old":1,"new":2}},
		{"type":"unchanged","content":"... 7 unchanged lines ..."}, {"type":"removed","content":"c","lineNumber":{"old":9}}]`)),
		"@@ -1,1 +1,2 @@\n+a\n b\n@@ -9,1 +9,0 @@\n-c\n")
}

func TestATotalOfSeveralModelsNamesNone(t *testing.T) {
	by := func(model string) obj {
		return obj{"type": "message", "message": obj{"role": "assistant", "content": "Hi " + model, "modelId": model}}
	}
	const settings = `{"model":"set","tokenUsage":{"inputTokens":5}}`
	for want, replies := range map[string][]obj{"set": {by("")}, "a": {by("a")}, "": {by("a"), by("b")}} {
		s := readLines(t, settings, append([]obj{header, message("user", "Go")}, replies...)...)
		parsetest.Equal(t, "model", parsetest.Items(s, parse.TokenCount)[0].Model, want)
	}
}

func TestTheVariableNamesTheFolderAboveTheHome(t *testing.T) {
	for moved, want := range map[string]string{"": "/h/.factory/sessions", "/moved": "/moved/.factory/sessions"} {
		found := roots(parse.Env{OS: "linux", Home: "/h", Getenv: func(string) string { return moved }})
		parsetest.Equal(t, "root", filepath.ToSlash(found[0].Dir), want)
	}
}

func FuzzRead(f *testing.F) {
	parsetest.Fuzz(f, Format, fixtures+mainID+".jsonl", fixtures+forkID+".jsonl", fixtures+compactedID+".jsonl")
}
