package codex

import (
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func scriptEnds(id, how string, printed ...string) string {
	return returns(id, textParts(append([]string{"Script " + how + "\nWall time 0.1 seconds\nOutput:\n"}, printed...)...))
}

const printedFailure = `{"chunk_id":"1","wall_time_seconds":0.1,"exit_code":1,"output":"boom\n"}`

func TestScriptShowsWhatRanInIt(t *testing.T) {
	source := `text(await tools.exec_command({cmd: "make"})); text("note")`
	wantStory(t, readBody(t, starts("t"), custom("s", "exec", source), ran("t", "exec-1", "make", 1, "boom\n"),
		done("t", "McpToolCall", fields{"id": "exec-2", "server": "docs", "tool": "find", "arguments": fields{"q": "boom"}, "result": fields{"content": textParts("A page")}}),
		scriptEnds("s", "completed", printedFailure, "{}", "note")),
		"exec FAILED: make; find docs: boom", "exec_command in s FAILED: make", "tool_output in s FAILED: boom",
		"find in s: docs: boom", "tool_output in s: A page", "tool_output FAILED: note")

	// A legacy file has no reports of commands.
	wantStory(t, readBody(t, custom("s", "exec", source), scriptEnds("s", "completed", printedFailure)), "exec FAILED: make", "tool_output FAILED: boom")
	wantStory(t, readBody(t, custom("s", "exec", "text(x)"), scriptEnds("s", "failed", "x is not defined")), "exec FAILED: text(x)", "tool_output FAILED: x is not defined")
}

func TestLateReportFindsItsTurn(t *testing.T) {
	wantStory(t, readBody(t,
		starts("a"), custom("first", "exec", ""), returns("first", "Script running with cell ID 2\nWall time 1 seconds\nOutput:\n"), completes("a"),
		starts("b"), custom("second", "exec", ""), ran("a", "exec-1", "sleep 9", 1, ""), ran("gone", "exec-2", "ls", 0, "")),
		"exec FAILED: sleep 9", "tool_output FAILED:", "exec:", "exec_command in first FAILED: sleep 9", "tool_output in first FAILED:",
		"exec_command by client: ls", "tool_output:")
}

func TestPatchesInScripts(t *testing.T) {
	script := custom("s", "exec", "await tools.apply_patch("+toJSON(smallPatch)+")")
	changes := fields{"changes": fields{"/work/a.go": fields{"type": "update", "unified_diff": "@@\n-old\n+new\n"}}}
	report := done("t", "FileChange", with(fields{"id": "exec-1"}, changes))
	running := returns("s", "Script running with cell ID 2\nOutput:\n")
	for name, test := range map[string]struct {
		lines []string
		want  parse.EditStatus
	}{
		"applied":              {[]string{script, report, scriptEnds("s", "completed", "{}")}, ""},
		"applied, legacy":      {[]string{script, ev("patch_apply_end", changes, fields{"call_id": "exec-1"}), scriptEnds("s", "completed")}, ""},
		"applied, then throws": {[]string{script, report, scriptEnds("s", "failed", "oops")}, ""},
		"applied, no end yet":  {[]string{script, report}, ""},
		"no result":            {[]string{script}, parse.EditWaiting},
		"still running":        {[]string{script, running}, parse.EditWaiting},
		"rejected":             {[]string{script, scriptEnds("s", "failed", "apply_patch verification failed")}, parse.EditFailed},
		"rejected in a wait":   {[]string{script, running, calls("w", "wait", fields{"cell_id": "2"}), scriptEnds("w", "failed")}, parse.EditFailed},
		"through the shell":    {[]string{custom("s", "exec", "tools.exec_command({cmd: `"+heredoc+"`})")}, parse.EditWaiting},
		"shell fails later":    {[]string{custom("s", "exec", "tools.exec_command({cmd: `"+heredoc+"make`})"), ran("t", "exec-1", heredoc+"make", 2, applied)}, ""},
	} {
		parsetest.Equal(t, name, allEdits(readBody(t, append([]string{starts("t")}, test.lines...)...)), smallEdit("/work/a.go", test.want))
	}
}

func TestWaitingScript(t *testing.T) {
	session := readBody(t, starts("t"), custom("s", "exec", `// don't tools.nothing({cmd: "comment"})
const quote = /'/;
await tools.exec_command({cmd: "ls"});
await tools.update_plan({plan: [{status: 'completed', step: 'It\'s read'}, {"step": "Push \u{1F680}", "status": "in_progress"}]});
await tools.exec_command({cmd: 'git push', workdir: "/repo", justification: "Publish?"});`), ran("t", "exec-1", "ls", 0, ""))
	parsetest.Equal(t, "pending", session.Pending, []parse.Pending{{CallID: "s", Tool: "exec", Command: "git push", Cwd: "/repo", Reason: "Publish?", Since: noon, Seq: 3, LikelyAfter: 30 * time.Second}})
	parsetest.Equal(t, "plan", parsetest.Items(session, parse.ToolCall)[0].Plan, []parse.Step{
		{Text: "It's read", Status: parse.StepCompleted}, {Text: "Push 🚀", Status: parse.StepInProgress},
	})
}
