package scan

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/fsnotify/fsnotify"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/filestate"
)

// Changes is what has happened since the last look.
type Changes struct {
	Files []string // transcripts and databases, for Listing.Update
	// Other has every path that an event named, since any may be a sidecar.
	Other []string
	// Rewalk says that folders have moved or events were lost, so that only a new Walk can tell.
	Rewalk bool
}

// Changes classifies the events since the last call. It adds new folders to the listing.
func (w *Watcher) Changes(ctx context.Context, l *Listing) (c Changes) {
	e := w.take()
	c.Rewalk = e.lost
	for path := range e.polled {
		if dir, isFolder := l.folders[path]; isFolder {
			c.Rewalk = c.Rewalk || hasOtherEntries(path, dir)
		} else if filestate.Stat(path) != l.fingerprintOf(path) { // or else an event came first
			e.paths[path] |= fsnotify.Write
		}
	}
	for _, path := range slices.Sorted(maps.Keys(e.paths)) { // a new folder before what is in it
		c.Other = append(c.Other, path)
		w.classify(ctx, l, path, e.paths[path], &c)
	}
	for _, path := range c.Files {
		w.pollClosely(path)
	}
	return c
}

func (w *Watcher) classify(ctx context.Context, l *Listing, path string, op fsnotify.Op, c *Changes) {
	_, skipped := l.Skipped[path]
	_, wasFile := l.Files[path]
	_, wasFolder := l.folders[path]
	_, inFolder := l.folders[filepath.Dir(path)]
	database, inDatabase := l.companions[path]
	if watchesTrees && !inFolder && !wasFolder && !inDatabase {
		return // it is in a folder that is not walked
	}
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	switch {
	case inDatabase && op == fsnotify.Chmod && !skipped: // SQLite run by root sets the owner at every read
	case inDatabase && filestate.Stat(database).Exists():
		c.Files = append(c.Files, database)
	case isFolder && skips(path):
	case watchesTrees && wasFolder && isFolder && !op.Has(fsnotify.Remove|fsnotify.Rename): // its entries have events of their own
	case wasFolder || skipped || isFolder && (wasFile || !inFolder):
		c.Rewalk = true
	case isFolder:
		w.addFolder(ctx, l, path, c)
	case !inFolder: // a late event of a folder that has gone
	case err != nil && !filestate.Stat(filepath.Dir(path)).Exists():
		c.Rewalk = true // perhaps the whole root is away
	case wasFile || agents.Claimed(path):
		c.Files = append(c.Files, path)
	}
}

// hasOtherEntries reports whether a folder has gained or lost something that a walk would list.
// Most changes of a folder are neither, such as the coming and going of a database's journal.
func hasOtherEntries(dir string, was folder) bool {
	entries, err := parse.ReadDir(dir)
	return err != nil || listedNames(dir, entries) != was.names
}

// fingerprintOf returns that of a listed file, or of a database's companion.
func (l *Listing) fingerprintOf(path string) filestate.Fingerprint {
	if db := l.databases[l.companions[path]]; db != nil {
		return db.fingerprints[path]
	}
	return cmp.Or(l.Files[path], &File{}).Fingerprint
}

// pollClosely has a file that is about to be read polled as an active one, if it needs polling.
func (w *Watcher) pollClosely(path string) {
	if !w.needsPolling(path) {
		return
	}
	files := []string{path}
	if format := agents.DatabaseAt(path); format != nil {
		files = append(files, format.Database.Companions(path)...)
	}
	for _, file := range files {
		w.poller.activate(file, filestate.Stat(file))
	}
}

// addFolder walks only a new folder, since agents make one for each session or
// day. Links and a shortage of watches are left to a whole walk.
func (w *Watcher) addFolder(ctx context.Context, l *Listing, dir string, c *Changes) {
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || w.budget != unlimited || w.notify == nil {
		c.Rewalk = true
		return
	}
	walk := walker{
		Listing: l, ctx: ctx, walked: map[string]bool{}, tree: l.folders[filepath.Dir(dir)].tree,
		afterFile: func(path string) { c.Files = append(c.Files, path) },
	}
	if !watchesTrees { // each folder is watched before it is read, so that no file can come in between
		walk.beforeFolder = func(dir string) { c.Rewalk = w.notify.Add(dir) != nil || c.Rewalk }
	}
	walk.walk(dir, dir)
	c.Rewalk = c.Rewalk || len(walk.links) > 0
}

// Poll looks at what is in no listed folder.
func (w *Watcher) Poll(l *Listing) (c Changes) {
	for path, was := range l.unwatchable {
		c.Rewalk = c.Rewalk || filestate.Stat(path) != was
	}
	for path, db := range l.databases {
		if db.relistIsDue() {
			c.Files = append(c.Files, path)
		}
	}
	c.Files = append(c.Files, l.pollProjects()...)
	return c
}
