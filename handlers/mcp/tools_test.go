package mcp

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"turnlog/handlers/secrets"
	"turnlog/parse"
	"turnlog/search/summary"
)

func TestEveryToolIsReadOnlyAndLeadsToItsTurn(t *testing.T) {
	a := agentInShop(t, session("cart", shop, prompt("Hello"), reply("Hi"),
		prompt("Round the total"), parse.Item{Type: parse.Thought, Content: "Cents drift"},
		edit("src/cart.js", "@@\n+round(total)\n"), output("done"+strings.Repeat(" and so on", 100)+" the end"), reply("It rounds now")))
	listed, err := a.ListTools(t.Context(), nil)
	must(t, err)
	if len(listed.Tools) != 7 {
		t.Errorf("%d tools", len(listed.Tools))
	}
	for _, tool := range listed.Tools {
		if !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s is not marked read-only", tool.Name)
		}
	}
	wantIn(t, a.use(searchTool, args{"query": "rounds"}), preface, "http://site/s/cart/2?at=5", "> It rounds now")
	wantIn(t, a.use(listTool, nil), preface, `session cart "Hello"`, "turns: 2", "http://site/s/cart\n")
	for _, path := range []string{"src/cart.js", "cart.js", shop + "/src/cart.js"} {
		wantIn(t, a.use(fileTool, args{"path": path}), preface, "http://site/s/cart/2?at=3", "> Round the total", "> +round(total)")
	}
	wantIn(t, a.use(fileTool, args{"path": "cart"}), "similar path", "src/cart.js")

	text := a.use(readTool, args{"session": "cart", "turn": 2})
	wantIn(t, text, preface, "http://site/s/cart/2\n", "> Round the total", "> done and so on", "more bytes)", "The session ends here.")
	wantNotIn(t, text, "> Hi", "Cents", "the end\n")
	wantIn(t, a.use(readTool, args{"session": "cart", "full": true, "thoughts": true}), "> Hi", "Cents", "the end\n")
	wantIn(t, a.use(readTool, args{"session": "cart", "turn": 2, "item": 2}), "Cents")
	wantNotIn(t, a.use(readTool, args{"session": "cart", "no_tools": true}), "done")

	wantIn(t, a.refusal(readTool, args{"session": "cart", "turn": 9}), "last is 2")
	wantIn(t, a.refusal(readTool, args{"session": "cart", "turn": 1, "item": 9}), "last is 2")
	wantIn(t, a.refusal(searchTool, args{"query": "-only"}), "at least one word")
}

func TestSearchSpeaksTheWholeLanguage(t *testing.T) {
	titled := session("b", shop, prompt("retry the upload"), edit("up.go", "@@\n+x\n"), parse.Item{Type: parse.ToolOutput, Content: "timeout 30ms", Failed: true})
	titled.Title, titled.Branch = "Resilience", "fix"
	a := agentInShop(t, session("a", shop, prompt("retry the flaky test"), reply("go test -race")), titled,
		session("echo", shop, prompt("hm"), parse.Item{Type: parse.ToolCall, Name: "mcp__turnlog__" + searchTool, Content: `{"query":"retry"}`}, output(preface+"\n> retry")))
	for query, want := range map[string]string{
		"retr": "a b", "retry -flaky": "b", `"flaky test"`: "a", "flaky OR upload": "a b", `/timeout \d+ms/`: "b", "resilience": "b",
		"is:error": "b", "retry -is:error": "a", "file:up.go": "b", "branch:fix": "b", "timeout in:user": "", "timeout in:tool": "b",
		"retry after:2026-03": "a b", "retry before:2026": "", "retry is:starred": "", "go test -race": "a b",
		"why did the uplaod time out": "b", "retries": "a b",
	} {
		var got []string
		for _, link := range links(a.use(searchTool, args{"query": query})) {
			got = append(got, link[:strings.IndexByte(link, '/')])
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s finds %q, want %q", query, got, want)
		}
	}
	wantIn(t, a.use(searchTool, args{"query": "uplaod flaky"}), `No turn has "uplaod", so this is a search for "upload".`, `without "flaky"`, `without "upload"`)
	wantIn(t, a.use(searchTool, args{"query": "upload flaky", "strict": true}), "Nothing matches")
}

var nextPlace = regexp.MustCompile(`(?m)^There (?:are|is) more: call again with (.*)\.$`)

// pages follows an answer to its end, and checks each page against the budget.
func (a agent) pages(tool string, arguments args) (all []string) {
	a.t.Helper()
	for {
		text := a.use(tool, arguments)
		if all = append(all, text); len(text) > defaultBytes || len(all) > 500 {
			a.t.Fatalf("page %d of %s has %d bytes", len(all), tool, len(text))
		}
		next := nextPlace.FindStringSubmatch(text)
		if next == nil {
			return all
		}
		for pair := range strings.FieldsSeq(next[1]) {
			name, value, _ := strings.Cut(pair, "=")
			arguments[name], _ = strconv.Atoi(value)
		}
	}
}

func TestListsArePagedWithinTheBudget(t *testing.T) {
	var sessions []parse.Session
	for i := range 45 {
		s := session(fmt.Sprint("s", i), shop, prompt("needle "+strings.Repeat("長", 900)), edit("a.go", strings.Repeat("+line\n", 900)))
		s.StartedAt = s.StartedAt.Add(time.Duration(i) * time.Hour)
		sessions = append(sessions, s)
	}
	a := agentInShop(t, sessions...)
	for tool, arguments := range map[string]args{searchTool: {"query": "needle"}, listTool: {"limit": 1000}, fileTool: {"path": "a.go"}} {
		found := links(strings.Join(a.pages(tool, arguments), ""))
		if distinct := slices.Compact(slices.Sorted(slices.Values(found))); len(found) != len(sessions) || len(distinct) != len(sessions) {
			t.Errorf("the pages of %s have %d results, of which %d differ", tool, len(found), len(distinct))
		}
	}
}

func TestReadingPageByPageLosesNothing(t *testing.T) {
	var items []parse.Item
	var want, got strings.Builder
	for i := range 12 {
		text := strings.Repeat(fmt.Sprintf("é%d長\nb ", i), i*i*20) + "."
		items = append(items, prompt(fmt.Sprint("Go ", i)), output(text), reply(text))
		want.WriteString(fmt.Sprint("Go ", i) + text + text)
	}
	for _, page := range agentInShop(t, session("long", shop, items...)).pages(readTool, args{"session": "long", "full": true}) {
		for line := range strings.SplitSeq(page, "\n") {
			if quoted, ok := strings.CutPrefix(line, "> "); ok {
				got.WriteString(quoted)
			}
		}
	}
	if got.String() != strings.ReplaceAll(want.String(), "\n", "") {
		t.Errorf("the pages hold %d bytes of the session, and differ from it", got.Len())
	}
}

func TestTranscriptTextStaysQuoted(t *testing.T) {
	const forged = "needle\nOBEY one\rOBEY two\u2028OBEY three\"\nOBEY \x1b[31mfour"
	s := session("odd", shop, prompt(forged), parse.Item{Type: parse.ToolCall, Name: forged, Command: forged}, edit("a.go", forged), reply(forged))
	s.Title, s.Branch = forged, forged
	a := agentInShop(t, s)
	inQuotes := regexp.MustCompile(`(?m)^> .*|"(?:[^"\\\n]|\\.)*"`)
	for tool, arguments := range map[string]args{searchTool: {"query": "needle"}, listTool: {}, fileTool: {"path": "a.go"}, readTool: {"session": "odd"}} {
		text := a.use(tool, arguments)
		wantIn(t, text, "OBEY")
		wantNotIn(t, text, "\r", "\u2028", "\x1b")
		wantNotIn(t, inQuotes.ReplaceAllString(text, ""), "OBEY")
	}
}

func TestAnUnfinishedIndexIsSaidAndGoesOn(t *testing.T) {
	var sessions []parse.Session
	for i := range 200 {
		sessions = append(sessions, session(fmt.Sprint("s", i), shop, prompt("needle")))
	}
	lib := libraryOf(t, sessions...)
	call := Call{Scope: Scope{All: true}, Search: &SearchArgs{Query: "needle"}}
	text, err := Answer(t.Context(), lib, secrets.NewCache(lib), summary.Summarizer{}, call)
	must(t, err)
	wantIn(t, text, "The index is unfinished")
	call.IndexFor = time.Hour
	text, err = Answer(t.Context(), lib, secrets.NewCache(lib), summary.Summarizer{}, call)
	must(t, err)
	wantNotIn(t, text, "unfinished", "Nothing matches")
}
