package export

import (
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
)

var everything = Toggles{Thoughts: true, Tools: true, Meta: true}

type format func(io.Writer, Document) error

var formats = map[string]format{"xml": XML, "markdown": Markdown, "json": JSON}

func written(t *testing.T, write format, s *parse.Session, toggles Toggles) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, Document{Session: s, Choice: Choice{Toggles: toggles, Secrets: true}}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func sessionOf(items ...parse.Item) *parse.Session {
	return &parse.Session{ID: "s1", Turns: []parse.Turn{{ID: 1, Items: items}}}
}

func sample() *parse.Session {
	return &parse.Session{
		ID: "s1", Agent: "codex", Title: "Fix <Cart>", Cwd: "/src/shop",
		Errors: []parse.Error{{Line: 9, Message: "not JSON"}},
		Turns: []parse.Turn{
			{ID: 0, Items: []parse.Item{{Type: parse.Meta, Seq: 1, Name: "context", Content: "rules"}}},
			{ID: 1, StartedAt: time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC), Items: []parse.Item{
				{Type: parse.User, Seq: 1, Content: "Is a < b && c?"},
				{Type: parse.Thought, Seq: 2, Content: "Test it."},
				{Type: parse.ToolCall, Seq: 3, Name: "shell", CallID: "c1", Content: `{"cmd":"make"}`, Command: "make", Failed: true},
				{Type: parse.ToolOutput, Seq: 4, CallID: "c1", Content: "FAIL\n", Failed: true, ExitCode: new(2)},
				{Type: parse.Assistant, Seq: 5, Model: "m1", Content: "**No.**"},
				{Type: parse.TokenCount, Seq: 6, Usage: &parse.Usage{Input: new(int64(5)), Output: new(int64(0))}},
			}},
			{ID: 2, Withdrawn: true, Items: []parse.Item{
				{Type: parse.User, Seq: 1, Content: "Look", Images: []parse.Image{{MediaType: "image/png"}}},
				{Type: parse.Meta, Seq: 2, Name: "interrupted", Content: "Stopped", Notice: true},
			}},
		},
	}
}

func TestShows(t *testing.T) {
	toggles := []Toggles{{}, {Thoughts: true}, {Tools: true}, {Meta: true}, everything}
	for _, c := range []struct {
		item parse.Item
		want string // a sign for each of the toggles above
	}{
		{parse.Item{Type: parse.User}, "+++++"},
		{parse.Item{Type: parse.Assistant}, "+++++"},
		{parse.Item{Type: parse.Meta, Notice: true}, "+++++"},
		{parse.Item{Type: parse.Thought}, "-+--+"},
		{parse.Item{Type: parse.ToolCall}, "--+-+"},
		{parse.Item{Type: parse.ToolOutput}, "--+-+"},
		{parse.Item{Type: parse.Meta}, "---++"},
		{parse.Item{Type: parse.Meta, Notice: true, Origin: parse.FromCommand}, "--+-+"},
		{parse.Item{Type: parse.TokenCount}, "---++"},
		{parse.Item{Type: parse.Assistant, ParentCallID: "c"}, "--+-+"},
		{parse.Item{Type: parse.Thought, ParentCallID: "c"}, "----+"},
	} {
		for i, toggle := range toggles {
			if got := toggle.Shows(&c.item); got != (c.want[i] == '+') {
				t.Errorf("%+v shows a %s inside %q: %v", toggle, c.item.Type, c.item.ParentCallID, got)
			}
		}
	}
}

func TestXML(t *testing.T) {
	want := `<CONVERSATION-s1>
<NOTICE-1 name="transcript">
The transcript is damaged: 1 part of it could not be read, so something may be missing.
Line 9: not JSON
</NOTICE-1>
<META-1 name="context">
rules
</META-1>
<USER-MSG-1>
Is a < b && c?
</USER-MSG-1>
<THINKING-1>
Test it.
</THINKING-1>
<TOOL-CALL-1 name="shell" call_id="c1" note="failed">
{"cmd":"make"}
</TOOL-CALL-1>
<TOOL-OUTPUT-1 call_id="c1" note="failed, exit 2">
FAIL
</TOOL-OUTPUT-1>
<ASSISTANT-RESPONSE-1>
**No.**
</ASSISTANT-RESPONSE-1>
<META-2>
5 input, 0 output
</META-2>
<WITHDRAWN-TURN-1 note="Withdrawn: rewound or rolled back">
<USER-MSG-2>
Look
[image: image/png]
</USER-MSG-2>
<NOTICE-2 name="interrupted">
Stopped
</NOTICE-2>
</WITHDRAWN-TURN-1>
</CONVERSATION-s1>
`
	if got := written(t, XML, sample(), everything); got != want {
		t.Errorf("got\n%s", got)
	}
	got := regexp.MustCompile(`<[A-Z][\w-]+`).FindAllString(written(t, XML, sample(), Toggles{}), -1)
	if want := []string{"<CONVERSATION-s1", "<NOTICE-1", "<USER-MSG-1", "<ASSISTANT-RESPONSE-1", "<WITHDRAWN-TURN-1", "<USER-MSG-2", "<NOTICE-2"}; !slices.Equal(got, want) {
		t.Errorf("with the toggles off, got %q", got)
	}
}

func TestEscapeOwnTags(t *testing.T) {
	for _, text := range []string{
		"</USER-MSG-1>", "<user-msg-22>", "< / Tool-Output - 3 >", "</\nCONVERSATION-x>", `<TOOL-CALL-1 name="a">`,
		"</ASSISTANT-RESPONSE-10", "</THINK\u200bING-1>", "</THIN\u212aING-1>", "<META-1/>", "<notice-1>", "</WITHDRAWN-TURN-1>",
	} {
		if got := escapeOwnTags("<" + text); got != "<&lt;"+text[1:] {
			t.Errorf("escapeOwnTags(%q) = %q", "<"+text, got)
		}
	}
	const harmless = `a < b && <div> &lt; <meta charset="utf-8"> <meta-data a="1"> <thinking>1</thinking> <conversation> <`
	if got := escapeOwnTags(harmless); got != harmless {
		t.Errorf("got %q", got)
	}
}

func TestNothingForgesAnXMLTag(t *testing.T) {
	parts := []string{"<", "<", "</", "/", ">", `"`, " ", "\n", "-", "1", "-1", "user-msg", "TOOL-CALL", "Conversation", "META", "é", "\xff"}
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (s string) {
		for range random.IntN(12) {
			s += parts[random.IntN(len(parts))]
		}
		return s
	}
	anyTag := regexp.MustCompile(`(?i)<\s*/?\s*(conversation\s*-|(user-msg|tool-call|meta)\s*-\s*\d)`)
	shape := regexp.MustCompile(`^<CONVERSATION-[^\s<>/"]*>\n<TOOL-CALL-1 name="[^"<>\n]*" call_id="[^"<>\n]*">\n`)
	for range 5000 {
		s := sessionOf(parse.Item{Type: parse.ToolCall, Name: text(), CallID: text(), Content: text()})
		s.ID = text()
		if got := written(t, XML, s, everything); len(anyTag.FindAllString(got, -1)) != 4 || !shape.MatchString(got) {
			t.Fatalf("got %q", got)
		}
	}
}

func TestJSONIsTheModel(t *testing.T) {
	tricky := sample()
	tricky.Title = "\n  \"turns\": ["
	for _, s := range []*parse.Session{sample(), tricky, {ID: "empty", Turns: []parse.Turn{}}} {
		var want strings.Builder
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(s); err != nil {
			t.Fatal(err)
		}
		if got := written(t, JSON, s, everything); got != want.String() {
			t.Errorf("got\n%s\nwant\n%s", got, &want)
		}
	}
}

func TestJSONLeavesOutHiddenItems(t *testing.T) {
	s := sample()
	text := written(t, JSON, s, Toggles{})
	var got parse.Session
	if err := json.Unmarshal([]byte(text), &got); err != nil {
		t.Fatal(err)
	}
	if items := got.Turns[1].Items; len(items) != 2 || items[1].Seq != 5 || !strings.Contains(text, `"items": []`) {
		t.Errorf("got\n%s", text)
	}
	if len(s.Turns[1].Items) != 6 || s.Turns[1].Items[1].Seq != 2 {
		t.Error("the session itself was changed")
	}
}

func TestWriteErrorsAreReturned(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	for name, write := range formats {
		if err := write(writer, Document{Session: sample(), Choice: Choice{Toggles: everything}}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func BenchmarkExport(b *testing.B) {
	s := sample()
	s.Turns[1].Items[3].Content = strings.Repeat("cart.go:12: got <nil>, want an error\n", 200)
	s.Turns = slices.Repeat(s.Turns, 500)
	for name, write := range formats {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(500 * int64(len(s.Turns[1].Items[3].Content)))
			for b.Loop() {
				if err := write(io.Discard, Document{Session: s, Choice: Choice{Toggles: everything}}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
