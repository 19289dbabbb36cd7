package changes_test

import (
	"slices"
	"strings"
	"testing"

	"turnlog/search"
	"turnlog/search/changes"
	"turnlog/search/changes/changestest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readLog(t testing.TB, lib *search.Library) *changes.Log {
	t.Helper()
	log, err := changes.Read(t.Context(), lib, nil)
	must(t, err)
	return log
}

func blameFile(t testing.TB, log *changes.Log, tree changes.Tree, text string) *changes.Blame {
	t.Helper()
	lines, err := changes.SplitLines(text)
	must(t, err)
	blame, err := log.BlameFile(t.Context(), tree, lines)
	must(t, err)
	return blame
}

func want(t *testing.T, what string, got []string, wanted ...string) {
	t.Helper()
	if !slices.Equal(got, wanted) {
		t.Errorf("%s:\n%s\nwant\n%s", what, strings.Join(got, "\n"), strings.Join(wanted, "\n"))
	}
}

// text joins lines.
func text(lines ...string) string { return strings.Join(lines, "\n") + "\n" }

// does returns a session in which one prompt, which is also its id, leads to some edits.
func does(prompt, cwd string, minute int, edits ...changestest.Edit) changestest.Session {
	return changestest.Session{ID: prompt, Cwd: cwd, Turns: []changestest.Turn{{Minute: minute, Prompt: prompt, Edits: edits}}}
}
