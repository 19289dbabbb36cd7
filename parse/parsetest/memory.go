package parsetest

import (
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Memory is a parse.Files that holds the text of files by path, as a kept copy does.
type Memory map[string]string

func (m Memory) Open(path string) (io.ReadCloser, int64, error) {
	text, found := m[path]
	if !found {
		return nil, 0, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	return io.NopCloser(strings.NewReader(text)), int64(len(text)), nil
}

func (m Memory) Names(dir string) ([]string, error) {
	var names []string
	for _, path := range slices.Sorted(maps.Keys(m)) {
		if filepath.Dir(path) == dir {
			names = append(names, filepath.Base(path))
		}
	}
	return names, nil
}
