package vscode

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestOperations(t *testing.T) {
	const start = `{"kind":0,"v":{"a":[1,2,3],"o":{"x":1}}}`
	for name, c := range map[string]struct {
		op, want string
		broken   bool
	}{
		"append":               {op: `{"kind":2,"k":["a"],"v":[4]}`, want: `{"a":[1,2,3,4],"o":{"x":1}}`},
		"an index cuts":        {op: `{"kind":2,"k":["a"],"v":[9],"i":1}`, want: `{"a":[1,9],"o":{"x":1}}`},
		"index 0":              {op: `{"kind":2,"k":["a"],"v":[9],"i":0}`, want: `{"a":[9],"o":{"x":1}}`},
		"cut alone":            {op: `{"kind":2,"k":["a"],"i":2}`, want: `{"a":[1,2],"o":{"x":1}}`},
		"cut past the end":     {op: `{"kind":2,"k":["a"],"v":[9],"i":2000000000}`, want: `{"a":[1,2,3,9],"o":{"x":1}}`},
		"append to nothing":    {op: `{"kind":2,"k":["o","y"],"v":[9]}`, want: `{"a":[1,2,3],"o":{"x":1,"y":[9]}}`},
		"set an element":       {op: `{"kind":1,"k":["a",1],"v":"two"}`, want: `{"a":[1,"two",3],"o":{"x":1}}`},
		"set with no value":    {op: `{"kind":1,"k":["o","x"]}`, want: `{"a":[1,2,3],"o":{}}`},
		"set with no keys":     {op: `{"kind":1,"k":[],"v":1}`, want: `{"a":[1,2,3],"o":{"x":1}}`},
		"delete":               {op: `{"kind":3,"k":["o"]}`, want: `{"a":[1,2,3]}`},
		"a later base":         {op: `{"kind":0,"v":{"b":1}}`, want: `{"b":1}`},
		"unknown kind":         {op: `{"kind":7,"k":["o"]}`, broken: true},
		"no kind":              {op: `{"k":["o"]}`, broken: true},
		"no path":              {op: `{"kind":1,"v":1}`, broken: true},
		"a base of no use":     {op: `{"kind":0,"v":null}`, broken: true},
		"negative cut":         {op: `{"kind":2,"k":["a"],"i":-1}`, broken: true},
		"negative index":       {op: `{"kind":1,"k":["a",-1],"v":1}`, broken: true},
		"huge index":           {op: `{"kind":1,"k":["a",2000000000],"v":1}`, broken: true},
		"largest index":        {op: `{"kind":1,"k":["a",9223372036854775807],"v":1}`, broken: true},
		"path through a value": {op: `{"kind":1,"k":["o","x","y"],"v":1}`, broken: true},
		"append to an object":  {op: `{"kind":2,"k":["o"],"v":[1]}`, broken: true},
		"deep path":            {op: `{"kind":1,"k":[` + strings.Repeat(`"k",`, 100_000) + `"k"],"v":1}`, broken: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := replay{session: node{raw: "{}"}}
			session, err := parse.Read(&parse.Format{Read: func(src *parse.Source, b *parse.Builder) error {
				r.b = b
				return src.Records(b, func(op *parse.Record) bool { r.Record(op); return true })
			}}, &parse.Source{Path: parsetest.Write(t, t.TempDir(), "a.jsonl", start+"\n"+c.op+"\n")})
			if err != nil {
				t.Fatal(err)
			}
			var lines []int
			if c.broken {
				c.want, lines = `{"a":[1,2,3],"o":{"x":1}}`, []int{2}
			}
			parsetest.Equal(t, "state", r.session.json(), c.want)
			parsetest.Equal(t, "broken lines", errorLines(session), lines)
		})
	}
}

func appendRequest(request string) string {
	return `{"kind":2,"k":["requests"],"v":[` + request + `]}`
}

func appendPart(request int, part, cut string) string {
	return object(fmt.Sprintf(`"kind":2,"k":["requests",%d,"response"],"v":[%s]`, request, part), cut)
}

func TestReplayedCallAppearsOnceWithItsLine(t *testing.T) {
	session := readLog(t,
		base(ask("one", needsInput, says("I will"), runs("make", ""))),
		`{"kind":1,"k":["requests",0,"modelState"],"v":{"value":1}}`,
		appendPart(0, says("I will build.")+","+runs("make", approved), `"i":0`),
	)
	expect(t, session, parse.Assistant, "I will build.")
	parsetest.Equal(t, "lines of the calls", each(session, parse.ToolCall, func(it parse.Item) int { return it.Line }), []int{3})
	parsetest.Equal(t, "pending", session.Pending, nil)
	if raw := session.Turns[0].Items[0].Raw; !strings.Contains(raw, complete) || strings.Contains(raw, "make") {
		t.Errorf("the prompt's raw JSON should be the replayed request without its response: %s", raw)
	}
}

func TestDraftsQueuedAndRemovedPromptsAreNoTurns(t *testing.T) {
	session := readLog(t,
		base(ask("kept", complete), ask("removed", complete)),
		`{"kind":2,"k":["requests"],"i":1}`,
		`{"kind":1,"k":["inputState","inputText"],"v":"draft"}`,
		`{"kind":2,"k":["pendingRequests"],"v":[{"request":{"message":{"text":"queued"}}}]}`,
	)
	expect(t, session, parse.User, "kept")
	parsetest.Equal(t, "errors", session.Errors, nil)
}

func TestLostLineCostsOnlyItself(t *testing.T) {
	const lost = `{"kind":2,"k":["requests"],"v":[{"reque`
	replies := func(session *parse.Session) map[string][]string {
		byPrompt := map[string][]string{}
		for _, turn := range session.Turns {
			for _, item := range turn.Items[1:] {
				byPrompt[turn.Items[0].Content] = append(byPrompt[turn.Items[0].Content], item.Content)
			}
		}
		return byPrompt
	}

	t.Run("a whole request", func(t *testing.T) {
		session := readLog(t, base(ask("one", complete, says("first"))), lost, appendRequest(ask("three", complete)), appendPart(2, says("third"), ""))
		parsetest.Equal(t, "replies", replies(session), map[string][]string{"one": {"first"}, "three": {"third"}})
		parsetest.Equal(t, "broken lines", errorLines(session), []int{2})
	})
	t.Run("a prompt whose reply follows", func(t *testing.T) {
		session := readLog(t, base(ask("one", complete)), lost, appendPart(1, says("second"), ""),
			appendRequest(ask("three", complete)), appendPart(2, says("third"), ""))
		parsetest.Equal(t, "replies", replies(session), map[string][]string{
			"one": {"The prompt for what follows is missing from the file.", "second"}, "three": {"third"},
		})
		parsetest.Equal(t, "broken lines", errorLines(session), []int{2})
	})
	t.Run("a base that held requests", func(t *testing.T) {
		for _, first := range [][]string{nil, {`{"kind":0,"v":{"vers`}} {
			session := readLog(t, append(first, appendRequest(ask("four", complete)), appendPart(3, says("fourth"), ""))...)
			parsetest.Equal(t, "replies", replies(session), map[string][]string{"four": {"fourth"}})
			parsetest.Equal(t, "broken lines", errorLines(session), []int{1})
			parsetest.Equal(t, "id", session.ID, "chat")
		}
	})
	t.Run("parts before a cut", func(t *testing.T) {
		session := readLog(t, base(ask("one", complete)), lost, appendPart(0, runs("make", ""), ""), appendPart(0, runs("make", approved), `"i":2`))
		parsetest.Equal(t, "failed", each(session, parse.ToolCall, func(it parse.Item) bool { return it.Failed }), []bool{false})
	})
	t.Run("without a trace", func(t *testing.T) {
		session := readLog(t, base(ask("one", complete)), appendPart(1, says("second"), ""))
		expect(t, session, parse.Assistant, "second")
		parsetest.Equal(t, "broken lines", errorLines(session), []int{2})
	})
}

func TestWideObjects(t *testing.T) {
	lines := []string{base()}
	for i := range 3 * wideObject {
		lines = append(lines, fmt.Sprintf(`{"kind":1,"k":["field%d"],"v":1}`, i))
	}
	session := readLog(t, append(lines, `{"kind":1,"k":["customTitle"],"v":"old"}`, `{"kind":1,"k":["customTitle"],"v":"new"}`)...)
	parsetest.Equal(t, "title", session.Title, "new")
}

func TestNodesAgreeWithEncodingJSON(t *testing.T) {
	awkward := rapid.StringOf(rapid.RuneFrom([]rune("\"\\/{}[],: \n\t\b\f\r\x1b<ué😀")))
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOf(awkward, rapid.SliceOf(awkward)).Draw(t, "value")
		text, _ := json.MarshalIndent(want, "", strings.Repeat(" ", rapid.IntRange(0, 9).Draw(t, "indent")))
		root := parseNode(string(text))
		for key, list := range want {
			for i, element := range list {
				if got := root.get(key).at(i).str(); got != element {
					t.Fatalf("%s: got %q, want %q", text, got, element)
				}
			}
		}
		if len(root.expand()) != len(want) {
			t.Fatalf("%s has %d fields", text, len(root.expand()))
		}
	})
	parsetest.Equal(t, "surrogates", parseNode(`"\ud83d\ude00 \ud83d\u0041 \ude00 \ud83d"`).str(), "😀 \uFFFDA \uFFFD \uFFFD")
}
