package search

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents/agentstest"
	"turnlog/search/query"
)

const (
	wholeHash = "9f3c2ab0d41e7c5a8b6f2e1d0c9b8a7f6e5d4c3b"
	pullURL   = "https://github.com/dev/shop/pull/42"
)

func workedConversation() agentstest.Conversation {
	c := agentstest.Conversation{ID: someUUID}
	for i, call := range [][2]string{
		{"npm test 2>&1 | tail -20", "Test Suites: 1 failed, 1 total\nTests:       2 failed, 41 passed, 43 total"},
		{`git commit -am "Retry the cart"`, "[main 9f3c2ab] Retry the cart\n 1 file changed"},
		{"gh pr create --title Retries", pullURL},
		{"git log --oneline; gh pr view; cat test.log", "9f3c2ab Retry the cart\n1b2c3d4 Start\n" + pullURL + "\nTests:       9 failed, 9 total"},
		{"pytest -q", "43 passed in 0.52s"},
	} {
		c.Turns = append(c.Turns, agentstest.Turn{At: agentstest.Start.Add(time.Duration(i) * time.Hour), Prompt: fmt.Sprint("step ", i), Command: call[0], Output: call[1], Reply: "done"})
	}
	return c
}

func describeOutcomes(o parse.Outcomes) (text string) {
	for _, c := range o.Commits {
		text += fmt.Sprintf("%d: %s %s; ", c.Turn, c.Hash, c.Subject)
	}
	for _, p := range o.PullRequests {
		text += fmt.Sprintf("%d: %s %s; ", p.Turn, p.URL, p.Title)
	}
	if run := o.LastTests; run != nil {
		text += fmt.Sprintf("%d: %s; ", run.Turn, run.Summary())
	}
	return text
}

func expectOutcomes(t *testing.T, l *Library) {
	t.Helper()
	const made, passed = "2: 9f3c2ab Retry the cart; 3: " + pullURL + " Retries; ", "5: 43 tests passed; "
	s := l.Snapshot().Session(someUUID)
	facts, err := l.Facts(s)
	must(t, err)
	byTurn := ""
	for _, turn := range facts.Turns {
		byTurn += describeOutcomes(turn.Outcomes)
	}
	if got, ofItems := describeOutcomes(s.Outcomes()), describeOutcomes(parse.OutcomesOf(whole(t, l, s).Turns)); got != made+passed || ofItems != got {
		t.Errorf("the session has %s\nand its items %s", got, ofItems)
	}
	if byTurn != "1: 2 tests failed, 41 passed; "+made+passed {
		t.Errorf("the turns have %s", byTurn)
	}
	for text, turn := range map[string]string{"commit:9f3c2ab": "/2", "commit:" + wholeHash: "/2", "pr:42": "/3", "pr:" + pullURL: "/3", "is:error": "/1"} {
		expectHits(t, l, text, someUUID+turn)
	}
	expectHits(t, l, "commit:1b2c3d4 OR commit:9f3c2ac OR pr:4", "")
	for text, turn := range map[string]int{wholeHash: 2, "9F3C2AB": 2, "https://github.com/dev/shop/commit/" + wholeHash: 2, pullURL + "/files": 3, "why " + pullURL + "?": 3} {
		if hits := searchWith(t, l, requestAs(text, query.Options{})).Hits; len(hits) == 0 || hits[0].Turn != turn {
			t.Errorf("%s found %s", text, names(hits))
		}
	}
}

func TestOutcomesOfEveryAgent(t *testing.T) {
	agentstest.Each(t, func(t *testing.T, agent agentstest.Agent) {
		if agent.OnlyFailures {
			t.Skip("it saves no output of tests that pass, or of opening a pull request")
		}
		home, all, path := t.TempDir(), workedConversation(), ""
		agent.Write(t, home, agentstest.Conversation{ID: all.ID, Turns: all.Turns[:1]})
		l := openWith(t, Options{Dir: t.TempDir(), Roots: rootsOfHome(t, home), DataDir: t.TempDir(), OwnsData: true})
		must(t, keeperOf(t, l).KeepAll(true))
		for _, turns := range []int{2, len(all.Turns)} {
			path = agent.Write(t, home, agentstest.Conversation{ID: all.ID, Turns: all.Turns[:turns]})
			refresh(t, l)
		}
		expectOutcomes(t, l)

		imported := t.TempDir()
		exported := toJSON(whole(t, l, l.Snapshot().Session(someUUID)))
		writeFile(t, filepath.Join(imported, "a.turnlog.json"), strings.Replace(exported, "{", `{"turnlog":1,`, 1))
		expectOutcomes(t, indexed(t, imported))

		must(t, os.Remove(path))
		if refresh(t, l); !l.Snapshot().Session(someUUID).Kept {
			t.Error("it is not a kept copy")
		}
		expectOutcomes(t, l)
	})
}
