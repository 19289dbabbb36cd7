package codex

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

// inBothGenerations reads a prompt as a legacy event and as a paginated one.
func inBothGenerations(t *testing.T, prompt string, want ...string) {
	t.Helper()
	wantStory(t, readBody(t, asks(prompt)), want...)
	wantStory(t, readBody(t, done("t", "UserMessage", fields{"content": []fields{{"type": "text", "text": prompt}}})), want...)
}

func TestEnvelopesAreNotThePersons(t *testing.T) {
	for prompt, want := range map[string]string{
		"<heartbeat>\n<automation_id>a</automation_id>\n<instructions>Check CI</instructions>\n</heartbeat>": "user by client: Check CI",
		"<codex_delegation><input>Fix a &amp; b</input></codex_delegation>":                                  "user by agent: Fix a & b",
		`<hook_prompt hook_run_id="1">Run the tests</hook_prompt>`:                                           "user by client: Run the tests",
		"Automation: Triage\nAutomation ID: triage\n\nSort the issues":                                       "user by client: Automation: Triage\nAutomation ID: triage\n\nSort the issues",
		"<heartbeat> is the tag to parse":                                                                    "user: <heartbeat> is the tag to parse",
		"Implement the plan.":                                                                                "user: Implement the plan.",
	} {
		inBothGenerations(t, prompt, want)
	}
}

func TestWhatThePersonWroteWithinAClientsContext(t *testing.T) {
	for prompt, want := range map[string]string{
		"# Files mentioned by the user:\n\n## a.png: C:\\a.png\n\n## My request:\nShrink it\n":                                     "user: Shrink it",
		"# Diff comments:\n\n## Comment 1\nFile: a.go\nLines: 3-4\nComment:\nWhy a map?\n\n## My request for Codex:\n":             "user: a.go:3-4: Why a map?",
		"# Browser comments:\n\n## User Comment 1\nPage URL: http://localhost/\nComment:\nToo wide\n\n## My request:\nFix these\n": "user: http://localhost/: Too wide\n\nFix these",
		"Some notes\n## My request:\nShrink it": "user: Some notes\n## My request:\nShrink it",
	} {
		inBothGenerations(t, prompt, want)
	}
}

func TestMessagesWithoutEvents(t *testing.T) {
	context := message("user", "<environment_context>\n<cwd>/work</cwd>\n</environment_context>")
	session := readBody(t, context, message("user", "One"), message("assistant", "1"),
		message("user", "Two"), calls("c", "exec_command", fields{"cmd": "ls"}), returns("c", exits(0, "a.go")), message("assistant", "2"))
	wantStory(t, session, "user: One", "assistant: 1", "user: Two", "exec_command: ls", "tool_output: a.go", "assistant: 2")

	// Where there are events, each message shows once, whichever comes first.
	session = readBody(t, starts("a"), context, message("user", "One"), asks("One"), message("assistant", "1"), says("1"), completes("a"),
		starts("b"), asks("Two"), message("user", "Two"), says("2"), message("assistant", "2"), completes("b"))
	wantStory(t, session, "user: One", "assistant: 1", "user: Two", "assistant: 2")
}

func TestPlansAndQuestions(t *testing.T) {
	const plan = "# Cache the prices\n\nAdd a map."
	for next, verdict := range map[string]parse.Verdict{
		"Implement the plan.": parse.Approved, "PLEASE IMPLEMENT THIS PLAN:\n" + plan: parse.Approved, "What about expiry?": "",
	} {
		session := readBody(t, asks("Plan it"), done("t", "Plan", fields{"text": plan}), asks(next))
		parsetest.Equal(t, next, parsetest.Items(session, parse.Assistant)[0].Proposal, &parse.Proposal{Text: plan, Verdict: verdict})
		parsetest.Equal(t, "typed", session.Turns[len(session.Turns)-1].Items[0].Typed(), verdict == "")
	}
	session := readBody(t, asks("Go"),
		calls("q", "request_user_input", fields{"questions": []fields{{"id": "store", "question": "Where?", "options": []fields{{"label": "Disk"}}}}}),
		returns("q", `{"answers":{"store":{"answers":["Disk","user_note: in /var"]}}}`))
	parsetest.Equal(t, "questions", parsetest.Items(session, parse.ToolCall)[0].Questions,
		[]parse.Question{{Text: "Where?", Options: []parse.Option{{Label: "Disk"}}, Answers: []string{"Disk", "in /var"}}})
}

func TestHowAndWhereAThreadRan(t *testing.T) {
	session := readFile(t, head(fields{"source": "exec", "git": fields{"branch": "main", "repository_url": "https://me:token@example.com/shop.git"}}),
		line("turn_context", fields{"cwd": "/blog", "approval_policy": "never"}), asks("Go"))
	parsetest.Equal(t, "facts", []any{session.Scripted, session.AutoApproves, session.Repository, session.MovedTo, session.Branches},
		[]any{true, true, "https://example.com/shop.git", "/blog", []string{"main"}})

	for name, header := range map[string]fields{
		"by its source":  {"source": fields{"subagent": fields{"other": "guardian"}}},
		"by its purpose": {"thread_source": "guardian_review"},
		"by its prompt":  {"parent_thread_id": idAt(-60)},
	} {
		parsetest.Equal(t, "a review of an approval, "+name, readFile(t, head(header), asks(guardianOpening+" to assess")).Unlisted, true)
	}
}

func TestAForkMarksWhereItLeavesItsOrigin(t *testing.T) {
	session := readFile(t, head(fields{"history_base": fields{"thread_id": idAt(-60)}}), asks("mine"))
	preamble := session.Turns[0].Items
	parsetest.Equal(t, "fork point", preamble[len(preamble)-1].IsForkPoint(), true)
}
