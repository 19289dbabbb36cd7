package scan

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"turnlog/parse/agents"
	"turnlog/search/filestate"
	"turnlog/search/roots"
)

// Some agents keep their database inside each project. A project is never walked or
// watched: the few paths that such a file can have are tried, and those that exist are polled.

// inProjects is the part of a Listing about such files.
type inProjects struct {
	names    []string        // the paths to try in each project
	listed   []string        // projects that an agent's own list names
	lookedIn map[string]bool // projects
	polled   []string        // files that exist, or that a list names
	isPolled map[string]bool
	next     int // the place in polled of the next quiet file to look at
}

// listProjects takes in what a root's agent says of its projects.
func (w *walker) listProjects(root roots.Root) {
	w.projects.names = append(w.projects.names, root.InProjects...)
	for _, project := range agents.Named(root.Format).Projects(root.Root) {
		if filepath.IsAbs(project.Dir) {
			w.projects.listed = append(w.projects.listed, project.Dir)
		}
		if filepath.IsAbs(project.File) {
			w.AddProjectFile(project.File, w.last)
		}
	}
}

// AddProjectFile lists a database that no walk leads to, and reports whether it is new
// to the listing. The last listing, which may be nil, saves work.
func (l *Listing) AddProjectFile(path string, last *Listing) bool {
	if l.databases[path] != nil || l.projects.isPolled[path] {
		return false
	}
	l.projects.polled, l.projects.isPolled[path] = append(l.projects.polled, path), true
	l.stat(path, last)
	return true
}

// SessionsIn returns the names of a listed database's sessions.
func (l *Listing) SessionsIn(path string) []string {
	if db := l.databases[path]; db != nil {
		return db.names
	}
	return nil
}

const (
	// A file is looked at in every poll until it has not changed for quietAfter.
	quietAfter = time.Hour
	// quietPerPoll is how many of the others are looked at in one poll, in turn.
	quietPerPoll = 8
)

// pollProjects returns the files that have changed, come or gone.
func (l *Listing) pollProjects() (changed []string) {
	p, since := &l.projects, time.Now().Add(-quietAfter).UnixNano()
	for i, path := range p.polled {
		due, was := (i-p.next+len(p.polled))%len(p.polled) < quietPerPoll, map[string]filestate.Fingerprint(nil)
		if db := l.databases[path]; db != nil {
			was = db.fingerprints
		} else if _, watched := l.unwatchable[path]; due && !watched && l.Skipped[path] == "" && filestate.Stat(path).Exists() {
			changed = append(changed, path)
		}
		for _, fingerprint := range was {
			due = due || fingerprint.Modified > since
		}
		for file, fingerprint := range was {
			if due && filestate.Stat(file) != fingerprint {
				changed = append(changed, path)
			}
		}
	}
	p.next = (p.next + quietPerPoll) % max(1, len(p.polled))
	return changed
}

// ProjectFinder looks for agents' files in projects. It is for one goroutine.
type ProjectFinder struct {
	late <-chan []string // the answer of a look that took too long
}

// maxProjectWait is how long indexing waits for a look, since a project may be on a mount that hangs.
const maxProjectWait = 3 * time.Second

// Find adds the files in some projects to a listing, and in those that an agent lists.
// It passes over the projects that it has looked in for that listing, and returns the new files.
func (f *ProjectFinder) Find(l, last *Listing, projects []string) (added []string) {
	var found, dirs []string
	if f.late != nil {
		select {
		case found = <-f.late:
			f.late = nil
		default:
			return nil
		}
	}
	for _, dir := range slices.Concat(l.projects.listed, projects) {
		if !l.projects.lookedIn[dir] {
			l.projects.lookedIn[dir], dirs = true, append(dirs, dir)
		}
	}
	if l.projects.listed = nil; len(dirs) > 0 && len(l.projects.names) > 0 {
		start, answer := time.Now(), make(chan []string, 1)
		go func(names []string) { answer <- existing(dirs, names) }(l.projects.names)
		select {
		case more := <-answer:
			found, l.Took = append(found, more...), l.Took+time.Since(start)
		case <-time.After(maxProjectWait):
			f.late = answer
		}
	}
	return slices.DeleteFunc(found, func(path string) bool { return !l.AddProjectFile(path, last) })
}

func existing(dirs, names []string) (paths []string) {
	for _, dir := range dirs {
		for _, name := range names {
			path := filepath.Join(dir, name)
			if _, err := os.Lstat(path); err == nil && agents.DatabaseAt(path) != nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
