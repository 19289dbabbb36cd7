package outfile

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/search/roots"
)

const (
	transcript = `{"timestamp":"2026-01-02T12:00:00Z","type":"session_meta","payload":{"id":"a","cwd":"/shop"}}` + "\n"
	exported   = `{"agent":"codex","turns":[{"items":[]}]}`
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, []byte(text), 0o644))
}

func TestWhatMayBeWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"source.json": exported, "earlier.json": exported, "earlier.md": "# Title", "empty.md": "", "locked.md": "", "downloaded.txt": transcript,
		"agent/sessions/side.txt": "output", "agent/titles.jsonl": "{}", "team/a.turnlog.json": exported, "team/notes.md": "", "data/kept/a.zip": "PK",
	} {
		put(t, name, text)
	}
	must(t, os.Chmod("locked.md", 0o400))
	protected := Protected{Source: "source.json", DataDir: parse.Absolute("data"), Roots: []roots.Root{
		{Agent: "Codex", Root: parse.Root{Dir: parse.Absolute("agent/sessions"), Shared: []string{parse.Absolute("agent/titles.jsonl")}}},
		{Root: parse.Root{Dir: parse.Absolute("team")}},
	}}
	refusals := map[string]string{
		"new.md": "", "earlier.md": "", "earlier.json": "", "empty.md": "", "team/notes.md": "", "team/b.turnlog.json": "",
		"./team/../source.json":          "being exported",
		"downloaded.txt":                 "a transcript of Codex",
		"agent/sessions/side.txt":        "files of Codex",
		"agent/titles.jsonl":             "files of Codex",
		"agent/sessions/rollout-a.jsonl": "Codex would take it",
		"team/a.turnlog.json":            "one of your roots",
		"data/kept/a.zip":                "data folder",
		"locked.md":                      "read-only",
		"team":                           "is a folder",
		"missing/new.md":                 "no folder missing",
		"missing/":                       "no folder missing",
	}
	if runtime.GOOS != "windows" {
		must(t, errors.Join(os.Symlink("agent/sessions", "shortcut"), os.Symlink("agent/sessions/side.txt", "link.md"), os.Link("source.json", "twin.md")))
		refusals["shortcut/side.txt"], refusals["link.md"], refusals["twin.md"] = "files of Codex", "files of Codex", "being exported"
	}
	for name, want := range refusals {
		if _, err := Check(name, protected); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestAFileIsWrittenWholeOrNotAtAll(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "out.md", "old")
	file, err := Check("out.md", Protected{})
	must(t, err)
	wantOnly := func(want string) {
		t.Helper()
		entries, _ := os.ReadDir(".")
		if text, _ := os.ReadFile("out.md"); string(text) != want || len(entries) != 1 {
			t.Errorf("the file has %q, among %v", text, entries)
		}
	}
	writeNew := func(w io.Writer) error {
		_, err := io.WriteString(w, "né\n")
		return err
	}
	err = file.Write(t.Context(), func(w io.Writer) error { return errors.Join(writeNew(w), errors.New("no room")) })
	if wantOnly("old"); err == nil || err.Error() != "out.md was not written: no room" {
		t.Errorf("a failure gave %v", err)
	}
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	err = file.Write(interrupted, writeNew)
	if wantOnly("old"); !errors.Is(err, context.Canceled) {
		t.Errorf("an interruption gave %v", err)
	}
	must(t, file.Write(t.Context(), writeNew))
	wantOnly("né\n")
	if info, _ := os.Stat("out.md"); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("its mode is %v", info.Mode())
	}
}
