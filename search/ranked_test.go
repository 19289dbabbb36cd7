package search

import (
	"slices"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/agents/agentstest"
	"turnlog/search/query"
)

func TestAHitSaysWhichWordsItLacks(t *testing.T) {
	l := libraryOf(t, says("all", "the hook fired twice"), says("some", "a hook was added"), says("apart", "src of cart and js hook"), says("none", "why did the"))
	found := ranked(t, l, "why did the hook fire twice in src/cart.js?")
	var got []string
	for _, hit := range found.Hits {
		got = append(got, hit.Session.Key+" lacks "+strings.Join(hit.Missing, " "))
	}
	if want := []string{"all lacks src/cart.js", "apart lacks fire twice src/cart.js", "some lacks fire twice src/cart.js"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if found = ranked(t, l, "hook firing"); found.Total.Turns != 3 || found.Complete.Turns != 1 || found.Hits[0].Weak || !found.Hits[1].Weak {
		t.Errorf("got %+v", found)
	}
}

func TestOnlyPlainWordsAreOptional(t *testing.T) {
	l := libraryOf(t, says("a", "exit code 2 in deploy"), says("b", "exit code 2"), says("c", "code exit deploy flaky"), says("d", "go test -run X", "a run of the test"))
	for text, want := range map[string]string{
		`"exit code" deploy`:        "a/1 b/1",
		`deploy zebra -flaky`:       "a/1",
		`deploy project:notes`:      "",
		`deploy in:tool`:            "",
		`flaky OR zebra deploy`:     "c/1",
		`/exit code \d/`:            "a/1 b/1",
		`go test -run Misremembers`: "d/1",
	} {
		if got := names(ranked(t, l, text).Hits); got != want {
			t.Errorf("%s found %q, want %q", text, got, want)
		}
	}
	for _, how := range []query.Options{{Strict: true}, {Newest: true}} {
		for text, want := range map[string]int{"deploy flaky": 1, "deploy zebra": 0, "deploys": 0, "delpoy": 0} {
			if got := searchWith(t, l, requestAs(text, how)).Hits; len(got) != want {
				t.Errorf("%s with %+v found %s", text, how, names(got))
			}
		}
	}
}

func TestAMisspeltWordIsCorrected(t *testing.T) {
	l := libraryOf(t, says("s", "the checkpoint", "a checkpoint", "checkpaint", "ошибка сети", "cart 4096"),
		oneTurn("tool", scriptTurn{prompt: "x", tool: "Read", output: "chekpoint gosec"}))
	for typed, want := range map[string]string{
		"checkpiont": "checkpoint", "checkpont": "checkpoint", "checkpxint": "checkpoint", "Checkpooint": "checkpoint", "ошибко": "ошибка",
		// These occur, start a word, are too short, have digits or another first letter, or are near only to output.
		"chekpoint": "", "checkpoin": "", "crt": "", "4097": "", "dart": "", "gosex": "",
	} {
		got := ""
		for _, word := range ranked(t, l, typed).Query.Corrections() {
			got = word.Correction
		}
		if got != want {
			t.Errorf("%s became %q, want %q", typed, got, want)
		}
	}
}

func TestResultsStayWhileAWordIsBegun(t *testing.T) {
	l := libraryOf(t, says("s", "retry with backoff"), oneTurn("dump", scriptTurn{prompt: "x", tool: "Read", output: "b ba"}))
	for _, typed := range []string{"retry", "retry ", "retry b", "retry ba", "retry bac"} {
		if found := searchWith(t, l, requestAs(typed, query.Options{Typing: true})); names(found.Hits) != "s/1" || found.Complete.Turns != 1 {
			t.Errorf("%s found %s", typed, names(found.Hits))
		}
	}
}

func TestAPastedLineComesFirstForEveryAgent(t *testing.T) {
	lines := []string{
		"connection refused by remote host", `open "cart.db": no such file or directory`, "file:/opt/app/lib/core.jar",
		"Could not resolve project:shared-utils", "daemon:x:1:1:daemon:/usr/sbin", "root:x:0:0:root:/root", "/app/(dashboard)/",
		"-rw-r--r-- 1 dev staff", "ld: unknown option -static OR -pie", "after:2026 rows were skipped in:user mode",
	}
	agentstest.Each(t, func(t *testing.T, agent agentstest.Agent) {
		filler := strings.Repeat("a line of no interest\n", 200)
		c := conversation("build it")
		c.Turns[0].Output = filler + strings.Join(lines, "\n"+filler) + "\n" + filler
		for _, line := range lines {
			chatter := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(` "/:.()-`, r) })
			slices.Reverse(chatter)
			turn := c.Turns[len(c.Turns)-1]
			turn.At, turn.Prompt, turn.Output, turn.Reply = turn.At.Add(1e9), strings.Join(chatter, " so "), "ok", strings.Join(chatter, " and ")
			c.Turns = append(c.Turns, turn)
		}
		home := t.TempDir()
		agent.Write(t, home, c)
		l := openWith(t, Options{Dir: t.TempDir(), Roots: rootsOfHome(t, home)})
		refresh(t, l)
		for _, line := range lines {
			for _, how := range []query.Options{{}, {Typing: true}} {
				for _, text := range []string{line, line + " agent:" + l.Snapshot().All()[0].Agent} {
					found := searchWith(t, l, requestAs(text, how)).Hits
					if len(found) == 0 || found[0].Turn != 1 || found[0].Role != parse.ToolOutput || strings.Trim(found[0].Snippet.Text, "…") != line || found[0].Missing != nil {
						t.Errorf("%s found %+v", text, found[:min(1, len(found))])
					}
				}
			}
			if found := ranked(t, l, line+" agent:nobody"); len(found.Hits) > 0 {
				t.Errorf("%s gets past a filter", line)
			}
		}
	})
}

func TestASnippetHasMostOfTheQuery(t *testing.T) {
	far := strings.Repeat("words between them ", 40)
	l := libraryOf(t, oneTurn("s", scriptTurn{prompt: "the socket", reply: strings.Repeat("socket "+far, 30) + "the socket hung up twice " + far + "hung"}))
	if hit := ranked(t, l, "socket hung twice").Hits[0]; !strings.Contains(hit.Snippet.Text, "socket hung up twice") {
		t.Errorf("got %+v", hit.Snippet)
	}
}

func TestTheVersionWithTheMostWordsIsFound(t *testing.T) {
	l, home := keepingHome(t)
	for _, prompt := range []string{"deploy the quince", "deploy the medlar"} {
		c := conversation("start", "same prompt")
		c.Turns[1].Reply = prompt
		agentstest.Named(t, "claude").Write(t, home, c)
		refresh(t, l)
	}
	for text, want := range map[string]string{"deploy quince": "~v1/2", "deploy medlar": "/2", "deploy zebra": "/2"} {
		if got := names(ranked(t, l, text).Hits); got != someUUID+want {
			t.Errorf("%s found %s", text, got)
		}
	}
}
