package changes

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/projects"
)

// Log holds the edits of many sessions by file, each edit once. It shows one
// moment and never changes.
type Log struct {
	reader    Reader
	projects  *projects.Grouping
	files     []*File     // by last change
	locations []*location // likewise
	byPath    map[string]*location
	byName    map[string]*File // by nameKey, or else by the key of its path
}

// File is a file of a project, in all of the project's checkouts.
type File struct {
	Totals
	Path     string           // where it was last changed
	Project  projects.Project // the zero value if the file is in none
	Name     string           // its path in the project, or else Path
	Last     *Change          // the last that counts, if any does
	Sessions int              // how many changed it, or tried to

	locations []*location // by last change
}

// location is a file at one path.
type location struct {
	path    string
	key     string
	changes []*Change // oldest first; a rename is listed under both of its paths
	file    *File
	// root is the project's folder and name is the path in it, both as they would
	// be in the main checkout. They are empty for a file outside any project.
	root, name string
}

// Read gathers the edits of the sessions that keep accepts, or of all if it is nil.
func Read(ctx context.Context, r Reader, keep func(*catalog.Session) bool) (*Log, error) {
	all, err := edits{}.updated(ctx, r, keep)
	if err != nil {
		return nil, err
	}
	return all.log(r, &Log{}), nil
}

// log sorts the edits by file. An earlier Log saves working out the same paths again.
func (e edits) log(r Reader, earlier *Log) *Log {
	size := len(earlier.locations)
	l := &Log{reader: r, projects: e.snapshot.Projects(), byPath: make(map[string]*location, size), byName: make(map[string]*File, size)}
	l.locations = l.locate(e.withoutCopies(), earlier)
	l.group()
	return l
}

// locate sorts changes by path, and returns the paths by last change.
func (l *Log) locate(all []*Change, earlier *Log) (locations []*location) {
	enter := func(name string, c *Change) {
		key := name
		if known := earlier.byPath[name]; known == nil || known.path != name {
			key = projects.PathKey(name)
		}
		at := l.byPath[key]
		if at == nil {
			at = &location{key: key}
			l.byPath[key], locations = at, append(locations, at)
		}
		at.path, at.changes = name, append(at.changes, c)
	}
	for _, c := range all {
		if c.OldPath != "" && !SamePath(c.OldPath, c.Path) {
			enter(c.OldPath, c)
		}
		enter(c.Path, c)
	}
	slices.Reverse(locations) // so that a new name comes before the old
	slices.SortStableFunc(locations, func(a, b *location) int { return oldestFirst(b.last(), a.last()) })
	return locations
}

func (at *location) last() *Change { return at.changes[len(at.changes)-1] }

// stillExists reports whether the transcripts leave a file at this path.
func (at *location) stillExists() bool {
	for _, c := range slices.Backward(at.changes) {
		if c.Counts() {
			return c.Op != parse.OpDelete && !at.renamedAwayBy(c)
		}
	}
	return false
}

// nameKey is the same for a file in each checkout of a project, and is no path's key.
func nameKey(project projects.Project, name string) string {
	if projects.IgnoresCase(project.Dir) {
		name = strings.ToLower(name)
	}
	return "\x00" + project.Key + "/" + name
}

// group makes one File of the paths that have the same place in one project.
func (l *Log) group() {
	for _, at := range l.locations {
		file, key := &File{Path: at.path, Name: at.path}, at.key
		if project, top, name := l.projects.Locate(at.path); name != "" {
			at.root, at.name, file.Project, file.Name = projects.InMainCheckout(top), name, project, name
			key = nameKey(project, name)
		}
		if same := l.byName[key]; same != nil {
			file = same
		} else {
			l.byName[key], l.files = file, append(l.files, file)
		}
		at.file, file.locations = file, append(file.locations, at)
	}
	for _, file := range l.files {
		file.sum()
	}
}

func (f *File) sum() {
	sessions := map[*catalog.Session]bool{}
	for _, at := range f.locations {
		for _, c := range at.changes {
			f.add(c)
			sessions[c.Session] = true
			if f.Last == nil || c.Counts() && !f.Last.Counts() || c.Counts() == f.Last.Counts() && oldestFirst(c, f.Last) > 0 {
				f.Last = c
			}
		}
	}
	f.Sessions = len(sessions)
}

// Find returns the files with a path that holds every word of the query,
// whatever its case, normal form and slashes. Those whose path ends in the query come first,
// and otherwise the last changed.
func (l *Log) Find(query string) []*File {
	query = strings.ToLower(strings.ReplaceAll(norm.NFC.String(strings.TrimSpace(query)), `\`, "/"))
	query = strings.TrimPrefix(query, "./")
	words := slices.Compact(slices.Sorted(strings.FieldsSeq(query)))
	var named, others []*File
	for _, file := range l.files {
		ends, holds := false, false
		for _, at := range file.locations {
			name := strings.ToLower(at.key)
			ends = ends || name == query || strings.HasSuffix(name, "/"+query)
			holds = holds || !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) })
		}
		if ends {
			named = append(named, file)
		} else if holds {
			others = append(others, file)
		}
	}
	return append(named, others...)
}
