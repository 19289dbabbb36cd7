package cline

import (
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestWhoSpokeInASession(t *testing.T) {
	s := readSessionOf(t, obj{"interactive": false, "metadata": obj{"title": "Mention </user"}},
		typed("<mode_notice>The user switched modes.</mode_notice>\nMention </user_input> here"),
		sent("[SYSTEM] Finish.").with("metadata", obj{"userRunSpan": 0}),
		sent("From a hook").with("metadata", obj{"displayRole": "system"}),
		typed(planApproval+" Continue."),
		sent(`<user_input mode="yolo"><user_command slash="review">Long instructions</user_command> a.go</user_input>`),
		replied(use("a", "submit_and_exit", obj{"summary": "Done"})), sent(resultOf("a", "Submitted")))
	parsetest.Equal(t, "items", parsetest.Story(s), []string{
		"user: Mention </user_input> here", "client: " + planApproval + " Continue.", "command: /review a.go", "assistant: Done",
	})
	parsetest.Equal(t, "scripted, auto-approving, untitled, working", []bool{s.Scripted, s.AutoApproves, s.Untitled, s.Working}, []bool{true, true, true, false})
}

func TestABatchOfCommands(t *testing.T) {
	s := readSessionOf(t, obj{}, typed("Go"),
		replied(use("a", runCommands, obj{"commands": []any{"one", obj{"command": "two", "args": []string{"-x"}}}})),
		sent(resultOf("a", []obj{{"query": "one", "result": "1\n", "success": true}, {"query": "two -x", "result": "", "error": "Command exited with code 3", "success": false}})))
	call := parsetest.Items(s, parse.ToolCall)[0]
	parsetest.Equal(t, "the call", []any{call.Command, call.Failed, *call.ExitCode}, []any{"one\ntwo -x", true, 3})
	parsetest.Equal(t, "the output", parsetest.Contents(s, parse.ToolOutput), []string{"$ one\n1\n\n$ two -x\nCommand exited with code 3"})
}

func TestCopiesAreLeftOut(t *testing.T) {
	at := func(second int) time.Time { return time.UnixMilli(startTime + 1000*int64(second) - 1) }
	imported := obj{"importedFrom": obj{"sourceSessionId": "claude-1", "importedAt": at(1)}}
	for want, manifest := range map[string]obj{
		"claude-1": {"metadata": obj{"importedFrom": obj{"sourceSessionId": "claude-1", "importedAt": at(2)}}},
		"s0":       {"metadata": imported.with("fork", obj{"forkedFromSessionId": "s0", "forkedAt": at(2)})},
		"s9":       {"started_at": at(2), "metadata": imported.with("restoredFromSessionId", "s9")},
	} {
		s := readSessionOf(t, manifest, typed("Old"), replied("Copied").with("metrics", obj{"inputTokens": 9}), typed("New"))
		parsetest.Equal(t, want, []any{s.ForkedFrom, parsetest.Story(s), s.Usage == nil}, []any{want, []string{"user: New"}, true})
	}
	parsetest.Equal(t, "a mere import is unlisted", readSessionOf(t, obj{"metadata": imported}, typed("Old")).Unlisted, true)
}

func TestAConvertedTask(t *testing.T) {
	s := readSessionOf(t, obj{}, opening, replied("Looking.\n"+command("one")), commandResult("one", "<feedback>\nprinted\n</feedback>"),
		replied("<attempt_completion><result>Done</result></attempt_completion>").with("metrics", obj{"inputTokens": 30, "cacheReadTokens": 20, "outputTokens": 4}),
		sent("[attempt_completion] Result:", "The user has provided feedback.\n<feedback>\nMore\n</feedback>"),
		obj{"role": "user", "content": conversionWarning + ", so take care."}, typed("And now?"), replied("Write "+command("two")))
	parsetest.Equal(t, "items", parsetest.Story(s), []string{
		"user: Go", "assistant: Looking.", "tool_call: execute_command", "tool_output: <feedback>\nprinted\n</feedback>", "assistant: Done",
		"user: More", "user: And now?", "assistant: Write " + command("two"),
	})
	parsetest.Equal(t, "tokens", tokens(s.Usage), [4]int64{10, 20, 0, 4})

	task := readFolder(t, "tasks/s1/", rowsName, timed([]obj{say("task", "Go")}))
	parsetest.Equal(t, "it supersedes the task", s.Copy.Of == task.Copy.Of && s.Copy.Rank > task.Copy.Rank, true)
}

func TestASessionWaitsOnlyWhileItsManifestSaysSo(t *testing.T) {
	for status, want := range map[string][]bool{"pending": {true}, "running": {false}, "completed": nil} {
		var certain []bool
		for _, wait := range readSessionOf(t, obj{"status": status}, typed("Go"), replied(use("a", runCommands, obj{"commands": "make"}))).Pending {
			certain = append(certain, wait.Certain)
		}
		parsetest.Equal(t, status, certain, want)
	}
}
