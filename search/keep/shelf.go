// Package keep holds what must outlive both the agents' files and the index:
// copies of transcripts, and stars. docs/keeping.md describes the files.
package keep

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"turnlog/search/userfile"
)

// Shelf is the kept copies and the choices in one data folder. Several
// processes may share it.
type Shelf struct {
	dir string

	mu      sync.Mutex
	copies  map[string]*Copy // by Archive
	choices Choices
	err     error // of reading the choices
}

// Open returns the shelf in a data folder. It has no copies until Reload.
func Open(dir string) *Shelf {
	s := &Shelf{dir: dir, copies: map[string]*Copy{}}
	s.choices, s.err = readChoices(s.choicesFile())
	return s
}

// Dir is the folder of the copies.
func (s *Shelf) Dir() string { return filepath.Join(s.dir, "kept") }

// abandonedAfter is when a draft is taken to be left over from a crash.
const abandonedAfter = 24 * time.Hour

// Reload catches up with what other processes did. It returns the cause for
// each file that cannot be read, by path.
func (s *Shelf) Reload() map[string]error {
	s.mu.Lock()
	defer s.mu.Unlock()
	problems := map[string]error{}
	if s.choices, s.err = readChoices(s.choicesFile()); s.err != nil {
		problems[s.choicesFile()] = s.err
	}
	entries, err := os.ReadDir(s.Dir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		problems[s.Dir()] = err
		return problems
	}
	current := map[string]*Copy{}
	for _, entry := range entries {
		path := filepath.Join(s.Dir(), entry.Name())
		info, err := entry.Info()
		switch known := s.copies[path]; {
		case err != nil || !info.Mode().IsRegular():
		case strings.HasSuffix(path, draftEnding) && time.Since(info.ModTime()) > abandonedAfter:
			_ = os.Remove(path) // tried again at the next reload
		case !strings.HasSuffix(path, ".zip"):
		case known != nil && known.Bytes == info.Size() && known.Written.Equal(info.ModTime()):
			current[path] = known
		default:
			if c, err := Describe(path); err != nil {
				problems[path] = err
			} else {
				current[path] = c
			}
		}
	}
	s.copies = current
	return problems
}

// Copies lists the copies, the most recently active first.
func (s *Shelf) Copies() []*Copy {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.copies), func(a, b *Copy) int {
		return cmp.Or(b.Modified.Compare(a.Modified), strings.Compare(a.Archive, b.Archive))
	})
}

// Add gives a finished draft a name of its own. It replaces nothing, so that no
// failure can cost an earlier copy.
func (s *Shelf) Add(d *Draft, name string) (*Copy, error) {
	path := filepath.Join(s.Dir(), fmt.Sprintf("%s-%d.zip", name, time.Now().UnixNano()))
	// The new copy must be on the disk before an old one is taken off it.
	if err := flush(d.path, os.O_RDWR); err != nil {
		return nil, err
	}
	if err := userfile.Rename(d.path, path); err != nil {
		return nil, err
	}
	_ = flush(s.Dir(), os.O_RDONLY) // which not every system can do for a folder
	c, err := Describe(path)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.copies[path] = c
	return c, nil
}

func flush(path string, mode int) error {
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// Remove deletes a copy.
func (s *Shelf) Remove(c *Copy) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := userfile.Remove(c.Archive); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	delete(s.copies, c.Archive)
	return nil
}
