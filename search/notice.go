package search

import (
	"os"
	"path/filepath"
	"time"

	"turnlog/parse/agents"
)

// How the follower learns what changed between scans: from events, and by glancing.

// sort notes the transcripts that events concern. It reports whether a folder
// came or went, which takes a scan.
func (f *follower) sort(paths map[string]bool) (structural bool) {
	if len(paths) == 0 {
		return false
	}
	folders := map[string]bool{}
	for path, written := range paths {
		folders[filepath.Dir(path)] = true
		info, err := os.Stat(path)
		_, skipped := f.listing.skipped[path]
		_, known := f.listing.files[path]
		switch database, inDatabase := f.listing.databaseOf(path); {
		case inDatabase && !written && !skipped: // SQLite run by root sets the owner at every read
		case inDatabase && stampAt(database) != (stamp{}):
			f.touched[database] = true
		case agents.Skipped(path):
		case err == nil && info.IsDir(), f.watcher.wanted[path], skipped:
			structural = true
		case !f.watcher.wanted[filepath.Dir(path)]: // late news of a folder that has gone
		case err != nil && stampAt(filepath.Dir(path)) == (stamp{}):
			structural = true // perhaps the whole root is away
		case known || agents.Claimed(path):
			f.touched[path] = true
		}
	}
	for path, e := range f.index.Load().entries {
		for side := range e.Sides {
			if (paths[side] || folders[side]) && e.Absent.IsZero() {
				f.touched[path] = true
			}
		}
	}
	return structural
}

// glance looks at what no watch covers, and reports whether a scan is needed.
func (f *follower) glance() (structural bool) {
	start := time.Now()
	if start.Before(f.nextGlance) {
		return false
	}
	defer func() { f.nextGlance = time.Now().Add(max(glanceInterval, idleCostFactor*time.Since(start))) }()
	for path, was := range f.listing.anchors {
		structural = structural || stampAt(path) != was
	}
	f.checkFiles()
	f.glanceAtSides()
	if len(f.watcher.unwatched) == 0 {
		return structural
	}
	for main, db := range f.listing.databases {
		for path, was := range db.stamps {
			if stampAt(path) != was {
				f.touched[main] = true
			}
		}
	}
	since := start.Add(-recent).UnixNano()
	for _, dir := range f.listing.folders {
		if f.watcher.unwatched[dir.path] && (dir.latest > since || dir.branches) {
			structural = structural || stampAt(dir.path) != dir.stamp
		}
	}
	for path, file := range f.listing.files {
		if file.key == "" && file.stamp.Modified > since && f.watcher.unwatched[filepath.Dir(path)] && stampAt(path) != file.stamp {
			f.touched[path] = true
		}
	}
	return structural
}

// glanceAtSides covers the side files of sessions that are under way, many of
// which are in folders that are not walked.
func (f *follower) glanceAtSides() {
	x := f.index.Load()
	for _, s := range x.catalog.Load().sessions {
		if time.Since(s.UpdatedAt) > idleAfter {
			return // they are in order of activity
		}
		if e := x.entries[s.name]; e != nil && !s.Kept && !e.sidesCurrent() {
			f.touched[s.File] = true
		}
	}
}
