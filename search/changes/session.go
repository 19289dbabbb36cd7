package changes

import (
	"cmp"
	"slices"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/projects"
)

// Summary is what a session and its sub-agents changed.
type Summary struct {
	Totals // without the agent's own files
	// Files are by name. Those that nothing changed in the end follow the others, and the agent's own come last.
	Files []*FileChanges
}

// Changed counts the files that have an edit that counts, without the agent's own.
func (s *Summary) Changed() (files int) {
	for _, file := range s.Files {
		if file.Edits > 0 && !file.AgentsOwn {
			files++
		}
	}
	return files
}

// Changes lists the edits file by file.
func (s *Summary) Changes() (all []*Change) {
	for _, file := range s.Files {
		all = append(all, file.Changes...)
	}
	return all
}

// FileChanges is what a session did to one file, under all the names it had.
type FileChanges struct {
	Totals
	Path    string       // at the end of the session
	Name    string       // Path, relative to the session's folder if it is inside
	Op      parse.EditOp // the outcome of all its edits together
	OldPath string       // at the start of the session, if it was renamed
	Changes []*Change    // oldest first
	// AgentsOwn marks a plan, memory or scratch file of the agent, which is no change to the project.
	AgentsOwn bool

	isNew bool
}

// OfSession lists the changes of a session and of the sub-agents below it.
func OfSession(r Reader, s *catalog.Session) (*Summary, error) {
	var all []*Change
	seen, inOriginal := owners{}, map[string]bool{}
	snapshot := r.Snapshot()
	for _, root := range slices.Backward(append([]*catalog.Session{s}, snapshot.Origins(s)...)) {
		for _, member := range append([]*catalog.Session{root}, snapshot.SubAgents(root)...) {
			if member.Unlisted && member != root {
				continue
			}
			own, err := Own(r, member)
			if err != nil {
				return nil, err
			}
			for _, c := range own {
				c.Copied = seen.isCopy(c) || inOriginal[member.Key]
				if root == s {
					all = append(all, c)
				}
			}
			inOriginal[member.Key] = true // a fork may hold a copy of a whole sub-agent
		}
	}
	slices.SortFunc(all, oldestFirst)
	return summarize(all, s.Cwd, r.IsAgentsOwn), nil
}

// Own lists the edits in one transcript, in its order.
func Own(r Reader, s *catalog.Session) ([]*Change, error) {
	f, err := r.Facts(s)
	if err != nil {
		return nil, err
	}
	return changesIn(s, f), nil
}

func summarize(all []*Change, cwd string, isAgentsOwn func(name string) bool) *Summary {
	summary, byPath := &Summary{}, map[string]*FileChanges{}
	for _, c := range all {
		before := cmp.Or(c.OldPath, c.Path)
		file := byPath[projects.PathKey(before)]
		if file == nil {
			file = &FileChanges{Path: before}
			byPath[projects.PathKey(before)], summary.Files = file, append(summary.Files, file)
		}
		if c.OldPath != "" && c.Status == "" {
			delete(byPath, projects.PathKey(before))
			byPath[projects.PathKey(c.Path)], file.Path = file, c.Path
		}
		file.enter(c)
	}
	for _, file := range summary.Files {
		file.Name = Relative(cwd, file.Path)
		if file.AgentsOwn = isAgentsOwn(file.Name); !file.AgentsOwn {
			for _, c := range file.Changes {
				summary.add(c)
			}
		}
	}
	slices.SortStableFunc(summary.Files, func(a, b *FileChanges) int { return cmp.Or(a.rank()-b.rank(), cmp.Compare(a.Name, b.Name)) })
	return summary
}

// rank orders the kinds of file in a Summary.
func (f *FileChanges) rank() int {
	switch {
	case f.AgentsOwn:
		return 2
	case f.Edits == 0:
		return 1
	}
	return 0
}

func (f *FileChanges) enter(c *Change) {
	f.Changes = append(f.Changes, c)
	if f.add(c); !c.Counts() {
		return
	}
	if f.Edits == 1 {
		f.isNew = c.Op == parse.OpCreate
	}
	if !f.isNew {
		if f.OldPath = cmp.Or(f.OldPath, c.OldPath); SamePath(f.OldPath, f.Path) {
			f.OldPath = "" // renamed back
		}
	}
	switch {
	case c.Op == parse.OpDelete:
		f.Op = parse.OpDelete
	case f.isNew:
		f.Op = parse.OpCreate
	case f.OldPath != "":
		f.Op = parse.OpRename
	default:
		f.Op = ""
	}
}
