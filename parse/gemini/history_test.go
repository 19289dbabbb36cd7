package gemini

import (
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestLastWriteStandsAtFirstPosition(t *testing.T) {
	first := reply("r", "Looking").with("tokens", obj{"input": 1000, "cached": 800, "output": 30, "thoughts": 12})
	s := readLog(t,
		user("u", "List the files"),
		first,
		first.with("toolCalls", []obj{scheduled("c", "list_directory", nil)}),
		message("i", "warning", "Low on quota"),
		first.with("toolCalls", []obj{done("c", "list_directory", nil, "a.go")}),
		message("echo", "user", []obj{responsePart("c", "output", "a.go")}),
		message("r", "gemini", []obj{{"text": "Looking"}}), // rebuilt, without its calls and tokens
		reply("r2", "One file").with("tokens", nil),
	)
	parsetest.Equal(t, "story", story(s), []string{
		"user: List the files", "assistant: Looking", "tool_call: list_directory", "tool_output: a.go", "[warning]: Low on quota", "assistant: One file",
	})
	parsetest.Equal(t, "usage", s.Usage, usage(200, 800, 42).Plus(&parse.Usage{LowerBound: parse.AllLow}))
	counts := parsetest.Items(s, parse.TokenCount)
	parsetest.Equal(t, "counts", len(counts), 2) // the second says that r2 has none
	parsetest.Equal(t, "count", []any{counts[0].ResponseID, counts[0].Model, counts[0].Timestamp}, []any{sessionID + "/r", "gemini-2.5-pro", second(1)})
}

func TestUnknownCountsAreAbsent(t *testing.T) {
	parsetest.Equal(t, "no tokens", readLog(t, reply("r", "Hi").with("tokens", obj{})).Usage, nil)
	parsetest.Equal(t, "output only", readLog(t, reply("r", "Hi").with("tokens", obj{"output": 5})).Usage, &parse.Usage{Output: new(int64(5))})
}

func TestHeaderRecurs(t *testing.T) {
	s := readLog(t, user("u", "Hello"), set("summary", "Greetings"), start.with("startTime", second(50)), set("sessionId", sessionID))
	parsetest.Equal(t, "header", []any{s.ID, s.Title, s.StartedAt}, []any{sessionID, "Greetings", second(0)})
	parsetest.Equal(t, "resume", s.Resume.Commands, [][]string{{"gemini", "--resume", sessionID}})
}

func TestRewinds(t *testing.T) {
	talk := []obj{user("u1", "One"), reply("r1", "1"), user("u2", "Two"), reply("r2", "2"), user("u3", "Three")}
	for name, c := range map[string]struct {
		then []obj
		want []int
	}{
		"to a prompt":     {[]obj{rewind("u2"), user("u4", "Four")}, []int{2, 3}},
		"to a reply":      {[]obj{rewind("r2")}, []int{2, 3}},
		"twice":           {[]obj{rewind("u3"), user("u4", "Four"), user("u5", "Five"), rewind("u5")}, []int{3, 5}},
		"twice in a row":  {[]obj{rewind("u2"), rewind("u1")}, []int{1, 2, 3}},
		"failed request":  {[]obj{rewind("u3"), set("lastUpdated", second(9)), message("e", "error", "No")}, nil},
		"unknown id":      {[]obj{rewind("gone")}, nil},
		"to a hidden one": {[]obj{message("echo", "user", []obj{responsePart("c", "output", "")}), rewind("echo")}, nil},
	} {
		parsetest.Equal(t, name, withdrawn(readLog(t, append(talk[:5:5], c.then...)...)), c.want)
	}
}

func TestCompression(t *testing.T) {
	const summary = "<state_snapshot><overall_goal>Use Vec<u8>.</overall_goal></state_snapshot>"
	before := []obj{user("u1", "One"), reply("r1", "1")}
	copies := []obj{user("s", summary), message("ack", "gemini", []obj{{"text": "Got it."}}), user("u1'", "One"), message("r1'", "gemini", []obj{{"text": "1"}})}
	patch := obj{"$patch": obj{"removeIds": []string{"u1", "r1"}}}
	late := user("u2", "Two").with("timestamp", second(30))
	want := []string{"user: One", "assistant: 1", "[compaction]: Overall goal: Use Vec<u8>.", "user: Two"}

	for name, rest := range map[string][]obj{
		"as lines":           append(copies[:4:4], patch, message("i", "info", ""), user("u2", "Two")),
		"with a lost patch":  append(copies[:4:4], nil, late),
		"inside $set":        {set("messages", copies), message("i", "info", ""), user("u2", "Two")},
		"and resumed after":  {set("messages", copies), start, set("messages", copies), user("u2", "Two")},
		"with a copy redone": append(copies[:4:4], patch, copies[2], late),
	} {
		s := readLog(t, append(before[:2:2], rest...)...)
		parsetest.Equal(t, name, story(s), want)
		parsetest.Equal(t, name+", withdrawn", withdrawn(s), nil)
	}
	parsetest.Equal(t, "half written", story(readLog(t, append(before[:2:2], copies...)...)), want[:3])
}

func TestSnapshotsAndPatchesChangeNothing(t *testing.T) {
	s := readLog(t,
		user("u", "Hello"), reply("r", "Hi").with("thoughts", []obj{{"subject": "Manners", "description": "Greet back."}}),
		set("messages", []obj{user("u", "Hello"), message("r", "gemini", []obj{{"text": "Changed"}})}),
		obj{"$patch": obj{"id": "r", "content": "Changed"}}, obj{"$patch": obj{"removeIds": []string{"u"}}},
	)
	parsetest.Equal(t, "story", story(s), []string{"user: Hello", "thought: **Manners**\n\nGreet back.", "assistant: Hi"})
	parsetest.Equal(t, "unknown", s.Unknown, nil)
}

func TestDamagedAndUnknownLines(t *testing.T) {
	s := readLog(t, user("u", "Hello"), nil, obj{"$merge": 1}, message("x", "hint", "Try /help"), reply("r", "Hi"))
	parsetest.Equal(t, "story", story(s), []string{"user: Hello", "assistant: Hi"})
	parsetest.Equal(t, "error lines", []int{len(s.Errors), s.Errors[0].Line}, []int{1, 3})
	parsetest.Equal(t, "unknown", s.Unknown, map[string]int{"$merge": 1, "hint": 1})

	headless := readAt(t, t.TempDir(), chatName+".jsonl", lines(nil, user("u", "Hello"), set("sessionId", sessionID)))
	parsetest.Equal(t, "without its header", []any{headless.ID, story(headless)}, []any{sessionID, []string{"user: Hello"}})
}

func TestDocument(t *testing.T) {
	messages := []obj{message("u", "user", "Hello"), reply("r", "Hi", done("c", "glob", obj{"pattern": "*.go"}, "a.go"))}
	text := document(start, messages...)
	want := []string{"user: Hello", "assistant: Hi", "tool_call: glob", "tool_output: a.go"}

	s := readAt(t, t.TempDir(), chatName+".json", text)
	parsetest.Equal(t, "story", story(s), want)
	parsetest.Equal(t, "line", s.Turns[0].Items[0].Line, 4)
	parsetest.Equal(t, "arguments", parsetest.Contents(s, parse.ToolCall), []string{`{"pattern":"*.go"}`})
	parsetest.Equal(t, "on one line", story(readAt(t, t.TempDir(), "a.json", lines(start.with("messages", messages)))), want)
	parsetest.Equal(t, "renamed", story(readAt(t, t.TempDir(), "a.txt", text)), want)

	half := readAt(t, t.TempDir(), chatName+".json", text[:strings.Index(text, "*.go")])
	parsetest.Equal(t, "half written", []any{story(half), len(half.Errors)}, []any{want[:1], 1})
}

func TestBestFileOfASession(t *testing.T) {
	home, prompt := t.TempDir(), user("u", "Hello")
	at := func(n int) obj { return start.with("lastUpdated", second(n)) }
	worstFirst := []*parse.Session{
		readAt(t, home, "tmp/app/chats/session-empty.jsonl", lines(at(59), user("c", "<session_context>x</session_context>"))),
		readAt(t, home, "tmp/"+hashOf(project)+"/chats/session-a.json", document(at(40), prompt)),
		readAt(t, home, "tmp/app/chats/session-a.json", document(at(40), prompt)),
		readAt(t, home, "tmp/app/chats/session-b.jsonl", lines(at(10), prompt)),
		readAt(t, home, "tmp/app/chats/session-a.jsonl", lines(at(5), prompt, set("lastUpdated", second(20)))),
	}
	for i, s := range worstFirst[1:] {
		if worse := worstFirst[i].Copy; s.Copy.Of == "" || s.Copy.Of != worse.Of || s.Copy.Rank <= worse.Rank {
			t.Errorf("file %d is %v, which does not beat %v", i+1, s.Copy, worse)
		}
	}
	parsetest.Equal(t, "unlisted", []bool{worstFirst[0].Unlisted, worstFirst[1].Unlisted}, []bool{true, false})
}

func TestSubagent(t *testing.T) {
	s := readAt(t, t.TempDir(), "tmp/app/chats/"+sessionID+"/"+childID+".jsonl", lines(
		start.with("sessionId", childID, "kind", "subagent", "directories", []string{project}),
		user("u", "Count the tests"),
		user("w", "Time is up"),
		reply("r", "", done("c", completeTool, obj{"result": obj{"response": "Twelve"}}, "Output submitted")),
		set("summary", `{"response":"Twelve"}`),
	))
	parsetest.Equal(t, "story", story(s), []string{"agent: Count the tests", "client: Time is up", "tool_call: complete_task", "tool_output: Twelve"})
	parsetest.Equal(t, "facts", []any{s.ID, s.Parent, s.Title, s.Cwd, s.Working, s.Resume},
		[]any{childID, sessionID, "Count the tests", project, false, parse.Resume{}})
}

func BenchmarkRead(b *testing.B) {
	text := []string{lines(start)}
	for i := range 2000 {
		id := string(rune('一' + i))
		call := done(id, "read_file", obj{"file_path": "a.go"}, strings.Repeat("package a\n", 400))
		text = append(text, lines(user("u"+id, "Read it"), reply(id, ""), reply(id, "", call), message("e"+id, "user", call["result"]), rewind("u"+id)))
	}
	content := strings.Join(text, "")
	path := parsetest.Write(b, b.TempDir(), chatName+".jsonl", content)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		if _, err := parse.Read(Format, &parse.Source{Path: path}); err != nil {
			b.Fatal(err)
		}
	}
}
