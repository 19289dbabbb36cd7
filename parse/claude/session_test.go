package claude

import (
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestTokensCountOncePerResponse(t *testing.T) {
	usage := func(output int) obj {
		return obj{"input_tokens": 10, "cache_read_input_tokens": 200, "cache_creation_input_tokens": 30, "output_tokens": output}
	}
	s := readRecords(t,
		user("go"),
		respond("m1", obj{"type": "thinking", "thinking": "", "signature": "x"}).inMessage("usage", usage(2)),
		respond("m1", useBlock("a", "Read", nil)).inMessage("usage", usage(90)),
		result("a", "text"),
		respond("m1", useBlock("b", "Read", nil)).inMessage("usage", usage(2)),
		obj{"type": "progress", "data": obj{"type": "agent_progress", "message": reply("inner").inMessage("usage", usage(500))}},
		respond("m2", obj{"type": "thinking", "thinking": "hm"}, textBlock("all on one line")).inMessage("usage", obj{"output_tokens": 5}),
	)
	counts := parsetest.Items(s, parse.TokenCount)
	if len(counts) != 3 || counts[2].Child == "" {
		t.Fatalf("%d token counts, want two and then the sub-agent's", len(counts))
	}
	parsetest.Equal(t, "total", *s.Usage, parse.Usage{Input: new(int64(10)), Cached: new(int64(200)), CacheWrite: new(int64(30)), Output: new(int64(95)), LowerBound: parse.AllLow})
	parsetest.Equal(t, "response", []any{counts[0].ResponseID, counts[0].Model, counts[0].Timestamp}, []any{"m1", "claude-sonnet-4-5", timeOf(2)})
	parsetest.Equal(t, "unknown is not zero", *counts[1].Usage, parse.Usage{Output: new(int64(5))})
	parsetest.Equal(t, "thoughts", parsetest.Contents(s, parse.Thought), []string{"hm"})
	parsetest.Equal(t, "model of a reply", parsetest.Items(s, parse.Assistant)[0].Model, "claude-sonnet-4-5")
}

func TestARecordThatSharedItsLineTakesThePlaceOfItsRepeat(t *testing.T) {
	lines := strings.Split(transcript(user("go"), reply("done"), obj{"type": "summary", "summary": "Going"}), "\n")
	joined := lines[0] + "\n" + lines[1] + lines[2] + "\n"
	for text, want := range map[string]int{joined: 2, joined + lines[1] + "\n": 3, joined + lines[1] + "\n" + lines[1] + "\n": 3} {
		s := parsetest.Read(t, Format, parsetest.Write(t, t.TempDir(), sessionID+".jsonl", text))
		parsetest.Equal(t, "replies", parsetest.Contents(s, parse.Assistant), []string{"done"})
		parsetest.Equal(t, "its line", parsetest.Items(s, parse.Assistant)[0].Line, want)
	}
}

func TestRewinds(t *testing.T) {
	from := func(parent any, record obj) obj { return record.with("parentUuid", parent) }
	start := []obj{user("a"), reply("A")}
	for name, test := range map[string]struct {
		records []obj // from line 3
		want    []string
	}{
		"several turns":   {[]obj{user("b"), reply("B"), user("c"), reply("C"), from("u2", user("d"))}, []string{"b", "c"}},
		"twice":           {[]obj{user("b"), from("u2", user("c")), from("u2", user("d"))}, []string{"b", "c"}},
		"first prompt":    {[]obj{user("b"), from(nil, user("c"))}, []string{"a", "b"}},
		"to a command":    {[]obj{user("b"), from("u2", user("Caveat").with("isMeta", true)), user("<bash-input>ls</bash-input>")}, []string{"b"}},
		"hidden parent":   {[]obj{system("turn_duration"), user("b"), from("u3", user("c"))}, []string{"b"}},
		"taken up again":  {[]obj{user("b"), reply("B"), from("u2", user("c")), from("u4", user("d"))}, []string{"c"}},
		"in another file": {[]obj{from("far", user("b")), from("far", user("c"))}, []string{"b"}},
		"past a break":    {[]obj{user("b"), nil, user("c"), from("u2", user("d"))}, []string{"b", "c"}},
		"with a queued prompt": {
			[]obj{user("b"), queued("enqueue").with("content", "c"), queued("remove"), reply("B"), from("u2", user("d"))},
			[]string{"b", "c"},
		},
		"past a compaction": {
			[]obj{user("b"), from(nil, system("compact_boundary").with("logicalParentUuid", "u3")), user("c"), from("u2", user("d"))},
			[]string{"b", "c"},
		},
		"parallel calls": {
			[]obj{bash("x", "ls"), bash("y", "ls"), from("u3", result("x", "")), from("u4", result("y", "")), from("u5", user("b"))}, nil,
		},
		"progress":         {[]obj{{"type": "progress"}, from("u2", user("b"))}, nil},
		"compaction":       {[]obj{from(nil, system("compact_boundary")), user("b")}, nil},
		"clear":            {[]obj{from(nil, user("<command-name>/clear</command-name>")), user("b")}, nil},
		"inline sub-agent": {[]obj{use("t", "Task", nil), from(nil, user("task").with("isSidechain", true))}, nil},
	} {
		var withdrawn []string
		for _, turn := range readRecords(t, append(start[:2:2], test.records...)...).Turns {
			if turn.Withdrawn {
				withdrawn = append(withdrawn, turn.Items[0].Content)
			}
		}
		parsetest.Equal(t, name, withdrawn, test.want)
	}
}

func TestTitles(t *testing.T) {
	custom := func(title string) obj { return obj{"type": "custom-title", "customTitle": title} }
	generated := func(title string) obj { return obj{"type": "ai-title", "aiTitle": title} }
	summary := func(text, leaf string) obj { return obj{"type": "summary", "summary": text, "leafUuid": leaf} }
	for name, test := range map[string]struct {
		records []obj
		want    string
	}{
		"last custom title":   {[]obj{custom("one"), custom("two"), generated("made")}, "two"},
		"last generated":      {[]obj{generated("one"), generated("two"), summary("old", "leaf")}, "two"},
		"own summary":         {[]obj{summary("mine", "leaf"), summary("theirs", "far")}, "mine"},
		"another's summary":   {[]obj{summary("theirs", "far")}, "the prompt"},
		"error for a summary": {[]obj{summary("API Error: 401", "leaf")}, "the prompt"},
		"after a command":     {[]obj{user("<command-name>/clear</command-name>"), {"type": "last-prompt", "lastPrompt": "x"}}, "the prompt"},
	} {
		parsetest.Equal(t, name, readRecords(t, append(test.records, user("the prompt").with("uuid", "leaf"))...).Title, test.want)
	}
}

func TestForks(t *testing.T) {
	marked := obj{"sessionId": otherID}
	branch := system("local_command").with("content", "<command-name>/branch</command-name>")
	for name, test := range map[string]struct {
		records   []obj
		from      string
		startLine int
	}{
		"no fork":      {[]obj{user("a"), reply("A").with("requestSessionId", sessionID), user("b")}, "", 1},
		"branch":       {[]obj{user("a").with("forkedFrom", marked), reply("A").with("forkedFrom", marked), branch, user("b")}, otherID, 3},
		"fork-session": {[]obj{user("a"), reply("A").with("requestSessionId", otherID), system("turn_duration"), user("b"), user("c")}, otherID, 4},
		"old ids kept": {[]obj{user("a").with("sessionId", otherID), user("b")}, otherID, 2},
		"all ids kept": {[]obj{user("a").with("sessionId", otherID), user("b").with("sessionId", otherID)}, otherID, 1},
		"fork of a fork": {[]obj{
			user("a"), reply("A").with("requestSessionId", thirdID), user("b"), reply("B").with("requestSessionId", otherID), user("c"),
		}, otherID, 5},
	} {
		s := readRecords(t, test.records...)
		parsetest.Equal(t, name, []any{s.ID, s.ForkedFrom, s.Parent, s.StartedAt}, []any{sessionID, test.from, "", timeOf(test.startLine)})
		parsetest.Equal(t, name+", resume", s.Resume.Commands, [][]string{{"claude", "--resume", sessionID}})
	}
}

func TestRenamedFileIsNoFork(t *testing.T) {
	s := readAt(t, t.TempDir(), "agent-notes.jsonl", user("a"))
	parsetest.Equal(t, "relatives", s.ForkedFrom+s.Parent, "")
	parsetest.Equal(t, "resume", s.Resume.Commands, [][]string{{"claude", "--resume", sessionID}})
	s = readAt(t, t.TempDir(), "--help.jsonl", user("a").with("sessionId", "--help"))
	parsetest.Equal(t, "resume without an id", s.Resume.Commands, nil)
}

func TestWhereASessionRan(t *testing.T) {
	s := readRecords(t,
		obj{"type": "mode"}, user("a").with("gitBranch", "main"),
		reply("A").with("cwd", "/home/dev/app/web", "gitBranch", "fix"), user("b").with("gitBranch", "HEAD"),
	)
	parsetest.Equal(t, "directory and branch", []string{s.Cwd, s.Branch}, []string{"/home/dev/app", "fix"})
}

func TestFileOfSummariesIsUnlisted(t *testing.T) {
	summary := obj{"type": "summary", "summary": "Tides", "leafUuid": "far"}
	parsetest.Equal(t, "alone", readRecords(t, summary).Unlisted, true)
	parsetest.Equal(t, "with a prompt", readRecords(t, summary, user("a")).Unlisted, false)
	parsetest.Equal(t, "with a broken line", readRecords(t, summary, nil).Unlisted, false)
}

func TestCacheWritesKeptForAnHour(t *testing.T) {
	s := readRecords(t, reply("a").inMessage("usage", obj{
		"cache_creation_input_tokens": 30, "cache_creation": obj{"ephemeral_5m_input_tokens": 10, "ephemeral_1h_input_tokens": 20},
	}))
	parsetest.Equal(t, "usage", *s.Usage, parse.Usage{CacheWrite: new(int64(30)), CacheWriteHour: new(int64(20))})
}
