package claude

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func command(name, args string) obj {
	return user("<command-name>" + name + "</command-name>\n<command-args>" + args + "</command-args>")
}

func TestMachinesPromptsKeepTheirTurnsAndGainAnOrigin(t *testing.T) {
	for _, test := range []struct {
		record       obj
		origin       parse.Origin
		name, wanted string
	}{
		{user(`<teammate-message teammate_id="tester" color="red">` + "\nAll green\n</teammate-message>"), parse.FromAgent, "tester", "All green"},
		{user(`<teammate-message teammate_id="a">{"type":"idle_notification"}</teammate-message>` + "\n" + `<teammate-message teammate_id="b">Done</teammate-message>`),
			parse.FromAgent, "other agents", "a: Idle.\n\nb: Done"},
		{user("Another Claude session sent a message:\n" + `<cross-session-message from="docs">Rebase first</cross-session-message> Weigh it.`), parse.FromAgent, "docs", "Rebase first"},
		{user("<agent-notification><summary>Lint finished</summary></agent-notification>"), parse.FromClient, "background task", "Lint finished"},
		{user(`{"task_id":"b1","status":"completed"}`), parse.FromClient, "background task", `{"task_id":"b1","status":"completed"}`},
		{user("Operation stopped by hook: no"), parse.FromClient, "hook", "Operation stopped by hook: no"},
		{user("Stop hook feedback:\nRun the tests"), parse.FromClient, "hook", "Stop hook feedback:\nRun the tests"},
		{user("Check the queue").with("turnOrigin", "scheduled"), parse.FromClient, "scheduled task", "Check the queue"},
		// A person may write or paste any of it.
		{user("Operation stopped by hook: why?").with("promptSource", "typed"), "", "", "Operation stopped by hook: why?"},
		{user("<teammate-message> is the tag to parse"), "", "", "<teammate-message> is the tag to parse"},
		{user(`{"task_id": is cut off`), "", "", `{"task_id": is cut off`},
		{user("Implement the following plan: add a cache"), "", "", "Implement the following plan: add a cache"},
	} {
		s := readRecords(t, user("Start"), reply("Started"), test.record, reply("Noted"))
		got := s.Turns[len(s.Turns)-1].Items[0]
		parsetest.Equal(t, test.wanted, []any{len(s.Turns), got.Origin, got.Name, got.Content}, []any{2, test.origin, test.name, test.wanted})
	}
}

func TestAHiddenMessageIsShownIfAReplyAnswersIt(t *testing.T) {
	hidden := user("Water the plants").with("isMeta", true)
	s := readRecords(t, user("Remind me"), reply("I will"), system("scheduled_task_fire"), hidden, reply("It is time"))
	parsetest.Equal(t, "scheduled", story(s), []string{"user: Remind me", "assistant: I will", "[scheduled task]: Water the plants", "assistant: It is time"})

	s = readRecords(t, user("Remind me"), reply("I will"), hidden, reply("It is time"))
	parsetest.Equal(t, "unmarked", len(story(s)), 4)
	s = readRecords(t, user("Remind me"), reply("I will"), hidden, user("Thanks"), reply("Gladly"))
	parsetest.Equal(t, "unanswered", story(s), []string{"user: Remind me", "assistant: I will", "user: Thanks", "assistant: Gladly"})
}

func TestTitlesSayWhatASessionIsAbout(t *testing.T) {
	for title, records := range map[string][]obj{
		"Mend the cart":       {command("/clear", ""), command("/model", "opus"), user("Mend the cart"), reply("Done")},
		"/review 12":          {command("/review", "12"), reply("Fine"), user("Merge it then, please"), reply("Done")},
		"/review · yes":       {command("/review", ""), reply("All of it?"), user("yes"), reply("Fine")},
		"Look at the failure": {user("<agent-notification>Failed</agent-notification>"), reply("Oh"), user("Look at the failure")},
		"Cache the prices":    {user(planOpening+"\n\n"+cachePlan).with("planContent", cachePlan), reply("Done"), user("Thanks a lot for that")},
	} {
		parsetest.Equal(t, "title", readRecords(t, records...).Title, title)
	}
	s := readRecords(t, command("/clear", ""), user("Mend the cart"), reply("Done"), command("/exit", ""))
	parsetest.Equal(t, "typed prompts", []any{s.TypedPrompts, s.Unlisted}, []any{1, false})
	parsetest.Equal(t, "only a /clear is unlisted", readRecords(t, command("/clear", "")).Unlisted, true)
}

func TestHowAndWhereASessionRan(t *testing.T) {
	scripted := user("Sum up").with("entrypoint", "sdk-cli", "permissionMode", "bypassPermissions")
	s := readRecords(t, scripted, reply("Done"))
	parsetest.Equal(t, "claude -p", []bool{s.Scripted, s.AutoApproves}, []bool{true, true})
	s = readRecords(t, scripted, reply("Done"), user("More").with("entrypoint", "cli", "permissionMode", "default"))
	parsetest.Equal(t, "resumed by a person", []bool{s.Scripted, s.AutoApproves}, []bool{false, false})

	s = readRecords(t, user("Go").with("gitBranch", "main"), reply("In the shell's folder").with("cwd", "/home/dev/app/web", "gitBranch", "HEAD"),
		command("/cd", "../blog"), user("Write").with("cwd", "/home/dev/blog", "gitBranch", "drafts"))
	parsetest.Equal(t, "folders", []any{s.Cwd, s.Folders, s.MovedTo}, []any{"/home/dev/app", []string{"/home/dev/blog"}, "/home/dev/blog"})
	parsetest.Equal(t, "branches", s.Branches, []string{"main", "drafts"})

	s = readRecords(t, user("Go"), obj{"type": "worktree-state", "worktreeSession": obj{"originalCwd": "/home/dev/app", "worktreePath": "/tmp/wt"}})
	parsetest.Equal(t, "worktree", []any{s.Repository, s.Folders}, []any{"/home/dev/app", []string{"/tmp/wt"}})
}

func TestAResponseThatIsSavedAgainAsItGrows(t *testing.T) {
	thought, call := obj{"type": "thinking", "thinking": "Hm"}, useBlock("c", "Bash", obj{"command": "ls"})
	s := readRecords(t, user("Go"), respond("m", thought), respond("m", thought, textBlock("I will")),
		respond("m", thought, textBlock("I will look"), useBlock("c", "Bash", obj{})), respond("m", thought, textBlock("I will look"), call))
	parsetest.Equal(t, "story", story(s), []string{"user: Go", "thought: Hm", "assistant: I will look", "tool_call: Bash"})
	parsetest.Equal(t, "command", parsetest.Items(s, parse.ToolCall)[0].Command, "ls")

	s = readRecords(t, user("Go"), respond("m", textBlock("One")), respond("m", textBlock("Two")))
	parsetest.Equal(t, "separate blocks", parsetest.Contents(s, parse.Assistant), []string{"One", "Two"})
}

func TestToolsThatRanOnTheServer(t *testing.T) {
	for want, block := range map[string]obj{
		"Use a queue":                {"type": "advisor_tool_result", "content": obj{"type": "advisor_result", "text": "Use a queue"}},
		"Tides https://example.com/": {"type": "web_search_tool_result", "content": []obj{{"title": "Tides", "url": "https://example.com/"}}},
		"42":                         {"type": "code_execution_tool_result", "content": obj{"stdout": "42", "return_code": 0}},
	} {
		s := readRecords(t, user("Go"), respond("m", useBlock("s", "tool", obj{}).with("type", "server_tool_use")), respond("m", block.with("tool_use_id", "s")))
		parsetest.Equal(t, "story", story(s), []string{"user: Go", "tool_call: tool", "tool_output: " + want})
	}
}

func TestASubAgentLeavesOutTheHistoryThatItCopied(t *testing.T) {
	for name, own := range map[string]string{
		"agent-aside_question-1": "Why a queue?",
		"agent-a1":               "<fork-boilerplate>You are a fork.</fork-boilerplate>\nYour directive: Why a queue?",
	} {
		var records []obj
		for _, record := range []obj{user("Mend the cart"), reply("Done"), user(own), reply("For order")} {
			records = append(records, record.with("isSidechain", true))
		}
		s := readAt(t, t.TempDir(), sessionID+"/subagents/"+name+".jsonl", records...)
		parsetest.Equal(t, name, []any{s.Title, parsetest.Contents(s, parse.Assistant)}, []any{"Why a queue?", []string{"For order"}})
		turn, stays := s.Renumbering.Now(2)
		parsetest.Equal(t, "what was turn 2", []any{turn, stays}, []any{1, true})
	}
}

func TestCountsThatAGatewayQuoted(t *testing.T) {
	s := readRecords(t, user("Go"), reply("Done").inMessage("stop_reason", "end_turn", "usage", obj{"input_tokens": "120", "output_tokens": "45"}))
	parsetest.Equal(t, "counts", []int64{*s.Usage.Input, *s.Usage.Output}, []int64{120, 45})
}
