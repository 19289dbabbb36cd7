package query

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"turnlog/parse"
)

var now = time.Date(2026, 3, 10, 15, 0, 0, 0, time.FixedZone("", 9*3600))

func mustParse(t *testing.T, text string) *Query {
	t.Helper()
	q, err := Parse(text, now, Options{Strict: true})
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func describe(q *Query) string {
	var pieces []string
	for _, r := range q.Reading() {
		piece := r.Kind + "(" + r.Text + ")"
		if r.Negated {
			piece = "not " + piece
		}
		if r.Or {
			piece = "or " + piece
		}
		pieces = append(pieces, piece)
	}
	return strings.Join(pieces, " ")
}

func TestReading(t *testing.T) {
	for text, want := range map[string]string{
		``:                            ``,
		`"`:                           ``,
		`retry  back`:                 `word(retry) word(back)`,
		`"exit code 2" -flaky`:        `phrase(exit code 2) not word(flaky)`,
		`“exit code” -"no such"`:      `phrase(exit code) not phrase(no such)`,
		`"half typ`:                   `phrase(half typ)`,
		`a OR b or c`:                 `word(a) or word(b) word(or) word(c)`,
		`OR a OR`:                     `word(OR) word(a)`,
		`--force -1`:                  `word(--force) word(-1)`,
		`the function -`:              `word(the) word(function)`,
		`=>`:                          `phrase(=>)`,
		`std::vec model::Item`:        `word(std::vec) word(model::Item)`,
		`https://a.example/b?c=d`:     `word(https://a.example/b?c=d)`,
		`file:///tmp/x`:               `word(file:///tmp/x)`,
		`/usr/bin/env`:                `word(/usr/bin/env)`,
		`/usr/local/`:                 `word(/usr/local/)`,
		`/timeout \d+ms/`:             `regexp(timeout \d+ms)`,
		`/src/\w+\.go/`:               `regexp(src/\w+\.go)`,
		`agent:codex /a "b/ in:tool`:  `regexp(a "b) agent(codex) in(tool)`,
		`/a(/`:                        `word(/a(/)`,
		`/* a comment */`:             `word(a) word(comment)`,
		`mutex agent:`:                `word(mutex)`,
		`before: it crashed`:          `word(before:) word(it) word(crashed)`,
		`x in:us`:                     `word(x) in(user)`,
		`in:progress after:lunch`:     `word(in:progress) word(after:lunch)`,
		`-project:"web shop" is:err`:  `not project(web shop) is(error)`,
		`{"key": "value"}`:            `word({"key":) phrase(value)`,
		`at main.run (main.go:12:34)`: `word(at) word(main.run) word((main.go:12:34))`,
	} {
		if got := describe(mustParse(t, text)); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func marked(q *Query, text string) string {
	ranges := q.Marker(context.Background(), &parse.Item{Type: parse.ToolOutput, Content: text}).Find(text).Ranges
	for _, r := range slices.Backward(ranges) {
		text = text[:r[0]] + "[" + text[r[0]:r[1]] + "]" + text[r[1]:]
	}
	return text
}

func TestMarks(t *testing.T) {
	for _, c := range [][2]string{
		{`retr`, `[Retr]y, [RETR]IES and pretrial`},
		{`re`, `[re]-run, retry, get[Re]Do`},
		{`user`, `get[User]Name, [user]_id, superuser`},
		{`username`, `get[UserName], user name`},
		{`server`, `HTTP[Server]`},
		{`react-markdown`, `[react-markdown], [ReactMarkdown], reactive markdown, markdown react`},
		{`cart.js`, `src/[cart.js], [cart.js]on, cart.ts`},
		{`v1.2`, `[v1.2].3, v1.25`},
		{`conn_reset`, `ERR_[CONN_RESET]`},
		{`creme brulee`, "[Crème] [brûlée], [cre\u0300me]"},
		{`Größe`, `[GROSSE] [größe]`},
		{`ошибка`, `[Ошибка] сети`},
		{`api`, `[ＡＰＩ]を[API]で`},
		{`再試行`, `接続を[再試行]する、再試験`},
		{`が`, "か[が]、[か\u3099]"},
		{`ทดสอบ`, `การ[ทดสอบ]ระบบ`},
		{`"exit code 2"`, "[Exit code: 2], exit code 20, exitCode 2, [exit\ncode 2]"},
		{`"go test -race"`, `[go test -race], go test race, go test-race, go test - race`},
		{`"garbage coll`, `[garbage coll]ector`},
		{`"don't"`, `[don’t]`},
		{`c++`, `[C]++ and C and c#`},
		{`=>`, `a [=>] b`},
		{`/timeout \d+ms/`, "a\n[Timeout 30ms] é\ntimeout ms\n[timeout 1ms]"},
		{`/andshak/`, `h[andshak]e`},
		{`/(?-i)Err/`, `err [Err]`},
		{`/^b$/`, "ab\n[b]\nba"},
		{`/one\s+two/`, "[one\n two]"},
		{`/cat|dog/`, "[dog]\n[cat]"},
		{`/x*/`, `a[xx]b`},
	} {
		text := strings.NewReplacer("[", "", "]", "").Replace(c[1])
		if got := marked(mustParse(t, c[0]), text); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestAnItemIsSearchedAsItIsSeen(t *testing.T) {
	for want, item := range map[string]parse.Item{
		"one\ntwo\n3\nWrite":           {Type: parse.ToolCall, Name: "Write", Content: `{"text":"one\ntwo","deep":[{"n":3}]}`},
		"ls\nBash":                     {Type: parse.ToolCall, Name: "Bash", Content: `{"command":"ls"}`, Command: "ls"},
		"error: x\n0;unfinished\nkept": {Type: parse.ToolOutput, Content: "\x1b[31merror\x1b[0m: x\n\x1b]0;unfinished\nkept"},
	} {
		var p Passage
		if p.Set(&item); p.Text != want {
			t.Errorf("got %q, want %q", p.Text, want)
		}
	}
}

func TestFacts(t *testing.T) {
	got := FactsOf(&parse.Item{
		Type: parse.ToolCall, Name: "Bash", Failed: true, Edits: []parse.Edit{{Path: `C:\Src\A.go`}},
		Command: "sed -n '1,9p' 'src/cart.js' v1.2 *.go https://a.example/b.js\nbody.txt",
	})
	want := []string{"file:c:/src/a.go", "file:src/cart.js", "in:tool", "is:error", "tool:bash"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestDatesAreLocal(t *testing.T) {
	for value, want := range map[string]string{
		"2026-03-01": "2026-03-01 00:00", "2026-02": "2026-02-01 00:00", "2025": "2025-01-01 00:00",
		"today": "2026-03-10 00:00", "yesterday": "2026-03-09 00:00", "7d": "2026-03-03 15:00", "2h": "2026-03-10 13:00",
	} {
		moment, _ := time.ParseInLocation("2006-01-02 15:04", want, now.Location())
		after, before := mustParse(t, "after:"+value).Clauses[0][0].Filter, mustParse(t, "before:"+value).Clauses[0][0].Filter
		if at := moment.Unix(); !after.HoldsAt(at) || after.HoldsAt(at-1) || before.HoldsAt(at) || !before.HoldsAt(at-1) {
			t.Errorf("%s is not %s", value, want)
		}
	}
}

func TestLiteral(t *testing.T) {
	for text, want := range map[string]string{
		`retry`:                     ``,
		`"a b"`:                     ``,
		`go test -race agent:codex`: `"go test -race" agent:codex`,
		`model:x not "found"`:       `"model:x not found"`,
		`/a+/`:                      `"/a+/"`,
	} {
		if got := mustParse(t, text).Literal(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestWith(t *testing.T) {
	for _, c := range [][4]string{
		{`a agent:claude b`, "agent", "codex", `a b agent:codex`},
		{`"half typed`, "project", `web "shop`, `"half typed" project:"web  shop"`},
		{`/a b/ after:7d`, "month", "2026-12", `/a b/ after:2026-12 before:2027-01`},
		{`/a"b/`, "agent", "codex", `/a"b/ agent:codex`},
		{`/a "b/`, "agent", "codex", `/a "b/ agent:codex`},
	} {
		if got := mustParse(t, c[0]).With(c[1], c[2]); got != c[3] {
			t.Errorf("got %s, want %s", got, c[3])
		}
	}
}

func TestLength(t *testing.T) {
	mustParse(t, strings.Repeat("a", MaxBytes))
	if _, err := Parse(strings.Repeat("a", MaxBytes+1), now, Options{}); !errors.Is(err, ErrTooLong) {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, example := range Examples {
		f.Add(example.Query, "Größe getUserName 再試行 src/cart.js timeout 5ms")
	}
	f.Add("a", "\u00a0\u0670") // a mark on its own, after a space that is not ASCII
	f.Fuzz(func(t *testing.T, typed, text string) {
		q, err := Parse(typed, now, Options{Typing: len(text)%2 == 0})
		if err != nil {
			t.Skip()
		}
		text = strings.ToValidUTF8(text, "?")
		end := 0
		for _, r := range q.Marker(context.Background(), &parse.Item{Type: parse.ToolOutput, Content: text}).Find(text).Ranges {
			if r[0] < end || r[1] <= r[0] || r[1] > len(text) || !utf8.ValidString(text[r[0]:r[1]]) {
				t.Fatalf("bad range %v", r)
			}
			end = r[1]
		}
		for i, word := range q.Words {
			word.Term.Lookups()
			if word.Synonyms(); word.Correctable() != "" {
				q.Corrected(i, word.Correctable())
			}
		}
		q.With("project", text)
		// Pasted text finds itself, unless it is only spaces and accents.
		if literal, err := Parse(`"`+strings.Map(spaceForQuote, text)+`"`, now, Options{}); err == nil && !literal.Empty() && !strings.ContainsFunc(text, isQuote) {
			if p := (&Passage{Text: text}); strings.TrimSpace(string(p.Words().Folded)) != "" && len(literal.Marked()[0].Find(t.Context(), p, 1)) == 0 {
				t.Fatalf("%q does not find itself", text)
			}
		}
	})
}
