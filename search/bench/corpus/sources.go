package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// source is a file of Go's standard library. Text cut from these has a
// vocabulary that keeps growing, as that of real transcripts does.
type source struct {
	path, name string

	// These are set when the file is first used, so a small corpus reads few.
	loaded     bool
	lines      []string // none if it is generated or unreadable
	paragraphs []string // of its comments
}

func findSources() ([]*source, error) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("the corpus is cut from Go's sources, but go env GOROOT failed: %w", err)
	}
	root := filepath.Join(strings.TrimSpace(string(goroot)), "src")
	var all []*source
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case filepath.Ext(name) == ".go":
			if info, err := entry.Info(); err == nil && 2_000 < info.Size() && info.Size() < 200_000 {
				all = append(all, &source{path: filepath.Join(root, name), name: name})
			}
		}
		return nil
	})
	if err == nil && len(all) == 0 {
		err = errors.New("the corpus is cut from Go's sources, but there are none in " + root)
	}
	return all, err
}

const (
	maxLineBytes      = 400
	licenceLines      = 4
	maxParagraphLines = 8
)

func (s *source) load() {
	if s.loaded {
		return
	}
	s.loaded = true
	content, err := os.ReadFile(s.path)
	text := string(content)
	if err != nil || strings.Contains(text[:min(len(text), 600)], "DO NOT EDIT") {
		return
	}
	var comment []string
	for line := range strings.SplitSeq(text, "\n") {
		s.lines = append(s.lines, line[:min(len(line), maxLineBytes)])
		words, inComment := strings.CutPrefix(strings.TrimSpace(line), "// ")
		if inComment && len(s.lines) > licenceLines {
			comment = append(comment, strings.TrimSpace(words))
		}
		if !inComment || len(comment) == maxParagraphLines {
			if len(comment) > 1 {
				s.paragraphs = append(s.paragraphs, strings.Join(comment, " "))
			}
			comment = nil
		}
	}
}
