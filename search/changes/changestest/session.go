// Package changestest writes transcripts in which agents edit files, for tests.
package changestest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/search"
	"turnlog/search/roots"
)

// Session is a conversation to be written in some Format.
type Session struct {
	ID, Cwd            string
	Parent, ForkedFrom string // of these, and of Rewound, only Claude takes note
	Turns              []Turn
}

// Turn is a prompt and the edits that follow it.
type Turn struct {
	Minute  int // after Start
	Prompt  string
	Edits   []Edit
	Rewound bool
	Inline  bool   // a sub-agent makes the edits, inside this transcript
	Commit  string // the hash of one that follows the edits, in Claude's format
}

// Edit takes a file from one text to another. With no text before, it creates
// the file, and with none after it deletes it, which only Codex can.
type Edit struct {
	Path, Before, After string
	MoveTo              string // only Codex can
	Failed, Waiting     bool
	// Whole writes all the file, and Terse leaves out the client's own account of the edit.
	Whole, Terse bool
}

// Start is when the first minute begins.
var Start = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func (t Turn) time() time.Time { return Start.Add(time.Duration(t.Minute) * time.Minute) }

// callID depends on the minute alone, so a fork's copy of a turn has the same.
func (t Turn) callID(edit int) string { return fmt.Sprintf("call_%012d_%04d", t.Minute, edit) }

// Format returns a transcript's path in a home folder, and its records.
type Format func(Session) (name string, records []object)

type object = map[string]any

// Save writes sessions below a folder, and returns the folder.
func Save(t testing.TB, dir string, format Format, sessions ...Session) string {
	t.Helper()
	for _, s := range sessions {
		name, records := format(s)
		var text strings.Builder
		for _, record := range records {
			must(t, json.NewEncoder(&text).Encode(record))
		}
		file := filepath.Join(dir, filepath.FromSlash(name))
		must(t, os.MkdirAll(filepath.Dir(file), 0o700))
		must(t, os.WriteFile(file, []byte(text.String()), 0o600))
	}
	return dir
}

// Index returns a library of all the transcripts below a folder.
func Index(t testing.TB, dir string) *search.Library {
	t.Helper()
	var all []roots.Root
	for name, folder := range map[string]string{"a": claudeFolder, "b": codexFolder, "c": vscodeFolder} {
		all = append(all, roots.Root{Root: parse.Root{Name: name, Dir: filepath.Join(dir, folder)}})
	}
	lib, err := search.Open(search.Options{Dir: t.TempDir(), Roots: all})
	must(t, err)
	t.Cleanup(func() { lib.Close() })
	_, err = lib.Refresh(t.Context(), false)
	must(t, err)
	return lib
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fragments returns what a model would give as the old and the new text: the
// part that differs, with a line on either side.
func (e Edit) fragments() (before, after string) {
	a, b := strings.SplitAfter(e.Before, "\n"), strings.SplitAfter(e.After, "\n")
	for len(a) > 1 && len(b) > 1 && a[0] == b[0] && a[1] == b[1] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 2 && len(b) > 2 && a[len(a)-1] == b[len(b)-1] && a[len(a)-2] == b[len(b)-2] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return strings.Join(a, ""), strings.Join(b, "")
}

// hunks returns the lines of each hunk of the edit's diff, the header first.
func (e Edit) hunks() (hunks [][]string) {
	for line := range strings.Lines(parse.EditFromContents(e.Path, e.Before, e.After).Diff) {
		if line[0] == '@' {
			hunks = append(hunks, nil)
		}
		hunks[len(hunks)-1] = append(hunks[len(hunks)-1], strings.TrimSuffix(line, "\n"))
	}
	return hunks
}
