package cline

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func command(text string) string {
	return "<execute_command><command>" + text + "</command></execute_command>"
}

func commandResult(text, output string) obj {
	return sent("[execute_command for '"+text+"'] Result:", "Command executed.\nOutput:\n"+output, "<environment_details>\n</environment_details>")
}

func commands(s *parse.Session) (all []string) {
	for _, turn := range s.Turns {
		for _, item := range turn.Items {
			if item.Type == parse.Assistant || item.Type == parse.ToolOutput {
				all = append(all, item.Content)
			} else if item.Type == parse.ToolCall {
				all = append(all, "$ "+item.Command)
			}
		}
	}
	return all
}

func TestRepliesFindTheirRequests(t *testing.T) {
	want := []string{"first", "$ one", "1", "second", "$ two", "2"}
	failed := say("api_req_started", obj{})
	t.Run("by index, after a request that was lost", func(t *testing.T) {
		at := func(index int) obj { return started.with("conversationHistoryIndex", index) }
		rows := []obj{say("task", "Go"), at(-1), say("text", "first"), at(1), ask("resume_task", ""), at(1), say("text", "second")}
		s := readRows(t, clineTask, rows, opening, replied(command("one")), commandResult("one", "1"), replied(command("two")), commandResult("two", "2"))
		parsetest.Equal(t, "items", commands(s), want)
	})
	rows := []obj{say("text", "Go"), started, say("text", "first"), failed, started, say("text", "second")}
	t.Run("by time, around a summary", func(t *testing.T) {
		s := readRows(t, rooTask, rows, opening, replied(command("one")).with("ts", startTime+2500), replied(command("quoted")).with("isSummary", true),
			commandResult("one", "1"), replied(command("two")).with("ts", startTime+5500), commandResult("two", "2"))
		parsetest.Equal(t, "items", commands(s), want)
	})
	t.Run("by counting", func(t *testing.T) {
		s := readRows(t, rooTask, rows, opening, replied(command("one")), commandResult("one", "1"), replied(command("two")), commandResult("two", "2"))
		parsetest.Equal(t, "items", commands(s), want)
	})
	t.Run("by what was sent, where messages were deleted", func(t *testing.T) {
		sending := func(text, output string) obj {
			input := "[execute_command for '" + text + "'] Result:\n\nCommand executed.\nOutput:\n" + output + "\n\n<environment_details>"
			return say("api_req_started", obj{"request": input, "tokensOut": 1})
		}
		rows := []obj{say("text", "Go"), started, sending("zero", "0"), say("text", "first"), ask("command", "one"), sending("one", "1"), say("text", "second")}
		s := readRows(t, clineTask, rows, opening, replied("Hello"), commandResult("one", "1"), replied(command("two")), commandResult("two", "2"))
		parsetest.Equal(t, "items", commands(s), want)
	})
}

func TestRowsStandInForLostMessages(t *testing.T) {
	blocks := "------- SEARCH\nold\n=======\nnew\n+++++++ REPLACE"
	s := readFolder(t, clineTask, rowsName, timed([]obj{
		say("task", "Go"), started, ask("command", "makeREQ_APP"), ask("command_output", "built"),
		started, ask("tool", obj{"tool": "editedExistingFile", "path": "a.go"}).with("partial", true),
		ask("tool", obj{"tool": "editedExistingFile", "path": "a.go", "content": blocks}),
		started, ask("tool", obj{"tool": "newFileCreated", "path": "b.go", "content": "b"}), say("user_feedback", "Not there"),
	}), "../../state/taskHistory.json", []obj{{"id": "17", "cwdOnTaskInitialization": project}})
	calls := parsetest.Items(s, parse.ToolCall)
	parsetest.Equal(t, "the command", commands(s)[:2], []string{"$ make", "built"})
	parsetest.Equal(t, "the edit", calls[1].Edits, []parse.Edit{{Path: project + "/a.go", Diff: "@@\n-old\n+new\n", Added: 1, Removed: 1}})
	parsetest.Equal(t, "the refused edit", calls[2].Edits[0].Status, parse.EditFailed)
	parsetest.Equal(t, "prompts", parsetest.Contents(s, parse.User), []string{"Go", "Not there"})
}

func TestBrokenMessagesAreReportedAndTheRowsKept(t *testing.T) {
	s := readFolder(t, clineTask, rowsName, timed([]obj{say("task", "Go"), ask("command", "make")}), "api_conversation_history.json", `[{"role":`)
	parsetest.Equal(t, "items", parsetest.Story(s), []string{"user: Go", "tool_call: execute_command"})
	parsetest.Equal(t, "errors", len(s.Errors), 1)
}

func TestRowsAsItems(t *testing.T) {
	s := readRows(t, clineTask, []obj{
		say("task", "Go"), started, ask("followup", obj{"question": "Which?", "options": []string{"A", "B"}, "selected": "B"}),
		started, ask("plan_mode_respond", obj{"response": "A plan"}), say("user_feedback", "Fine"),
		started, ask("api_req_failed", obj{"message": "Overloaded"}), say("completion_result", "DoneHAS_CHANGES"), ask("completion_result", "Done"),
		say("api_req_started", obj{"cancelReason": "user_cancelled"}), say("novelty", "?"),
	})
	parsetest.Equal(t, "items", parsetest.Story(s), []string{
		"user: Go", "assistant: Which?\n\n- A\n- B", "client: B", "assistant: A plan", "user: Fine", "[request failed]: Overloaded", "assistant: Done", "[interrupted]: ",
	})
	parsetest.Equal(t, "unknown", s.Unknown, map[string]int{"novelty": 1})
	parsetest.Equal(t, "the bound", s.Usage.LowerBound, parse.AllLow)
	parsetest.Equal(t, "working", s.Working, false)
}

func TestWaits(t *testing.T) {
	both := replied(use("a", executeCommand, obj{"command": "one"}), use("b", executeCommand, obj{"command": "two"}))
	for name, c := range map[string]struct {
		last []obj
		want []string
	}{
		"the second of two calls": {[]obj{ask("command", "one"), ask("command", "twoREQ_APP")}, []string{"two"}},
		"a question":              {[]obj{ask("followup", "Which?")}, []string{"Which?"}},
		"approved":                {[]obj{ask("command", "one").with("isAnswered", true)}, nil},
		"still being written":     {[]obj{ask("command", "on").with("partial", true)}, nil},
		"printing":                {[]obj{ask("command", "one"), ask("command_output", "1")}, nil},
		"left and reopened":       {[]obj{ask("command", "one"), ask("resume_task", "")}, nil},
		"the end of a subtask":    {[]obj{ask("tool", obj{"tool": "finishTask"})}, nil},
	} {
		var got []string
		for _, wait := range readRows(t, rooTask, append([]obj{say("text", "Go"), started}, c.last...), opening, both).Pending {
			if wait.Certain {
				got = append(got, wait.Command+wait.Reason)
			}
		}
		parsetest.Equal(t, name, got, c.want)
	}
}

func TestTaskTokens(t *testing.T) {
	counts := func(in int) obj { return obj{"tokensIn": in, "tokensOut": 5, "cacheReads": 60, "cacheWrites": 30} }
	request := func(in int, provider string) obj {
		return say("api_req_started", counts(in)).with("modelInfo", obj{"providerId": provider, "modelId": "m"})
	}
	for name, c := range map[string]struct {
		folder string
		rows   []obj
		input  int64
	}{
		"Cline":                     {clineTask, []obj{request(100, "anthropic")}, 100},
		"Cline with openai":         {clineTask, []obj{request(100, "openai")}, 10},
		"a fork, with the cache":    {rooTask, []obj{say("api_req_started", counts(100))}, 10},
		"a fork, without":           {kiloTask, []obj{say("api_req_started", counts(7))}, 7},
		"in a row of their own":     {clineTask, []obj{say("api_req_started", obj{}), say("api_req_finished", counts(7))}, 7},
		"of a restored checkpoint":  {clineTask, []obj{say("deleted_api_reqs", counts(7))}, 7},
		"of Cline's own sub-agents": {clineTask, []obj{say("subagent_usage", counts(7))}, 7},
	} {
		parsetest.Equal(t, name, tokens(readRows(t, c.folder, append([]obj{say("text", "Go")}, c.rows...)).Usage), [4]int64{c.input, 60, 30, 5})
	}
}

func TestARemoteIsRecordedWithoutItsCredentials(t *testing.T) {
	for remote, want := range map[string]string{
		"https://dev:token@example.com/web.git":   "https://example.com/web.git",
		"https://dev:to@ken@example.com/web.git":  "https://example.com/web.git",
		"ssh://dev:token@example.com:22/web.git":  "ssh://example.com:22/web.git",
		"https://example.com/web.git?token=token": "https://example.com/web.git",
		"https://dev:to/ken@example.com/web.git":  "",
		"/srv/git@home/web.git":                   "/srv/git@home/web.git",
	} {
		s := readRows(t, clineTask, []obj{say("task", "Go")}, sent("<environment_details>\n# Workspace Configuration\n"+
			`{"workspaces": {"/src/web": {"associatedRemoteUrls": ["origin: `+remote+`"]}}}`+"\n</environment_details>"))
		parsetest.Equal(t, remote, s.Repository, want)
	}
}

func TestAWorkspaceOfSeveralFolders(t *testing.T) {
	s := readRows(t, "Cursor/User/globalStorage/saoudrizwan.claude-dev/tasks/17/", []obj{say("task", "Go")}, sent("<environment_details>\n"+
		"# Current Working Directory (Primary: web) Files\n\n# Workspace Configuration\n"+
		`{"workspaces": {"/src/api": {"hint": "api"}, "/src/my web": {"hint": "web", "associatedRemoteUrls": ["origin: git@example.com:dev/web.git"]}}}`+
		"\n\n# Current Mode\n</environment_details>"))
	parsetest.Equal(t, "folders", append([]string{s.Cwd}, s.Folders...), []string{"/src/my web", "/src/api"})
	parsetest.Equal(t, "the repository", s.Repository, "git@example.com:dev/web.git")
	parsetest.Equal(t, "the way back", s.Resume, parse.Resume{URL: "cursor://file/src/my%20web"})
}

func TestATasksAgent(t *testing.T) {
	forkRows := []obj{say("text", "Go"), say("api_req_started", obj{"apiProtocol": "openai"})}
	for folder, want := range map[string]string{clineTask: cline, rooTask: roo, kiloTask: kilo, "moved/tasks/17/": roo} {
		s := readRows(t, folder, forkRows)
		parsetest.Equal(t, folder, []string{s.Agent, s.ID}, []string{want, "17"})
	}
	parsetest.Equal(t, "Cline's, moved", readRows(t, "moved/tasks/17/", []obj{say("task", "Go"), started}).Agent, cline)
	parsetest.Equal(t, "Roo Code's CLI", readRows(t, ".vscode-mock/global-storage/tasks/17/", forkRows).Resume.Commands, [][]string{{"roo", "--session-id", "17"}})
}
