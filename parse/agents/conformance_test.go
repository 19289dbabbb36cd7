package agents_test

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/parse/parsetest"
)

// TestEveryFormatConforms checks each transcript below testdata, so a new
// format is checked by adding a fixture there.
func TestEveryFormatConforms(t *testing.T) {
	root := filepath.Join(t.TempDir(), "testdata")
	if err := os.CopyFS(root, os.DirFS("../../testdata")); err != nil {
		t.Fatal(err)
	}
	before := inventory(t, root)
	fixtures := map[*parse.Format][]string{}
	for path := range before {
		if !agents.Claimed(path) || skipped(root, path) {
			continue
		}
		format, err := agents.Detect(&parse.Source{Path: path}, "")
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		fixtures[format] = append(fixtures[format], path)
	}

	for _, format := range agents.All {
		t.Run(format.Name, func(t *testing.T) {
			if len(fixtures[format]) == 0 {
				t.Fatal("testdata has no transcript in this format")
			}
			for _, path := range fixtures[format] {
				parsetest.Conform(t, format, path)
				checkOnlyOwner(t, format, path)
				checkItems(t, path, parsetest.Read(t, format, path))
			}
			checkEveryCut(t, format, slices.MinFunc(fixtures[format], func(a, b string) int { return len(before[a]) - len(before[b]) }))
		})
	}
	parsetest.Equal(t, "the files after reading", inventory(t, root), before)
}

func skipped(root, path string) bool {
	dir := filepath.Dir(path)
	return dir != root && (agents.Skipped(dir) || skipped(root, dir))
}

// inventory maps each path to its time and content.
func inventory(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	err := filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			content, _ := os.ReadFile(path) // a folder has none
			files[path] = fmt.Sprintln(info.ModTime().UnixNano(), string(content))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func checkOnlyOwner(t *testing.T, owner *parse.Format, path string) {
	head, _ := (&parse.Source{Path: path}).Head()
	for _, format := range agents.All {
		if format != owner && format.Recognises(head) != parse.NoMatch {
			t.Errorf("%s takes %s too", format.Name, path)
		}
	}
}

// checkItems demands the file's order, and that nothing appears twice.
func checkItems(t *testing.T, path string, s *parse.Session) {
	seen, line := map[string]bool{}, 0
	for _, turn := range s.Turns {
		for i, item := range turn.Items {
			if item.Seq != i+1 || item.StartsTurn() != (i == 0 && turn.ID > 0) {
				t.Errorf("%s: item %d of turn %d is out of place", path, i+1, turn.ID)
			}
			if item.Type == parse.User && item.Line > 0 {
				if item.Line < line {
					t.Errorf("%s: the prompt of line %d follows that of line %d", path, item.Line, line)
				}
				line = item.Line
			}
			mark := item.ResponseID
			if item.Type == parse.Assistant || item.Type == parse.Thought {
				mark = fmt.Sprint(turn.ID, item.Content)
			}
			if mark != "" && seen[mark] {
				t.Errorf("%s: twice: %s", path, mark)
			}
			seen[mark] = true
		}
	}
}

// cutFile is the disk, with one file cut short.
type cutFile struct {
	parse.Disk
	path, content string
}

func (c cutFile) Open(path string) (io.ReadCloser, int64, error) {
	if path != c.path {
		return c.Disk.Open(path)
	}
	return io.NopCloser(strings.NewReader(c.content)), int64(len(c.content)), nil
}

// checkEveryCut reads a file as it is at each moment while it is written.
func checkEveryCut(t *testing.T, format *parse.Format, path string) {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	whole := parsetest.Contents(parsetest.Read(t, format, path), parse.User)
	for size := range content {
		s, err := parse.Read(format, &parse.Source{Path: path, From: cutFile{path: path, content: string(content[:size])}})
		if err != nil {
			t.Fatalf("%s cut at byte %d: %v", path, size, err)
		}
		if filepath.Ext(path) != ".jsonl" {
			continue
		}
		if prompts := parsetest.Contents(s, parse.User); len(s.Errors) > 0 || len(prompts) > len(whole) || !slices.Equal(prompts, whole[:len(prompts)]) {
			t.Fatalf("%s cut at byte %d: prompts %q, errors %v", path, size, prompts, s.Errors)
		}
	}
}
