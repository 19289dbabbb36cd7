package changes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/search"
	"turnlog/search/catalog"
	"turnlog/search/changes"
	. "turnlog/search/changes/changestest"
)

func summaryOf(t *testing.T, lib *search.Library, key string) (*changes.Summary, []string) {
	t.Helper()
	summary, err := changes.OfSession(lib, lib.Snapshot().Session(key))
	must(t, err)
	var files []string
	for _, f := range summary.Files {
		files = append(files, parse.JoinPresent(" ", f.Name, string(f.Op), f.OldPath, fmt.Sprintf("+%d-%d %d/%d", f.Added, f.Removed, f.Edits, len(f.Changes))))
	}
	return summary, files
}

func TestSessionSumsEachFile(t *testing.T) {
	lib := Index(t, Save(t, t.TempDir(), Codex, does("all", "/w/shop", 1,
		Edit{Path: "new.go", After: "a\nb\n"},
		Edit{Path: "/w/shop/new.go", Before: "a\nb\n", After: "a\nc\n", MoveTo: "newer.go"},
		Edit{Path: "old.go", Before: "x\n", After: "y\n", MoveTo: "lib/old.go"},
		Edit{Path: "lib/old.go", Before: "y\n", After: "z\n", Failed: true},
		Edit{Path: "gone.go", Before: "x\n"},
		Edit{Path: "again.go", Before: "x\n"},
		Edit{Path: "again.go", After: "y\n"},
		Edit{Path: "../notes.md", Before: "x\n", After: "y\n"},
		Edit{Path: "a.go", Before: "x\n", After: "y\n", MoveTo: "b.go", Waiting: true},
	)))
	summary, files := summaryOf(t, lib, "all")
	want(t, "files", files, "/w/notes.md +1-1 1/1", "again.go +1-0 2/2", "gone.go delete +0-0 1/1",
		"lib/old.go rename /w/shop/old.go +1-1 1/2", "newer.go create +3-1 2/2", "a.go +0-0 0/1")
	if summary.Changed() != 5 || summary.Totals != (changes.Totals{Edits: 7, Added: 6, Removed: 3, Uncounted: 2}) {
		t.Errorf("%d files, %+v", summary.Changed(), summary.Totals)
	}
}

func TestSubAgentsAreIncludedAndLabelled(t *testing.T) {
	main := does("main", "/w/shop", 1, Edit{Path: "/w/shop/own.go", After: "a\n"})
	main.Turns = append(main.Turns, Turn{Minute: 3, Prompt: "delegate", Inline: true, Edits: []Edit{{Path: "/w/shop/inline.go", After: "a\n"}}})
	child := does("agent-child", "/w/shop", 2, Edit{Path: "/w/shop/child.go", After: "a\n"})
	grandchild := does("agent-grandchild", "/w/shop", 4, Edit{Path: "/w/shop/child.go", Before: "a\n", After: "b\n"})
	child.Parent, grandchild.Parent = "main", "agent-child"
	home := Save(t, t.TempDir(), Claude, main, child, grandchild, does("other", "/w/shop", 5, Edit{Path: "/w/shop/own.go", After: "b\n"}))
	must(t, os.CopyFS(filepath.Join(home, ".codex"), os.DirFS("../../testdata/codex")))
	lib := Index(t, home)

	labels := func(key string) (all []string) {
		summary, _ := summaryOf(t, lib, key)
		details, err := changes.Details(t.Context(), lib, summary.Changes())
		must(t, err)
		for _, d := range details {
			all = append(all, fmt.Sprint(parse.BaseName(d.Path), " ", d.SubAgent))
		}
		return all
	}
	want(t, "edits", labels("main"), "child.go true", "child.go true", "inline.go true", "own.go false")
	if inScripts := strings.Join(labels("01a0ae87-0fa4-7735-a156-9969e58b0810"), " "); !strings.Contains(inScripts, "day.py false") {
		t.Errorf("a patch inside a script is no sub-agent's: %s", inScripts)
	}
}

func TestAForksCopiesBelongToTheOriginal(t *testing.T) {
	original := does("original", "/w/shop", 1, Edit{Path: "/w/shop/a.go", After: "one\n"})
	fork := Session{ID: "a-fork", Cwd: "/w/shop", ForkedFrom: "original", Turns: []Turn{
		original.Turns[0], {Minute: 2, Prompt: "more", Edits: []Edit{{Path: "/w/shop/a.go", Before: "one\n", After: "two\n"}}},
	}}
	resumed := Session{ID: "a-copy", Cwd: "/w/shop", Turns: []Turn{original.Turns[0], {Minute: 3, Prompt: "nothing"}}}
	lib := Index(t, Save(t, t.TempDir(), Claude, original, fork, resumed))

	_, files := summaryOf(t, lib, "a-fork")
	want(t, "the fork's files", files, "a.go +1-1 1/2")
	want(t, "history", story(readLog(t, lib), "/w/shop/a.go"), "a-fork/2", "original/1")

	onlyFork, err := changes.Read(t.Context(), lib, func(s *catalog.Session) bool { return s.Key == "a-fork" })
	must(t, err)
	want(t, "history within the fork", story(onlyFork, "/w/shop/a.go"), "a-fork/2", "a-fork/1")
}
