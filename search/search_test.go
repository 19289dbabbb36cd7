package search

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/index"
	"turnlog/search/query"
)

func oneTurn(id string, turn scriptTurn) script {
	turn.prompt += "."
	return script{id: id, project: "shop", turns: []scriptTurn{turn}}
}

func TestOrderOfHits(t *testing.T) {
	l := libraryOf(t,
		oneTurn("old-tool", scriptTurn{day: 1, prompt: "a", tool: "Read", output: "cache"}),
		oneTurn("new-thought", scriptTurn{day: 9, prompt: "a", thought: "cache"}),
		oneTurn("prefix", scriptTurn{day: 8, prompt: "cached caches cached"}),
		oneTurn("diluted", scriptTurn{day: 7, prompt: "a", reply: "cache " + strings.Repeat("word ", 200)}),
		oneTurn("about-it", scriptTurn{day: 2, prompt: "the cache", reply: "a cache"}),
	)
	expectHits(t, l, "cache", "about-it/1 prefix/1 new-thought/1 diluted/1 old-tool/1")

	r := request("cache")
	r.Query.Newest = true
	found, err := l.Engine.Search(t.Context(), r)
	must(t, err)
	if got := names(found.Hits); got != "new-thought/1 prefix/1 diluted/1 about-it/1 old-tool/1" {
		t.Errorf("newest first: %s", got)
	}
}

func TestALongSessionDoesNotCrowdOutOthers(t *testing.T) {
	l := libraryOf(t, says("long", slices.Repeat([]string{"cache"}, 5)...), says("short", "cache and much else"))
	expectHits(t, l, "cache", "long/4 long/3 long/2 short/1 long/5 long/1")
}

func TestAHitPointsAtItsItem(t *testing.T) {
	s := oneTurn("s", scriptTurn{day: 1, prompt: "why", thought: "hmm socket", reply: "done", tool: "Read", failed: true,
		output: strings.Repeat("filler ", 50) + "socket\n\t\x1b[31mhung\x1b[0m up " + strings.Repeat("é", 200)})
	s.title = "Flaky gateway"
	l := libraryOf(t, s)
	for text, want := range map[string]struct {
		role  parse.Type
		seq   int
		marks string
	}{
		"why":         {parse.User, 1, "why"},
		"socket":      {parse.Thought, 2, "socket"},
		"socket hung": {parse.ToolOutput, 4, "socket hung"},
		`/ket\s+hu/`:  {parse.ToolOutput, 4, "ket hu"},
		"gateway":     {query.Title, 0, "gateway"},
		"is:error":    {parse.ToolCall, 3, ""},
	} {
		hit := search(t, l, text).Hits[0]
		var marks []string
		for _, mark := range hit.Snippet.Marks {
			marks = append(marks, hit.Snippet.Text[mark[0]:mark[1]])
		}
		if hit.Role != want.role || hit.Seq != want.seq || strings.Join(marks, " ") != want.marks || len(hit.Snippet.Text) > 200+10 {
			t.Errorf("%s: %s %d %+v", text, hit.Role, hit.Seq, hit.Snippet)
		}
	}
}

func TestASnippetLeavesOutMarkdown(t *testing.T) {
	l := libraryOf(t, oneTurn("s", scriptTurn{day: 1, prompt: "x", reply: "## Fixed\n**Cause:** `cache` of 2**8 in a/**/*.go\n```go\nf()\n```"}))
	snippet := search(t, l, "cache").Hits[0].Snippet
	if mark := snippet.Marks[0]; snippet.Text != "Fixed Cause: cache of 2**8 in a/**/*.go f()" || snippet.Text[mark[0]:mark[1]] != "cache" {
		t.Errorf("got %+v", snippet)
	}
}

func TestAPastedCommandIsNotExcluded(t *testing.T) {
	l := libraryOf(t, says("s", "go test it", "a data race in go test", "run go test -race ./..."))
	expectHits(t, l, "go test -race", "s/3 s/1")
}

func TestTwoProjectsMeanEither(t *testing.T) {
	a, b, c := says("a", "x"), says("b", "x"), says("c", "x")
	b.project, c.project = "notes", "other"
	l := libraryOf(t, a, b, c)
	expectHits(t, l, "project:shop x project:notes", "a/1 b/1")

	found, err := l.Engine.SearchSessions(t.Context(), request("x -project:other"))
	must(t, err)
	var names []string
	for _, p := range found.Projects {
		names = append(names, p.Name)
	}
	if got := [][]string{found.Agents, names, found.Months}; !reflect.DeepEqual(got, [][]string{{"claude"}, {"shop", "notes"}, {"2026-03"}}) {
		t.Errorf("facets %v", got)
	}
}

func TestEveryExampleRuns(t *testing.T) {
	l := indexed(t, "../testdata")
	for _, example := range query.Examples {
		if r := request(example.Query); len(r.Query.Notes) > 0 || !search(t, l, example.Query).Total.Exact {
			t.Errorf("%s: %v", example.Query, r.Query.Notes)
		}
	}
}

func TestMatchesInASession(t *testing.T) {
	l := libraryOf(t, script{id: "s", turns: []scriptTurn{
		{day: 1, prompt: "retry, retry", reply: "back"},
		{day: 1, prompt: "nothing"},
		{day: 1, prompt: "go on", tool: "Read", output: "retry", failed: true},
	}})
	for text, want := range map[string][][3]int{
		"retry back":    {{1, 1, 2}, {1, 2, 1}, {3, 3, 1}},
		"retry in:tool": {{3, 3, 1}},
		"is:error":      {{3, 2, 1}, {3, 3, 1}},
		"":              nil,
	} {
		matches, err := l.Engine.Matches(t.Context(), l.Snapshot().Session("s"), request(text).Query)
		var got [][3]int
		for _, m := range matches {
			got = append(got, [3]int{m.Turn, m.Seq, m.Count})
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestASlowSearchStops(t *testing.T) {
	// Left alone, this expression would take minutes over this text.
	l := libraryOf(t, oneTurn("s", scriptTurn{day: 1, prompt: "x", tool: "Read", output: strings.Repeat("a", 4<<20)}))
	slow := request(`/\w{1000}\w{1000}\w{1000}\d/`)

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if found, err := l.Engine.Search(ctx, slow); err != nil || !found.TimedOut || found.Total.Exact {
		t.Errorf("at the deadline: %+v, %v", found, err)
	}

	ctx, cancel = context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	if _, err := l.Engine.Search(ctx, slow); !errors.Is(err, context.Canceled) {
		t.Errorf("when abandoned: %v", err)
	}
}

func TestAnUnfinishedIndexSaysSo(t *testing.T) {
	dir := t.TempDir()
	says("s", "cache").save(t, dir)
	l := open(t, t.TempDir(), dir)
	if found := search(t, l, "cache"); !found.Unfinished || found.Total.Exact {
		t.Errorf("before the first stage: %+v", found)
	}
	refresh(t, l)
	if found := search(t, l, "cache"); found.Unfinished || !found.Total.Exact || !l.Status().Complete {
		t.Errorf("at the end: %+v", l.Status())
	}

	// The test takes the indexer's place, to stop between the stages. A large commit leaves its details for later.
	l.indexer.Close()
	noise := make([]byte, 2<<20)
	rand.Read(noise)
	path := oneTurn("big", scriptTurn{day: 1, prompt: "cache", tool: "Read", output: "quince " + hex.EncodeToString(noise)}).save(t, dir)
	session, err := agents.ReadNamed(&parse.Source{Path: path})
	must(t, err)
	w := l.folder.Writer()
	must(t, w.Commit(t.Context(), []index.Change{{Name: path, Entry: &index.Entry{}, Sessions: []index.Encoded{new(index.Encoder).Encode(index.Transcript{Session: session})}}}))
	w.Publish()
	if found, now := search(t, l, "cache"), l.Status(); !found.Unfinished || found.Total.Turns != 2 || !now.Searchable || now.Complete {
		t.Errorf("before the second: %d, %+v", found.Total.Turns, now)
	}
	expectHits(t, l, "cache -quince", "s/1")
	must(t, w.WorkOffBacklog(t.Context(), t.Context(), func(int) {}))
	w.Publish()
	if found := search(t, l, "quince"); found.Unfinished || !found.Total.Exact || found.Total.Turns != 1 || !l.Status().Complete {
		t.Errorf("at the end: %+v", l.Status())
	}
}
