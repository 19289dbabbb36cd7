package scan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/search/filestate"
	"turnlog/search/roots"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var longAgo = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)

// write makes a file that was last changed so many minutes after longAgo.
func write(t *testing.T, path, content string, minutes int) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
	must(t, os.Chtimes(path, longAgo, longAgo.Add(time.Duration(minutes)*time.Minute)))
	return path
}

func walk(t *testing.T, root string) *Listing {
	t.Helper()
	l, err := Walk(t.Context(), []roots.Root{{Root: parse.Root{Name: "root", Dir: root}}}, nil)
	must(t, err)
	return l
}

func watch(t *testing.T, root string, budget int) (*Watcher, *Listing) {
	w, l := NewWatcher(budget), walk(t, root)
	t.Cleanup(w.Close)
	w.Watch(l)
	return w, l
}

// await gathers changes until they are as wanted.
func await(t *testing.T, w *Watcher, l *Listing, wanted func(Changes) bool) (all Changes) {
	t.Helper()
	for !wanted(all) {
		select {
		case <-w.Ready():
			c := w.Changes(t.Context(), l)
			all.Files, all.Rewalk = append(all.Files, c.Files...), all.Rewalk || c.Rewalk
		case <-time.After(time.Minute):
			t.Fatalf("the changes are only %+v", all)
		}
	}
	return all
}

func lists(path string) func(Changes) bool {
	return func(c Changes) bool { return slices.Contains(c.Files, path) }
}

func TestAnAppendToAnOldFileThatStaysOpenIsNoticed(t *testing.T) {
	for _, budget := range []int{unlimited, 4, 0} {
		t.Run(fmt.Sprint("watching ", budget), func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			old := write(t, filepath.Join(root, "a", "old.jsonl"), "{}\n", 0)
			write(t, filepath.Join(root, "b", "new.jsonl"), "{}\n", 1)
			must(t, os.Chtimes(filepath.Dir(old), longAgo, longAgo))
			w, l := watch(t, root, budget)
			file, err := os.OpenFile(old, os.O_WRONLY|os.O_APPEND, 0)
			must(t, err)
			defer file.Close()
			_, err = file.WriteString("{}\n")
			must(t, err)
			if await(t, w, l, lists(old)).Rewalk {
				t.Error("an append calls for a whole walk")
			}
		})
	}
}

func TestWatchedFoldersCanBeRenamedAndDeleted(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, "project", "session", "subagents", "a.jsonl"), "{}\n", 0)
	w, l := watch(t, root, unlimited)
	must(t, os.Rename(filepath.Join(root, "project"), filepath.Join(root, "moved")))
	must(t, os.RemoveAll(filepath.Join(root, "moved")))
	await(t, w, l, func(c Changes) bool { return c.Rewalk })
	must(t, os.Mkdir(filepath.Join(root, "moved"), 0o700))
}

func TestAPolledFolderIsWalkedOnlyForWhatAWalkWouldList(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, "a.jsonl"), "{}\n", 0)
	write(t, filepath.Join(root, "folder", "b.jsonl"), "{}\n", 0)
	was := walk(t, root).folders[root]
	if write(t, filepath.Join(root, "state.db-journal"), "", 0); hasOtherEntries(root, was) {
		t.Error("a journal counts as a new entry")
	}
	must(t, os.Rename(filepath.Join(root, "a.jsonl"), filepath.Join(root, "c.jsonl")))
	if !hasOtherEntries(root, was) {
		t.Error("a renamed transcript does not")
	}
}

// The polls are counted rather than timed.
func TestPollingReachesEveryFileInOneSweepAndActiveOnesAtOnce(t *testing.T) {
	root, noticed := t.TempDir(), map[string]bool{}
	p := newPoller(func(path string) { noticed[path] = true })
	p.start.Do(func() {})
	p.tierTime = time.Hour
	var paths []string
	list := func() (polled []*polledPath) {
		for _, path := range paths {
			now := filestate.Stat(path)
			polled = append(polled, &polledPath{path, now, now.Modified})
		}
		return polled
	}
	for i := range maxRecent + 200 {
		paths = append(paths, write(t, filepath.Join(root, fmt.Sprint(i)), "", i))
	}
	p.set(list())
	expect := func(polls int, changed ...int) {
		t.Helper()
		clear(noticed)
		for _, i := range changed { // as on Windows, each grows but keeps its time
			write(t, paths[i], strings.Repeat("x", int(filestate.Stat(paths[i]).Size)+1), i)
		}
		for range polls {
			p.poll()
		}
		if len(noticed) != len(changed) || slices.ContainsFunc(changed, func(i int) bool { return !noticed[paths[i]] }) {
			t.Errorf("%d polls after a change of %v noticed %v", polls, changed, noticed)
		}
	}
	expect(1, len(paths)-1, len(paths)-maxActive)
	expect(pollsPerSweep, 0, 1, 199, 200, 700)
	expect(1, 0, 1, 199, 200, 700)
	p.set(list())
	expect(1, 0, 1, 199, 200, 700)
	expect(pollsPerSweep)
}

func TestTheBudgetComesFromItsVariable(t *testing.T) {
	for text, want := range map[string]int{"": systemBudget(), "0": 0, "2000": 2000, "-1": systemBudget(), "many": systemBudget()} {
		t.Setenv(BudgetVariable, text)
		w := NewWatcher(WatchBudget())
		_, notice := w.Watch(walk(t, t.TempDir()))
		if w.Close(); w.budget != want || strings.Contains(notice, BudgetVariable) != (text == "-1" || text == "many") {
			t.Errorf("%q gives a budget of %d, and the notice %q", text, w.budget, notice)
		}
	}
}
