package copilot

import (
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestStories(t *testing.T) {
	thought, thinking := ev("assistant.reasoning", "content", "Hm"), reply("Hi").having("reasoningText", "Hm")
	for name, c := range map[string]struct {
		events []obj
		want   []string
	}{
		"the model's copies": {
			[]obj{user("Hello").having("transformedContent", "<now/>Hello"), ev("system.message", "content", "You are"), ev("model.messages_snapshot")},
			[]string{"user: Hello"},
		},
		"not the person": {
			[]obj{user("Rules").having("source", "skill-pdf"), user("Task").having("source", "agent-7"), user("Go on").having("isAutopilotContinuation", true)},
			[]string{"agent: Task", "client: Go on"},
		},
		"a thought, then its copy":  {[]obj{thought, thinking}, []string{"thought: Hm", "assistant: Hi"}},
		"a copy, then its thought":  {[]obj{thinking, thought}, []string{"thought: Hm", "assistant: Hi"}},
		"a thought in two requests": {[]obj{thought, ev("assistant.turn_start"), thought}, []string{"thought: Hm", "thought: Hm"}},
		"an event written twice":    {[]obj{user("Go").with("id", "a"), user("Go").with("id", "a"), user("Go")}, []string{"user: Go", "user: Go"}},
		"a link":                    {[]obj{user("Fix").having("attachments", []obj{{"url": "https://example.com/7"}})}, []string{"user: Fix\n\n[attachment: https://example.com/7]"}},
		"notices": {
			[]obj{
				ev("session.error", "message", "400"), ev("abort", "reason", "user_initiated"), ev("session.warning", "message", "Slow"),
				ev("session.info", "infoType", "rewind", "message", "Rewound"), ev("session.task_complete", "summary", "Done"),
				ev("system.notification", "content", "<system_notification>\nShell ended\n</system_notification>"), ev("hook.start"),
			},
			[]string{"[error]: 400", "[interrupted]: user initiated", "[warning]: Slow", "[rewind]: Rewound", "[task complete]: Done", "[notification]: Shell ended"},
		},
		"compactions": {
			[]obj{
				ev("session.compaction_complete", "success", false, "error", "Timed out"),
				ev("session.compaction_complete", "summaryContent", "<overview>Use Vec<u8>.</overview><next_steps>Test</next_steps>"),
			},
			[]string{"[compaction failed]: Timed out", "[compaction]: Overview: Use Vec<u8>.\nNext steps: Test"},
		},
	} {
		s := readEvents(t, c.events...)
		parsetest.Equal(t, name, story(s), c.want)
		parsetest.Equal(t, name+", unknown", s.Unknown, nil)
	}
}

func TestSubagents(t *testing.T) {
	inside := func(e obj) obj { return e.with("agentId", "scout") }
	s := readEvents(t,
		user("Look around"), use("t", "task", nil),
		inside(ev("subagent.started", "toolCallId", "t")), inside(ev("session.model_change", "newModel", "small")),
		inside(user("Find it")), inside(use("c", "glob", nil)), inside(result("c", "a.go")),
		reply("Found").having("parentToolCallId", "t"), // as old clients mark it
		user("A lost task").with("agentId", "unstarted"),
		result("t", "Found"), reply("It is a.go"),
	)
	parsetest.Equal(t, "story", story(s), []string{
		"user: Look around", "tool_call: task", "t/agent: Find it", "t/tool_call: glob", "t/tool_output: a.go", "t/assistant: Found",
		"unstarted/agent: A lost task", "tool_output: Found", "assistant: It is a.go",
	})
	replies := parsetest.Items(s, parse.Assistant)
	parsetest.Equal(t, "models", []string{replies[0].Model, replies[1].Model}, []string{"small", "gpt-5"})
	parsetest.Equal(t, "last turn", s.Turns[len(s.Turns)-1].ID, 1)
}

func TestAttachments(t *testing.T) {
	picture := obj{"mimeType": "image/png", "data": "cGljdHVyZQ=="}
	src := &parse.Source{Path: parsetest.Write(t, t.TempDir(), folder+eventsName, lines(
		start, obj{"type": "session.binary_asset", "data": picture.with("assetId", "a")},
		user("See").having("attachments", []obj{picture, {"type": "file", "path": "shot.png", "assetId": "a"}}),
		use("c", "view", nil), result("c", "").having("result", obj{"binaryResultsForLlm": []obj{{"assetId": "a"}}}),
	))}
	s := parsetest.Read(t, Format, src.Path)
	if err := src.InlineImages(s); err != nil {
		t.Fatal(err)
	}
	image, prompt := parse.Image{MediaType: "image/png", Data: "cGljdHVyZQ=="}, parsetest.Items(s, parse.User)[0]
	parsetest.Equal(t, "prompt", []any{prompt.Content, prompt.Paths, prompt.Images}, []any{"See", []string{project + "/shot.png"}, []parse.Image{image, image}})
	parsetest.Equal(t, "output", parsetest.Items(s, parse.ToolOutput)[0].Images, []parse.Image{image})
}

func TestDamagedAndUnknownLines(t *testing.T) {
	whole := strings.SplitAfter(lines(start, user("a\u2028b"), user("raw\nbreak"), user("half"), reply("joined"), reply("Hi"), ev("session.teleport")), "\n")
	text := whole[0] + strings.Replace(whole[1], `\u2028`, "\u2028", 1) + strings.Replace(whole[2], `\n`, "\n", 1) +
		whole[3][:20] + whole[4] + whole[5] + whole[6] + "\x00\x00"
	s := readAt(t, t.TempDir(), folder+eventsName, text)
	parsetest.Equal(t, "story", story(s), []string{"user: a\u2028b", "assistant: Hi"})
	var broken []int
	for _, problem := range s.Errors {
		broken = append(broken, problem.Line)
	}
	parsetest.Equal(t, "broken lines", broken, []int{3, 4, 5, 8})
	parsetest.Equal(t, "unknown", s.Unknown, map[string]int{"session.teleport": 1})
}

func TestWorking(t *testing.T) {
	begin, end := ev("assistant.turn_start"), ev("assistant.turn_end")
	for name, c := range map[string]struct {
		then []obj
		want bool
	}{
		"a prompt":               {nil, true},
		"a reply":                {[]obj{begin, reply("Hi")}, true},
		"a reply and its end":    {[]obj{begin, reply("Hi"), end}, false},
		"a reply with no bounds": {[]obj{reply("Hi")}, false},
		"between requests":       {[]obj{begin, use("c", "glob", nil), result("c", ""), end}, true},
		"a sub-agent's reply":    {[]obj{begin, use("t", "task", nil), reply("Hi").having("parentToolCallId", "t"), end.having("parentToolCallId", "t")}, true},
		"an error":               {[]obj{begin, end, ev("session.error")}, false},
		"an abort":               {[]obj{begin, use("c", "glob", nil), ev("abort"), end}, false},
		"a shutdown":             {[]obj{begin, ev("session.shutdown")}, false},
		"a resume":               {[]obj{begin, resume}, false},
	} {
		parsetest.Equal(t, name, readEvents(t, append([]obj{user("Go")}, c.then...)...).Working, c.want)
	}
}
