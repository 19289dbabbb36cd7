package kimi

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestEachPromptShowsOnce(t *testing.T) {
	skill := obj{"kind": "skill_activation", "trigger": "user-slash", "skillName": "lint", "skillArgs": "all"}
	task, steer := obj{"kind": "task"}, func(words string, origin obj) obj { return input(words, origin).with("type", "turn.steer") }
	s := readRecords(t,
		user("Again"), message("Again", byUser), message("Today is…", obj{"kind": "injection"}), user("Again"), message("Again", byUser),
		steer("Faster", byUser), message("Faster", byUser), message("Slower", byUser), steer("Slower", byUser), message("Alone", nil),
		steer("Build done", task), message("Build done", task), input("Check the feed", obj{"kind": "cron_job"}),
		input("Run the linter.", skill), message("Run the linter.", skill), input("", obj{"kind": "retry"}).with("input", []obj{}),
		message("<bash-input>\na &amp;&amp; b\n</bash-input>", obj{"kind": "shell_command", "phase": "input"}),
		message("<bash-stdout>1 &lt; 2</bash-stdout><bash-stderr>no</bash-stderr>", obj{"kind": "shell_command", "phase": "output", "isError": true}))
	parsetest.Equal(t, "story", story(s), []string{
		"user: Again", "user: Again", "user: Faster", "user: Slower", "user: Alone", "[task]: Build done", "client: Check the feed", "command: /skill:lint all",
		"command: !a && b\n1 < 2\nno",
	})
	parsetest.Equal(t, "the command failed", s.Turns[len(s.Turns)-1].Items[0].Failed, true)
}

func TestAnUndoCountsTypedTurns(t *testing.T) {
	var withdrawn []bool
	undo := record("context.undo", "count", 1)
	for _, turn := range readRecords(t, user("A"), user("B"), user("C"), input("Done", obj{"kind": "task"}), undo, undo, user("D")).Turns {
		withdrawn = append(withdrawn, turn.Withdrawn)
	}
	parsetest.Equal(t, "withdrawn", withdrawn, []bool{false, true, true, true, false})
}

func TestTheStateDescribesTheSession(t *testing.T) {
	home := t.TempDir()
	state := obj{"title": "Named", "titleKind": "custom", "additionalDirs": []string{"/lib"}, "agents": obj{"agent-1": obj{"parentAgentId": "agent-0"}}}
	s := readAgent(t, home, mainAgent, state, record("permission.set_mode", "mode", "yolo"), user("Go"),
		use("1", "Agent", obj{}), record("subagent.spawned", "subagentId", "agent-0", "parentToolCallId", "1"))
	parsetest.Equal(t, "main", []any{s.ID, s.Title, s.Cwd, s.Folders, s.AutoApproves, s.Resume.Commands, calls(s)[0].Child},
		[]any{"session_1", "Named", project, []string{"/lib"}, true, [][]string{{"kimi", "--session", "session_1"}}, "session_1.agent-0"})
	for agent, parent := range map[string]string{"agent-0": "session_1", "agent-1": "session_1.agent-0"} {
		s = readAgent(t, home, agent, state, input("<git-context>\nBranch: main\n</git-context>\n\nLook", obj{"kind": "system_trigger", "name": "subagent"}))
		parsetest.Equal(t, agent, []any{s.ID, s.Parent, s.Title, story(s)}, []any{"session_1." + agent, parent, "Look", []string{"agent: Look"}})
	}
	s = readAgent(t, home, mainAgent, obj{"title": "Go", "titleKind": "replaceable"}, user("Go on"))
	parsetest.Equal(t, "the default title", []any{s.Title, s.Untitled}, []any{"Go on", true})
}

func TestAForkLeavesOutWhatItCopied(t *testing.T) {
	home, state := t.TempDir(), obj{"forkedFrom": "session_0"}
	copied := []obj{user("Old"), record("usage.record", "usage", obj{"output": 5}), reply("old"), record("forked")}
	s := readAgent(t, home, mainAgent, state, append(copied, user("New"))...)
	parsetest.Equal(t, "fork", []any{s.ForkedFrom, s.Usage.HasCounts(), story(s)}, []any{"session_0", false, []string{"user: New"}})
	parsetest.Equal(t, "a copied sub-agent is unlisted", readAgent(t, home, "agent-0", state, copied...).Unlisted, true)
}

func TestImportedSessions(t *testing.T) {
	copied := []obj{
		user("Old").with("time", created), message("Old", nil),
		record("context.append_message", "message", obj{"role": "assistant", "content": text("old"), "toolCalls": []obj{
			{"id": "1", "function": obj{"name": "Shell", "arguments": `{"command":"ls"}`}},
		}}),
		record("context.append_message", "message", obj{"role": "tool", "toolCallId": "1", "content": text("a.go")}),
	}
	migrated, imported := obj{"custom": obj{"kimi_cli_session_id": "old"}}, obj{"custom": obj{"imported_source_id": "theirs"}}

	s, original := readAgent(t, t.TempDir(), mainAgent, migrated, copied...), readLegacy(t, t.TempDir(), "", begin("Old"))
	parsetest.Equal(t, "migrated", story(s), []string{"user: Old", "assistant: old", "tool_call: Shell", "tool_output: a.go"})
	parsetest.Equal(t, "a lesser copy of the original", []any{s.ID, s.Copy.Of, s.Copy.Rank < original.Copy.Rank}, []any{original.ID, original.Copy.Of, true})

	s = readAgent(t, t.TempDir(), mainAgent, imported, copied...)
	parsetest.Equal(t, "another agent's", []any{s.ID, s.ForkedFrom, s.Unlisted}, []any{"session_1", "theirs", true})
	for origin, state := range map[string]obj{"old": migrated, "theirs": imported} {
		s = readAgent(t, t.TempDir(), mainAgent, state, append(copied, user("New"))...)
		parsetest.Equal(t, "continued", []any{s.ID, s.ForkedFrom, s.Unlisted, story(s)}, []any{"session_1", origin, false, []string{"user: New"}})
	}
	parsetest.Equal(t, "turns without a word of an import", len(readRecords(t, append(copied, user("New"))...).Turns), 2)
}

func TestTokensGetTheRealModel(t *testing.T) {
	used := record("usage.record", "model", "mine/fast", "usage", obj{"inputOther": 1, "output": 10, "inputCacheRead": 100, "inputCacheCreation": 0})
	s := readRecords(t, user("Hi"), event("step.begin"), used, reply("Hello"), event("step.end", "model", "kimi-k2", "messageId", "m1", "usage", used["usage"]),
		used.with("usageScope", "session"), used.with("model", "mine/other"))
	var counts []string
	for _, count := range parsetest.Items(s, parse.TokenCount) {
		counts = append(counts, count.Model+" "+count.ResponseID)
	}
	parsetest.Equal(t, "counts", []any{counts, *s.Usage.Output, parsetest.Items(s, parse.Assistant)[0].Model}, []any{[]string{"kimi-k2 m1", "kimi-k2 ", "other "}, int64(30), "kimi-k2"})
}

func TestPictures(t *testing.T) {
	const hash = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	home := t.TempDir()
	parsetest.Write(t, home, folder+"agents/main/blobs/"+hash, "ABC")
	parsetest.Write(t, home, folder+"media/f_1.jpg", "DEF")
	parts := append(text("Look"), text(`<image path="/a.png">`)...)
	for _, address := range []string{"blobref:image/png;" + hash, "kimi-file://f_1?budget=2", "kimi-file://../state"} {
		parts = append(parts, obj{"type": "image_url", "imageUrl": obj{"url": address}})
	}
	prompt := readAgent(t, home, mainAgent, obj{}, user("").with("input", parts)).Turns[0].Items[0]
	parsetest.Equal(t, "prompt", []any{prompt.Content, prompt.Images},
		[]any{"Look\n\n[attachment: image]", []parse.Image{{MediaType: "image/png", Data: "QUJD"}, {MediaType: "image/jpeg", Data: "REVG"}}})
}
