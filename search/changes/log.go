package changes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/facts"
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
	type transcript struct {
		*catalog.Session
		forks   int
		changes []*Change
	}
	var transcripts []transcript
	edits, snapshot := 0, r.Snapshot()
	err := facts.Each(ctx, r, snapshot, func(s *catalog.Session, f *facts.Session) {
		if len(f.Edits) > 0 && (keep == nil || keep(s)) {
			transcripts = append(transcripts, transcript{s, len(snapshot.Origins(s)), changesIn(s, f)})
			edits += len(f.Edits)
		}
	})
	if err != nil {
		return nil, err
	}
	// Sort originals before their copies. If a copy does not name its original, take the one that stopped first.
	slices.SortStableFunc(transcripts, func(a, b transcript) int {
		return cmp.Or(a.forks-b.forks, a.StartedAt.Compare(b.StartedAt), a.UpdatedAt.Compare(b.UpdatedAt))
	})
	all, seen := make([]*Change, 0, edits), make(owners, edits)
	for _, t := range transcripts {
		all = append(all, slices.DeleteFunc(t.changes, seen.isCopy)...)
	}
	oldestFirst(all)
	log := &Log{reader: r, projects: snapshot.Projects(), byPath: map[string]*location{}, byName: map[string]*File{}}
	log.locations = log.locate(all)
	log.group()
	return log, nil
}

// locate sorts changes by path, and returns the paths by last change.
func (l *Log) locate(all []*Change) (locations []*location) {
	enter := func(name string, c *Change) {
		key := projects.PathKey(name)
		at := l.byPath[key]
		if at == nil {
			at = &location{key: key}
			l.byPath[key], locations = at, append(locations, at)
		}
		at.path, at.changes = name, append(at.changes, c)
	}
	for i, c := range all {
		c.order = i
		if c.OldPath != "" && !SamePath(c.OldPath, c.Path) {
			enter(c.OldPath, c)
		}
		enter(c.Path, c)
	}
	slices.Reverse(locations) // so that a new name comes before the old
	slices.SortStableFunc(locations, func(a, b *location) int { return b.last().order - a.last().order })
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
			if f.Last == nil || c.Counts() && !f.Last.Counts() || c.Counts() == f.Last.Counts() && c.order > f.Last.order {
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
