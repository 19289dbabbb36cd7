package codex

import (
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

const document = `{
  "session": {"timestamp": "2025-04-20T10:00:00.000Z", "id": "old-one", "instructions": ""},
  "items": [
    {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "List files"}]},
    {"type": "local_shell_call", "call_id": "c", "action": {"type": "exec", "command": ["ls", "my dir"]}},
    {"type": "local_shell_call_output", "call_id": "c", "output": "{\"output\":\"a.txt\",\"metadata\":{\"exit_code\":0}}"},
    {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "One file."}]}
  ]
}`

var bareLines = []string{
	`{"id":"` + threadID + `","timestamp":"2025-08-01T09:30:00.000Z","instructions":null}`,
	`{"record_type":"state"}`,
	`{"type":"message","id":null,"role":"user","content":[{"type":"input_text","text":"<environment_context>\n<cwd>/old</cwd>\n</environment_context>"}]}`,
	`{"type":"message","role":"user","content":[{"type":"input_text","text":"# AGENTS.md instructions for /old"},{"type":"input_text","text":"<div> breaks"}]}`,
	`{"type":"reasoning","summary":[{"type":"summary_text","text":"Hm."}],"content":null}`,
	`{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Fixed."}]}`,
}

func TestDocument(t *testing.T) {
	path := parsetest.Write(t, t.TempDir(), "rollout-2025-04-20-old-one.json", document)
	parsetest.Conform(t, Format, path)
	session := parsetest.Read(t, Format, path)
	wantStory(t, session, "user: List files", "local_shell: ls 'my dir'", "tool_output: a.txt", "assistant: One file.")
	parsetest.Equal(t, "facts", []any{session.ID, session.StartedAt}, []any{"old-one", time.Date(2025, 4, 20, 10, 0, 0, 0, time.UTC)})

	cut := parsetest.Read(t, Format, parsetest.Write(t, t.TempDir(), "rollout-cut.json", document[:strings.Index(document, `"my dir"`)]))
	wantStory(t, cut, "user: List files")
	parsetest.Equal(t, "errors", len(cut.Errors), 1)
}

func TestBare(t *testing.T) {
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	time.Local = time.FixedZone("east", 2*60*60)
	session := readFile(t, bareLines...)
	wantStory(t, session, "user: <div> breaks", "thought: Hm.", "assistant: Fixed.")
	parsetest.Equal(t, "cwd", session.Cwd, "/old")
	parsetest.Equal(t, "start, saved as local time", session.StartedAt, time.Date(2025, 8, 1, 7, 30, 0, 0, time.UTC))
	parsetest.Equal(t, "usage", session.Usage, nil)
	parsetest.Equal(t, "resume", session.Resume, parse.Resume{})
}

func TestEachMessageShowsOnce(t *testing.T) {
	session := readBody(t,
		message("developer", "Rules"), message("user", "# AGENTS.md instructions for /work"), message("user", "<new_kind>of context</new_kind>"),
		uses("first"), message("user", "continue"), asks("continue"), says("A"), message("assistant", "A"),
		uses("second"), asks("continue"), message("assistant", "B"), says("B"), message("user", "continue"),
		ev("task_complete", fields{"last_agent_message": "B"}))
	wantStory(t, session, "user: continue", "assistant: A", "user: continue", "assistant: B")
	parsetest.Equal(t, "meta", metaNames(session), []string{"Session", "Instructions", "AGENTS.md", "Context", "Turn context", "Turn context", "Turn complete"})
	replies := parsetest.Items(session, parse.Assistant)
	parsetest.Equal(t, "models", []string{replies[0].Model, replies[1].Model}, []string{"first", "second"})
}

func TestPaginatedMessages(t *testing.T) {
	wantStory(t, readBody(t,
		done("t", "UserMessage", fields{"content": []fields{{"type": "text", "text": "# Plan\u2028it"}, {"type": "skill", "name": "s"}}}),
		done("t", "Reasoning", fields{"summary_text": []string{}, "raw_content": []string{}}),
		done("t", "Reasoning", fields{"summary_text": []string{"One", "Two"}}),
		resp("reasoning", fields{"summary": textParts("One", "Two")}),
		done("t", "Plan", fields{"text": "1. Do it"}),
		calls("c", "send_message_to_user_async", fields{"message": "Soon"}),
		done("t", "AgentMessage", fields{"id": "c", "content": []fields{{"type": "Text", "text": "Soon"}}}),
	), "user: # Plan\u2028it", "thought: One\n\nTwo", "assistant: 1. Do it", "send_message_to_user_async:", "assistant: Soon")
}

func TestEditorContext(t *testing.T) {
	text := "# Context from my IDE setup:\n\n## Active file: a.go\n\n## My request for Codex:\n    Rename it \n\n"
	session := readBody(t, message("user", text), asks(text))
	parsetest.Equal(t, "prompt", parsetest.Contents(session, parse.User), []string{"    Rename it \n"})
	parsetest.Equal(t, "meta", metaNames(session), []string{"Session", "Editor context"})
}

func TestImagesComeFromTheModelsCopy(t *testing.T) {
	seen := resp("message", fields{"role": "user", "content": []fields{
		{"text": "<image name=[Image #1]>"}, {"type": "input_image", "image_url": "data:image/png;base64,cGl4ZWxz"}, {"text": "</image>"}, {"text": "Look"},
	}})
	typed := ev("user_message", fields{"message": "Look", "local_images": []string{"shot.png"}})
	for _, lines := range [][]string{{head(), seen, typed}, {head(), typed, seen}} {
		src := &parse.Source{Path: writeRollout(t, t.TempDir(), today, threadID, lines...)}
		prompt := parsetest.Items(parsetest.Read(t, Format, src.Path), parse.User)[0]
		if len(prompt.Images) != 1 || prompt.Images[0].Data != "" {
			t.Fatalf("want one image held as a span, got %v", prompt.Images)
		}
		image, err := src.Inline(prompt.Images[0])
		parsetest.Equal(t, "image", []any{image, err}, []any{parse.Image{MediaType: "image/png", Data: "cGl4ZWxz"}, nil})
		parsetest.Equal(t, "paths", prompt.Paths, []string{"/work/shot.png"})
	}
}

func TestShellCommandsOfThePerson(t *testing.T) {
	asMessage := message("user", "<user_shell_command>\n<command>\nmake\n</command>\n<result>\nExit code: 2\nDuration: 1 seconds\nOutput:\nno </result> rule\n\n</result>\n</user_shell_command>")
	asEvent := done("t", "CommandExecution", fields{"source": "user_shell", "command": []string{"zsh", "-lc", "make"}, "exit_code": 2, "aggregated_output": "no </result> rule\n"})
	const shown = "user by command FAILED: !make\nno </result> rule"
	wantStory(t, readBody(t, asMessage, asMessage), shown, shown)
	session := readBody(t, asEvent, asMessage, asEvent, asMessage)
	wantStory(t, session, shown, shown)
	parsetest.Equal(t, "command", session.Turns[1].Items[0].Command, "make")
}

func TestOddRecordsCostNothingElse(t *testing.T) {
	session := readFile(t, `{"timestamp":"2026-03-10T12:00:00Z","type":"session_m`,
		line("turn_context", fields{"cwd": "/late", "model": 5}),
		ev("user_message", fields{"message": strings.Repeat("long ", 50_000), "images": nil, "local_images": "x"}),
		ev("token_count", fields{"info": nil}), resp("message", fields{"role": "user", "content": nil}),
		line("hologram", nil), ev("weather"), done("t", "Dance", fields{}), says("Still here"))
	parsetest.Equal(t, "replies", parsetest.Contents(session, parse.Assistant), []string{"Still here"})
	parsetest.Equal(t, "facts", []any{session.ID, session.Cwd, len(session.Turns), session.Errors[0].Line}, []any{threadID, "/late", 2, 1})
	parsetest.Equal(t, "unknown", session.Unknown, map[string]int{"hologram": 1, "weather": 1, "Dance": 1})
}

func TestRollback(t *testing.T) {
	rollBack := func(turns int) string { return ev("thread_rolled_back", fields{"num_turns": turns}) }
	shell := message("user", "<user_shell_command>\n<command>\nls\n</command>\n<result>\n</result>")
	session := readBody(t, asks("kept"), asks("gone later"), asks("gone"), counts(5, 5), shell, rollBack(1), asks("gone too"), rollBack(2), asks("live"))
	var withdrawn []bool
	for _, turn := range session.Turns[1:] {
		withdrawn = append(withdrawn, turn.Withdrawn)
	}
	parsetest.Equal(t, "withdrawn", withdrawn, []bool{false, true, true, true, true, false})
	parsetest.Equal(t, "tokens stay spent", *session.Usage.Output, 5)
	parsetest.Equal(t, "more than there are", readBody(t, asks("a"), rollBack(9)).Turns[1].Withdrawn, true)
}

func TestCompactionIsOneMarker(t *testing.T) {
	compacted := line("compacted", fields{"message": summaryPreamble + " and so on:\nSo far.", "replacement_history": []fields{{"type": "message", "role": "user", "content": textParts("old")}}})
	const pairedNotice = "Context compacted: So far."
	wantStory(t, readBody(t, message("assistant", "So far."), compacted, ev("context_compacted"), compacted, done("t", "ContextCompaction", fields{})), pairedNotice, pairedNotice)
	wantStory(t, readBody(t, ev("context_compacted"), compacted), pairedNotice)
	wantStory(t, readBody(t, line("compacted", fields{"message": ""}), ev("context_compacted")), "Context compacted: Earlier turns were replaced by a summary.")
}

func TestFailedAndInterruptedTurns(t *testing.T) {
	failure := fields{"message": `{"error": {"message": "Overloaded."}}`}
	wantStory(t, readBody(t, ev("error", failure), ev("task_complete", fields{"error": failure}),
		message("user", "<turn_aborted>\n</turn_aborted>"), ev("turn_aborted", fields{"reason": "interrupted"}),
	), "Error FAILED: Overloaded.", "Interrupted: The turn was interrupted.")
}

func TestReview(t *testing.T) {
	enter := ev("entered_review_mode", fields{"user_facing_hint": "current changes"})
	exit := ev("exited_review_mode", fields{"review_output": fields{"overall_explanation": "One bug.", "findings": []fields{
		{"title": "Off by one", "body": "Use <.", "code_location": fields{"absolute_file_path": "/work/a.go", "line_range": fields{"start": 7}}},
	}}})
	wantStory(t, readBody(t, enter, asks("Review"), asks("Review"), ran("t", "c", "git diff", 0, "+x"), exit, asks("Thanks")),
		"user by command: Review", "exec_command by agent: git diff", "tool_output: +x",
		"Review finished: One bug.\n\nOff by one (/work/a.go:7)\nUse <.", "user: Thanks")
	wantStory(t, readBody(t, enter, exit, says("One bug.")), "Review started: current changes", "assistant: One bug.")
	wantStory(t, readBody(t, enter, asks("Review"), message("user", "After a crash"), asks("After a crash")), "user by command: Review", "user: After a crash")
}

func TestWorking(t *testing.T) {
	call := calls("c", "shell_command", fields{"command": "make"})
	for name, test := range map[string]struct {
		lines []string
		want  bool
	}{
		"open task":               {[]string{starts("t"), asks("a"), says("b")}, true},
		"completed":               {[]string{starts("t"), asks("a"), completes("t")}, false},
		"report after the end":    {[]string{starts("t"), custom("c", "exec", ""), completes("t"), ran("t", "exec-1", "ls", 0, "")}, false},
		"no tasks, after a call":  {[]string{asks("a"), says("b"), call, returns("c", exits(0, ""))}, true},
		"no tasks, after a reply": {[]string{asks("a"), says("b"), counts(1, 1)}, false},
		"interrupted":             {[]string{asks("a"), call, ev("turn_aborted")}, false},
	} {
		parsetest.Equal(t, name, readBody(t, test.lines...).Working, test.want)
	}
}
