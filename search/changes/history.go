package changes

import (
	"maps"
	"slices"
	"strings"

	"turnlog/search/projects"
)

// History is all that happened to a file.
type History struct {
	Totals
	File    *File
	Path    string    // by which it was asked for, in full
	Paths   []string  // the others that it has had, in other checkouts or before a rename
	Changes []*Change // newest first
}

// History returns the history of the file at a path, in every checkout and back
// through its renames. The end of a path will do if only one file has it.
// Otherwise the result is nil, and Find lists the choices.
func (l *Log) History(path string) *History {
	start := l.lookUp(path)
	if start == nil {
		return nil
	}
	h := &History{File: start.file, Path: start.path, Changes: l.changesAt(start.file.locations)}
	slices.Reverse(h.Changes)
	listed := map[string]bool{start.key: true}
	for _, c := range h.Changes {
		h.add(c)
		for _, name := range []string{c.Path, c.OldPath} {
			if key := projects.PathKey(name); name != "" && !listed[key] {
				listed[key], h.Paths = true, append(h.Paths, name)
			}
		}
	}
	return h
}

func (l *Log) lookUp(path string) (found *location) {
	if at := l.byPath[projects.PathKey(path)]; at != nil || path == "" {
		return at
	}
	// The file may have been changed only in another checkout.
	if project, _, name := l.projects.Locate(path); name != "" && l.byName[nameKey(project, name)] != nil {
		return l.byName[nameKey(project, name)].locations[0]
	}
	end := strings.TrimPrefix(projects.Clean(path), "/")
	for _, file := range l.files {
		i := slices.IndexFunc(file.locations, func(at *location) bool { return commonSuffixDepth(at.key, end) == depth(end) })
		if i >= 0 && found != nil {
			return nil
		} else if i >= 0 {
			found = file.locations[i]
		}
	}
	return found
}

// changesAt returns the changes at some paths, and those made under former names,
// oldest first.
func (l *Log) changesAt(locations []*location) []*Change {
	found := map[*Change]bool{}
	var renames []*Change
	enter := func(c *Change, at *location) {
		if c.OldPath != "" && c.Counts() && !at.renamedAwayBy(c) {
			renames = append(renames, c)
		}
		found[c] = true
	}
	for _, at := range locations {
		for _, c := range at.changes {
			enter(c, at)
		}
	}
	for i := 0; i < len(renames); i++ {
		former := l.byPath[projects.PathKey(renames[i].OldPath)]
		end, _ := slices.BinarySearchFunc(former.changes, renames[i], oldestFirst)
		for _, c := range slices.Backward(former.changes[:end]) {
			if found[c] || former.renamedAwayBy(c) { // what came before that was another file
				break
			}
			enter(c, former)
		}
	}
	return slices.SortedFunc(maps.Keys(found), oldestFirst)
}

// renamedAwayBy reports whether a change renamed the file away from this path.
func (at *location) renamedAwayBy(c *Change) bool {
	return c.OldPath != "" && c.Counts() && projects.PathKey(c.Path) != at.key
}
