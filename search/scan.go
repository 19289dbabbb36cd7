package search

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/roots"
)

// found is a file that may be a transcript.
type found struct {
	path  string
	key   string // of a session in a database
	stamp stamp
	named bool // the person asked for this very file, so it is read whatever it holds
	kept  bool // it is a kept copy
}

// name is what the catalog knows it by.
func (f found) name() string {
	if f.key != "" {
		return rowName(f.path, f.key)
	}
	return f.path
}

// folder is a folder that was walked.
type folder struct {
	path     string
	stamp    stamp
	entries  int
	branches bool  // it holds folders
	latest   int64 // when it or a transcript in it last changed
}

// listing is what a walk of the roots finds.
type listing struct {
	files              map[string]found     // by name
	databases, earlier map[string]*database // now, and at the last scan
	folders            []folder
	// skipped has the cause for each file or folder that could not be looked at.
	skipped map[string]string
	missing map[string]bool // roots that are not there
	// anchors are the roots and their shared files, which no watched folder
	// holds. A change in one calls for a new walk.
	anchors map[string]stamp
	took    time.Duration

	walked map[string]bool // by real path, against loops and folders linked twice
	links  []string        // to folders, walked last so that real paths win
}

func scan(ctx context.Context, all []roots.Root, last *listing) (*listing, error) {
	start := time.Now()
	l := &listing{
		files: map[string]found{}, skipped: map[string]string{}, missing: map[string]bool{},
		anchors: map[string]stamp{}, walked: map[string]bool{}, databases: map[string]*database{},
	}
	if last != nil {
		l.earlier = last.databases
	}
	for _, root := range all {
		for _, path := range append([]string{root.Dir}, root.Shared...) {
			l.anchors[path] = stampAt(path)
		}
		info, err := os.Stat(root.Dir)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			l.missing[root.Dir] = true
		case err != nil:
			l.skipped[root.Dir] = roots.Cause(err)
		case info.IsDir():
			l.follow(ctx, root.Dir)
		case info.Mode().IsRegular():
			l.add(found{path: root.Dir, stamp: stampOf(info), named: true})
			if db := l.databases[root.Dir]; db != nil {
				maps.Copy(l.anchors, db.stamps)
			}
		default:
			l.skipped[root.Dir] = parse.ErrNotRegular.Error()
		}
	}
	for i := 0; i < len(l.links); i++ {
		l.follow(ctx, l.links[i])
	}
	l.took, l.walked, l.earlier = time.Since(start), nil, nil
	return l, ctx.Err()
}

// follow walks a folder whose path may lead through symbolic links.
func (l *listing) follow(ctx context.Context, dir string) {
	real, err := filepath.EvalSymlinks(dir)
	if err != nil {
		l.skipped[dir] = roots.Cause(err)
		return
	}
	l.walk(ctx, dir, real)
}

func (l *listing) walk(ctx context.Context, dir, real string) {
	if l.walked[real] || ctx.Err() != nil {
		return
	}
	l.walked[real] = true
	here := folder{path: dir, stamp: stampAt(dir)}
	entries, err := os.ReadDir(dir)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			l.skipped[dir] = roots.Cause(err)
		}
		return
	}
	here.entries, here.latest = len(entries), here.stamp.Modified
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case entry.IsDir():
			here.branches = true
			if !agents.Skipped(path) {
				l.walk(ctx, path, filepath.Join(real, entry.Name()))
			}
		case entry.Type() == fs.ModeSymlink && l.noteLink(path):
		case agents.Claimed(path):
			here.latest = max(here.latest, l.look(path).Modified)
		}
	}
	l.folders = append(l.folders, here)
}

// noteLink reports whether a symbolic link has been dealt with.
func (l *listing) noteLink(path string) bool {
	if agents.Skipped(path) {
		return true
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		l.skipped[path] = "a link that leads nowhere: " + roots.Cause(err)
	case info.IsDir():
		l.links = append(l.links, path)
	default:
		return false
	}
	return true
}

// look brings the listing up to date for one file that an agent claims.
func (l *listing) look(path string) stamp {
	_, named := l.anchors[path]
	stat := os.Lstat
	if named {
		stat = os.Stat
	}
	delete(l.files, path)
	delete(l.skipped, path)
	l.dropDatabase(path)
	info, err := stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		l.skipped[path] = roots.Cause(err)
	case info.Mode()&fs.ModeSymlink != 0:
		l.skipped[path] = "a link to a file, which is not followed; add the folder that it leads to as a root"
	case !info.Mode().IsRegular():
		l.skipped[path] = parse.ErrNotRegular.Error()
	default:
		l.add(found{path: path, stamp: stampOf(info), named: named})
		return stampOf(info)
	}
	return stamp{}
}

func (l *listing) add(file found) {
	if format := agents.DatabaseAt(file.path); format != nil {
		l.addDatabase(file, format)
	} else {
		l.files[file.path] = file
	}
}

// hides reports whether a file may still exist, inside a folder or database that
// cannot be read for the moment.
func (l *listing) hides(path string, e *entry) bool {
	if _, skipped := l.skipped[e.Database]; skipped && l.databases[e.Database] != nil {
		return true
	}
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if _, skipped := l.skipped[dir]; skipped {
			_, err := os.Stat(dir)
			return !errors.Is(err, fs.ErrNotExist)
		}
	}
	return false
}

// rootOf returns the first root that holds a path, and the path below it.
func rootOf(all []roots.Root, path string) (root *roots.Root, below string) {
	for i := range all {
		switch rest, ok := strings.CutPrefix(path, strings.TrimSuffix(all[i].Dir, separator)); {
		case !ok:
		case strings.HasPrefix(rest, separator):
			return &all[i], filepath.ToSlash(rest[1:])
		case rest == "" || rest[0] == '#' && agents.DatabaseAt(all[i].Dir) != nil:
			return &all[i], filepath.Base(path)
		}
	}
	return nil, ""
}

const separator = string(filepath.Separator)
