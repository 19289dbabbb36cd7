package scan

import (
	"context"
	"os"
	"path/filepath"
	"time"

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
	paths, lost := w.take()
	c.Rewalk = lost
	for path, written := range paths {
		c.Other = append(c.Other, path)
		info, err := os.Stat(path)
		isFolder := err == nil && info.IsDir()
		_, skipped := l.Skipped[path]
		_, wasFile := l.Files[path]
		_, wasFolder := l.folders[path]
		_, inFolder := l.folders[filepath.Dir(path)]
		switch database, inDatabase := l.companions[path]; {
		case inDatabase && !written && !skipped: // SQLite run by root sets the owner at every read
		case inDatabase && filestate.Stat(database).Exists():
			c.Files = append(c.Files, database)
		case isFolder && skips(path):
		case wasFolder || skipped || isFolder && (wasFile || !inFolder):
			c.Rewalk = true
		case isFolder:
			w.addFolder(ctx, l, path, &c)
		case !inFolder: // a late event of a folder that has gone
		case err != nil && !filestate.Stat(filepath.Dir(path)).Exists():
			c.Rewalk = true // perhaps the whole root is away
		case wasFile || agents.Claimed(path):
			c.Files = append(c.Files, path)
		}
	}
	return c
}

// addFolder walks only a new folder, since agents make one for each session or
// day. Links and a shortage of watches are left to a whole walk.
func (w *Watcher) addFolder(ctx context.Context, l *Listing, dir string, c *Changes) {
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || w.budget != unlimited || w.notify == nil {
		c.Rewalk = true
		return
	}
	walk := walker{
		Listing: l, ctx: ctx, walked: map[string]bool{},
		// Each folder is watched before it is read, so that no file can come in between.
		beforeFolder: func(dir string) { c.Rewalk = w.notify.Add(dir) != nil || c.Rewalk },
		afterFile:    func(path string) { c.Files = append(c.Files, path) },
	}
	walk.walk(dir, dir)
	c.Rewalk = c.Rewalk || len(walk.links) > 0
}

// pollFor is how long after its last change a file in an unwatched folder is polled.
const pollFor = 24 * time.Hour

// Poll looks at what no watch covers.
func (w *Watcher) Poll(l *Listing) (c Changes) {
	for path, was := range l.unwatchable {
		c.Rewalk = c.Rewalk || filestate.Stat(path) != was
	}
	for path, db := range l.databases {
		if db.relistIsDue() {
			c.Files = append(c.Files, path)
		}
	}
	if !w.Polls() {
		return c
	}
	for main, db := range l.databases {
		for path, was := range db.fingerprints {
			if filestate.Stat(path) != was {
				c.Files = append(c.Files, main)
			}
		}
	}
	since := time.Now().Add(-pollFor).UnixNano()
	for path := range w.unwatched {
		if dir := l.folders[path]; dir.latest > since || dir.hasFolders {
			c.Rewalk = c.Rewalk || filestate.Stat(path) != dir.fingerprint
		}
	}
	for path, file := range l.Files {
		if file.Row == "" && file.Fingerprint.Modified > since && w.unwatched[filepath.Dir(path)] && filestate.Stat(path) != file.Fingerprint {
			c.Files = append(c.Files, path)
		}
	}
	return c
}
