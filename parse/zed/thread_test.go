package zed_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
	"turnlog/parse/zed"
)

// fixtures are a thread of 1.x, its sub-agent, and a thread of 2025.
func fixtures(t testing.TB) []string {
	paths, _ := filepath.Glob(filepath.Join("..", "..", "testdata", "zed", "*.jsonl"))
	if len(paths) != 3 {
		t.Fatal("the fixtures are ", paths)
	}
	return paths
}

func TestTheFixture(t *testing.T) {
	s, child := parsetest.Read(t, zed.Format, fixtures(t)[0]), parsetest.Read(t, zed.Format, fixtures(t)[1])
	parsetest.Equal(t, "the session", []any{s.Title, s.Cwd, s.Branch, s.Resume.URL, s.Working},
		[]any{"High water after the last tide", "/home/dev/code/tides", "fix/midnight", "zed://file/home/dev/code/tides", false})
	first := s.Turns[0].Items[0]
	parsetest.Equal(t, "attached", []any{first.Paths, len(first.Images)}, []any{[]string{"/home/dev/code/tides/next.go"}, 1})

	calls := parsetest.Items(s, parse.ToolCall)
	parsetest.Equal(t, "the list", calls[0].Plan[0], parse.Step{Text: "Reproduce the missing tide", Status: parse.StepInProgress})
	parsetest.Equal(t, "the command", []any{calls[1].Command, *calls[1].ExitCode}, []any{"go test ./...", 1})
	parsetest.Equal(t, "the other folder", calls[3].Paths, []string{"/home/dev/code/almanac/ports.txt"})
	parsetest.Equal(t, "the answer", calls[8].Questions[0].Answers, []string{"As tomorrow"})
	parsetest.Equal(t, "the sub-agent", []any{child.ID, child.Parent, child.Turns[0].Items[0].Origin}, []any{calls[7].Child, s.ID, parse.FromAgent})
}

func TestPrompts(t *testing.T) {
	mention := func(uri any) object { return object{"Mention": object{"uri": uri, "content": "attached"}} }
	s := readMessages(t,
		prompt("a", mention(object{"Selection": object{"abs_path": "/work/shop/a.go", "line_range": object{"start": 2, "end": 4}}}), object{"Text": " and "},
			mention(object{"Fetch": object{"url": "https://example.com"}}), mention(object{"Thread": object{"id": "x", "name": "Earlier"}}), object{"Audio": 1}),
		"Resume", reply("done"), prompt("compact", []any{}...), object{"Compaction": object{"Summary": "so far"}}, object{"Future": 1}, prompt("b"))
	parsetest.Equal(t, "story", parsetest.Story(s), []string{"user: @a.go:3-5 and @https://example.com@Earlier", "assistant: done", "[compaction]: so far", "user: b"})
	parsetest.Equal(t, "the rest", []any{s.Unknown, s.Working, len(s.Pending)}, []any{map[string]int{"Audio": 1, "Future": 1}, true, 0})
	parsetest.Equal(t, "a thread with only a draft is unlisted", readMessages(t).Unlisted, true)
}

func TestEveryLegacyVersion(t *testing.T) {
	segments := func(text string) []object { return []object{{"type": "text", "text": text}} }
	uses, results := []object{{"id": "c", "name": "read-file", "input": object{"path": "shop/a.go"}}}, []object{{"tool_use_id": "c", "content": "package a"}}
	for version, messages := range map[string][]any{
		"none": {object{"role": "user", "text": "hello"}, object{"role": "assistant", "text": "hi", "tool_uses": uses}, object{"role": "user", "text": "Here are the tool results.", "tool_results": results}},
		"0.1.0": {
			object{"role": "system", "segments": segments("be kind")}, object{"role": "user", "segments": segments("hello"), "context": "a file"},
			object{"role": "assistant", "segments": segments("hi"), "tool_uses": uses}, object{"role": "user", "segments": segments(""), "tool_results": results},
		},
		"0.2.0": {
			object{"role": "user", "segments": segments("hello"), "tool_results": []object{}},
			object{"role": "assistant", "segments": segments("hi"), "tool_uses": uses, "tool_results": results}, object{"role": "user", "segments": segments("Go on"), "is_hidden": true},
		},
	} {
		s := readMessages(t, messages...)
		parsetest.Equal(t, version, append(parsetest.Story(s), parsetest.Items(s, parse.ToolCall)[0].Paths...),
			[]string{"user: hello", "assistant: hi", "tool_call: read-file", "tool_output: package a", "/work/shop/a.go"})
	}
}

func TestTokens(t *testing.T) {
	counts := func(input, output int) object { return object{"input_tokens": input, "output_tokens": output} }
	requests := object{"a": counts(10, 1), "b": counts(20, 2)}
	for _, c := range []struct {
		total, requests any
		want            string
	}{
		{object{}, object{}, "null"},
		{object{}, requests, `{"input":30,"output":3,"lowerBound":"all"}`},
		{counts(100, 9), requests, `{"input":100,"output":9}`},
		{counts(100, 9), object{}, `{"input":100,"output":9}`},
		{counts(25, 9), requests, `{"input":30,"output":9,"lowerBound":"all"}`},
		{object{"cache_read_input_tokens": 7}, nil, `{"input":0,"cached":7,"cacheWrite":0,"output":0}`},
	} {
		s, _ := readRow(t, newDatabase(t, pack(object{
			"messages": []any{prompt("a"), reply("one"), prompt("b"), reply("two")}, "cumulative_token_usage": c.total, "request_token_usage": c.requests,
		})))
		parsetest.Equal(t, fmt.Sprint(c.total, c.requests), parsetest.JSON(s.Usage), c.want)
	}
	parsetest.Equal(t, "a list", parsetest.JSON(parsetest.Read(t, zed.Format, fixtures(t)[2]).Usage), `{"input":2300,"output":25,"lowerBound":"all"}`)
}

func TestAFenceThatNamesAFileBecomesPlainMarkdown(t *testing.T) {
	const plain = "```c/c++\nz\n```\n"
	s := readMessages(t, prompt("go"), reply("```web shop/a.go#L3-9\nx\n```\n```/dev/null/example.py#L1-1\ny\n```\n"+plain))
	parsetest.Equal(t, "the reply", parsetest.Contents(s, parse.Assistant), []string{"`web shop/a.go:3-9`\n```go\nx\n```\n```py\ny\n```\n" + plain})
}
