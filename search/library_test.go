package search

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnlog/search/catalog"
	"turnlog/search/raw"
	"turnlog/search/status"
)

func age(t *testing.T, path string, by time.Duration) {
	t.Helper()
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-by)))
}

func TestOnlyWhatChangedIsIndexed(t *testing.T) {
	dir, indexDir := t.TempDir(), t.TempDir()
	age(t, says("a", "apple", "pear").save(t, dir), time.Hour)
	gone := says("b", "plum").save(t, dir)
	l := open(t, indexDir, dir)
	if report := refresh(t, l); report != (status.Refresh{FilesScanned: 2, MessagesIndexed: 3}) {
		t.Errorf("at first: %+v", report)
	}
	must(t, l.Close())

	l = open(t, indexDir, dir)
	expectHits(t, l, "plum", "b/1") // before any scan
	if report := refresh(t, l); report != (status.Refresh{FilesScanned: 2, MessagesIndexed: 0}) {
		t.Errorf("after a restart: %+v", report)
	}
	says("a", "apple", "pear", "quince").save(t, dir)
	must(t, os.Remove(gone))
	if report := refresh(t, l); report != (status.Refresh{FilesScanned: 1, MessagesIndexed: 1}) {
		t.Errorf("after changes: %+v", report)
	}
	expectHits(t, l, "plum OR quince", "a/3")
	if report, err := l.Refresh(t.Context(), true); report != (status.Refresh{FilesScanned: 1, MessagesIndexed: 3}) || err != nil {
		t.Errorf("rebuilt: %+v, %v", report, err)
	}
	if folders, _ := os.ReadDir(indexDir); len(folders) != 1 {
		t.Errorf("the index has %v", folders)
	}
}

func TestSessionsThatClaimOneID(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()
	says("same", "twin").save(t, first)
	says("same", "twin").save(t, second)
	later := says("clash", "later")
	later.turns[0].day = 2
	later.save(t, first)
	says("clash", "earlier").save(t, second)
	says("odd name%", "odd").save(t, first)
	l := indexed(t, first, second)

	expectHits(t, l, "twin", "same/1")
	expectHits(t, l, "earlier", "clash/1")
	expectHits(t, l, "odd", "odd-name-/1")
	if key := search(t, l, "later").Hits[0].Session.Key; !strings.HasPrefix(key, "clash~") || l.Snapshot().Session(key).Fields().Preview != "later" {
		t.Errorf("the later is %s", key)
	}
	if l.Snapshot().ByFileID(filepath.Base(second)+":same.jsonl") != l.Snapshot().Session("same") || l.Snapshot().ByFileID("same.jsonl") != l.Snapshot().Session("same") {
		t.Error("a copy's file does not lead to the session")
	}
}

func TestARootThatIsAway(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "root")
	age(t, says("a", "apple").save(t, dir), time.Hour)
	l := indexed(t, dir)

	must(t, os.Rename(dir, dir+".away"))
	refresh(t, l)
	if len(l.Snapshot().Sessions()) != 0 || !l.Roots()[0].Missing {
		t.Errorf("while away: %+v", l.Roots())
	}
	must(t, os.Rename(dir+".away", dir))
	if report := refresh(t, l); report.MessagesIndexed != 0 || l.Roots()[0].Sessions != 1 {
		t.Errorf("back: %+v", report)
	}
	expectHits(t, l, "apple", "a/1")

	l.SetRoots(rootsAt(t.TempDir()))
	refresh(t, l)
	expectHits(t, l, "apple", "")
}

func TestLinksAndStrangers(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	says("linked", "x").save(t, filepath.Join(outside, "project"))
	secret := says("secret", "x").save(t, outside)
	own := says("own", "x").save(t, dir)
	writeFile(t, filepath.Join(dir, "data.jsonl"), `{"password":"x"}`+"\n")
	writeFile(t, filepath.Join(dir, "empty.jsonl"), "")
	for link, target := range map[string]string{"project": filepath.Join(outside, "project"), "loop": dir, "self": "self", "file.jsonl": secret} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	l := indexed(t, dir)
	expectHits(t, l, "x", "linked/1 own/1")
	var skipped []string
	for _, s := range l.Skipped() {
		skipped = append(skipped, filepath.Base(s.Path))
	}
	if got := strings.Join(skipped, " "); got != "data.jsonl file.jsonl self" {
		t.Errorf("skipped %s", got)
	}

	rawText, err := raw.Open(l.Snapshot().Session("own"))
	must(t, err)
	defer rawText.Close()
	if text, _ := io.ReadAll(rawText); string(text) != says("own", "x").String() {
		t.Errorf("raw text %s", text)
	}
	must(t, os.Remove(own))
	must(t, os.Symlink(secret, own))
	if _, err := raw.Open(l.Snapshot().Session("own")); !errors.Is(err, catalog.ErrNotFound) {
		t.Errorf("a file replaced by a link: %v", err)
	}

	if named := indexed(t, filepath.Join(dir, "data.jsonl")); names(search(t, named, "password").Hits) != "data/0" {
		t.Error("a file of unknown format is not shown when it is named")
	}
}

func TestEveryDemoItemHasItsRawJSON(t *testing.T) {
	l := indexed(t, "../testdata")
	if len(l.Snapshot().Sessions()) < 9 || len(l.Skipped()) > 0 {
		t.Fatalf("%d sessions, skipped %v", len(l.Snapshot().Sessions()), l.Skipped())
	}
	for _, s := range l.Snapshot().Sessions() {
		whole := whole(t, l, s)
		for _, turn := range whole.Turns {
			for _, item := range turn.Items {
				if rawText, err := rawItem(l, s, turn.ID, item.Seq); err != nil || rawText == "" {
					t.Errorf("%s: %v", s.TurnURL(turn.ID, item.Seq), err)
				}
			}
		}
		if parent := l.Snapshot().Relatives(s).Parent; s.Parent != "" && (parent == nil || len(l.Snapshot().Relatives(parent).Children) == 0) {
			t.Errorf("%s and its parent are not linked", s.Key)
		}
	}
}

func TestWaitsGoStale(t *testing.T) {
	dir := t.TempDir()
	whole := script{id: "s", turns: []scriptTurn{{day: 1, prompt: "look", tool: "Write", file: "/a"}}}.String()
	lines := strings.SplitAfter(whole, "\n")
	path := writeFile(t, filepath.Join(dir, "s.jsonl"), lines[0]+lines[1])
	l := indexed(t, dir)
	asked := l.Snapshot().Session("s").UpdatedAt

	soon, nextWeek := asked.Add(time.Minute), asked.AddDate(0, 0, 7)
	if waits := l.Snapshot().Waits(soon); len(waits) != 1 || waits[0].State != catalog.Counted || waits[0].Turn != 1 || l.Snapshot().Activity(waits[0].Session, soon) != catalog.LikelyWaiting {
		t.Errorf("after a minute: %+v", waits)
	}
	if waits := l.Snapshot().Waits(nextWeek); len(waits) != 1 || waits[0].State != catalog.Stale || l.Snapshot().Activity(waits[0].Session, nextWeek) != catalog.Idle {
		t.Errorf("after a week: %+v", waits)
	}
	writeFile(t, path, whole)
	refresh(t, l)
	if waits := l.Snapshot().Waits(soon); len(waits) != 0 {
		t.Errorf("once answered: %+v", waits)
	}
}

func TestASubAgentIsPlacedUnderAnIDThatNeedsFolding(t *testing.T) {
	dir := t.TempDir()
	for name, fields := range map[string]string{"parent": `"id": "run:2"`, "child": `"id": "helper", "parent": "run:2"`} {
		writeFile(t, filepath.Join(dir, name+".turnlog.json"), `{`+fields+`, "turns": [{"items": [{"type": "user", "content": "`+name+`"}]}]}`)
	}
	c := indexed(t, dir).Snapshot()
	parent, child := c.Session("run-2"), c.Session("helper")
	if c.Top(child) != parent || len(c.SubAgents(parent)) != 1 || c.Relatives(child).Parent != parent {
		t.Errorf("the sub-agent is under %s", c.Top(child).Key)
	}
}
