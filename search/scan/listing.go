// Package scan finds the files that may be transcripts below some roots, and
// says which of them change. It does not read them.
package scan

import (
	"context"
	"errors"
	"hash/maphash"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/filestate"
	"turnlog/search/roots"
)

// File is a file that may be a transcript, or one session in a database.
type File struct {
	Path        string
	Row         string // names the session, if Path is a database
	Fingerprint filestate.Fingerprint
	Named       bool // the person asked for this very file, so it is read whatever it holds
}

// Name identifies a file or a database's session in a Listing and in the index.
func Name(path, row string) string {
	if row == "" {
		return path
	}
	return path + "#" + row
}

// Listing is what a walk of the roots found. It is for one goroutine.
type Listing struct {
	// Files is by Name. The next listing shares those that have not changed.
	Files map[string]*File
	// Skipped has the cause for each file or folder that could not be looked at.
	Skipped map[string]string
	Missing map[string]bool // roots that are not there
	Took    time.Duration

	folders    map[string]folder
	databases  map[string]*database
	companions map[string]string // the database of each of its files
	// unwatchable are the roots and their shared files, which no watched folder
	// holds. A change in one calls for a new walk.
	unwatchable map[string]filestate.Fingerprint
	projects    inProjects
}

// folder is a folder that was walked.
type folder struct {
	fingerprint filestate.Fingerprint
	entries     int
	names       uint32 // see listedNames
	tree        string // the root or link that led to it
	latest      int64  // when it or a transcript in it last changed
}

// walker is the state of one walk.
type walker struct {
	*Listing
	ctx    context.Context
	last   *Listing        // whose databases need not be listed again if they are unchanged; may be nil
	walked map[string]bool // by real path, against loops and folders linked twice
	links  []string        // to folders, walked last so that real paths win
	tree   string          // the root or link that is being walked
	// These are optional.
	beforeFolder, afterFile func(path string)
}

// Walk lists the roots. The last listing, if there is one, saves some of the work.
func Walk(ctx context.Context, all []roots.Root, last *Listing) (*Listing, error) {
	start := time.Now()
	w := walker{ctx: ctx, last: last, walked: map[string]bool{}, Listing: &Listing{
		Files: make(map[string]*File, last.count()), Skipped: map[string]string{}, Missing: map[string]bool{},
		folders: map[string]folder{}, databases: map[string]*database{}, companions: map[string]string{}, unwatchable: map[string]filestate.Fingerprint{},
		projects: inProjects{lookedIn: map[string]bool{}, isPolled: map[string]bool{}},
	}}
	for _, root := range all {
		w.root(root)
	}
	for i := 0; i < len(w.links); i++ {
		w.follow(w.links[i])
	}
	for _, root := range all {
		if root.InProjects != nil { // last, since a walk may have led to the same files
			w.listProjects(root)
		}
	}
	w.Took = time.Since(start)
	return w.Listing, ctx.Err()
}

func (w *walker) root(root roots.Root) {
	for _, path := range append([]string{root.Dir}, root.Shared...) {
		w.unwatchable[path] = filestate.Stat(path)
	}
	if root.InProjects != nil {
		return
	}
	info, err := os.Stat(root.Dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		w.Missing[root.Dir] = true
	case err != nil:
		w.Skipped[root.Dir] = roots.Cause(err)
	case info.IsDir():
		w.follow(root.Dir)
	default:
		w.stat(root.Dir, w.last)
		if db := w.databases[root.Dir]; db != nil {
			maps.Copy(w.unwatchable, db.fingerprints)
		}
	}
}

// follow walks a folder whose path may lead through symbolic links or, see go.mod, junctions.
func (w *walker) follow(dir string) {
	real, err := filepath.EvalSymlinks(dir)
	if err != nil {
		w.Skipped[dir] = roots.Cause(err)
		return
	}
	w.tree = dir
	w.walk(dir, real)
}

func (w *walker) walk(dir, real string) {
	if w.walked[real] || w.ctx.Err() != nil {
		return
	}
	if w.walked[real] = true; w.beforeFolder != nil {
		w.beforeFolder(dir)
	}
	here := folder{fingerprint: filestate.Stat(dir), tree: w.tree}
	entries, err := parse.ReadDir(dir)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			w.Skipped[dir] = roots.Cause(err)
		}
		return
	}
	here.entries, here.latest = len(entries), here.fingerprint.Modified
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case entry.IsDir():
			if here.names += nameSum(entry); !skips(path) {
				w.walk(path, filepath.Join(real, entry.Name()))
			}
		case entry.Type() == fs.ModeSymlink && w.noteLink(path):
			here.names += nameSum(entry)
		case agents.Claimed(path):
			here.names += nameSum(entry)
			if here.latest = max(here.latest, w.stat(path, w.last).Modified); w.afterFile != nil {
				w.afterFile(path)
			}
		}
	}
	w.folders[dir] = here
}

// listedNames sums up which folders, links and possible transcripts a folder has, as a walk does.
func listedNames(dir string, entries []fs.DirEntry) (sum uint32) {
	for _, entry := range entries {
		if entry.IsDir() || entry.Type() == fs.ModeSymlink || agents.Claimed(filepath.Join(dir, entry.Name())) {
			sum += nameSum(entry)
		}
	}
	return sum
}

func nameSum(entry fs.DirEntry) uint32 { return uint32(maphash.String(nameSeed, entry.Name())) }

var nameSeed = maphash.MakeSeed()

// toolFolders belong to package managers and version control. They hold no
// transcripts, and can have more folders than the system has watches.
var toolFolders = []string{"node_modules", "site-packages", "__pycache__", ".venv", ".git", ".hg", ".svn"}

func skips(dir string) bool {
	return slices.Contains(toolFolders, filepath.Base(dir)) || agents.Skipped(dir)
}

// noteLink reports whether a symbolic link has been dealt with. A link to a file has not.
func (w *walker) noteLink(path string) bool {
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.IsDir():
		return false
	case skips(path):
	case err != nil:
		w.Skipped[path] = "a link that leads nowhere: " + roots.Cause(err)
	default:
		w.links = append(w.links, path)
	}
	return true
}

// Update brings the listing up to date for one file. It returns the names that
// the file has now or had before: its own, or those of a database's sessions that may have changed.
func (l *Listing) Update(path string) (names []string) {
	if format := agents.DatabaseAt(path); format != nil {
		return l.updateDatabase(path, format)
	}
	l.stat(path, nil)
	return []string{path}
}

func (l *Listing) stat(path string, last *Listing) filestate.Fingerprint {
	_, named := l.unwatchable[path]
	stat := os.Lstat
	if named {
		stat = os.Stat
	}
	delete(l.Files, path)
	delete(l.Skipped, path)
	info, err := stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		l.Skipped[path] = roots.Cause(err)
	case info.Mode()&fs.ModeSymlink != 0:
		l.Skipped[path] = "a link to a file, which is not followed; add the folder that it leads to as a root"
	case !info.Mode().IsRegular():
		l.Skipped[path] = parse.ErrNotRegular.Error()
	default:
		if format := agents.DatabaseAt(path); format != nil {
			l.addDatabase(path, format, last)
		} else {
			l.addFile(File{Path: path, Fingerprint: filestate.Of(info), Named: named}, last)
		}
		return filestate.Of(info)
	}
	return filestate.Fingerprint{}
}

func (l *Listing) addFile(file File, last *Listing) {
	if last != nil {
		if was := last.Files[file.Path]; was != nil && *was == file {
			l.Files[was.Path] = was
			return
		}
	}
	l.Files[file.Path] = new(file)
}

// count takes a nil listing for an empty one.
func (l *Listing) count() int {
	if l == nil {
		return 0
	}
	return len(l.Files)
}

// Hides reports whether a file that is not listed may still exist, inside a
// folder or a database that cannot be read for the moment.
func (l *Listing) Hides(path, database string) bool {
	if db := l.databases[database]; db != nil && db.failed {
		return true
	}
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if _, skipped := l.Skipped[dir]; skipped {
			_, err := os.Stat(dir)
			return !errors.Is(err, fs.ErrNotExist)
		}
	}
	return false
}
