package scan

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"turnlog/parse"
	"turnlog/search/filestate"
	"turnlog/search/roots"
)

// database is a file of many sessions, as it was when they were listed. Each
// session is then treated like a file of its own.
type database struct {
	fingerprints map[string]filestate.Fingerprint // of the file and its companions
	// outdated says that the sessions may differ from the listing although the fingerprints do not.
	outdated bool
	failed   bool
	names    []string

	listed time.Time // when all its sessions last were
	took   time.Duration
	// relistAt is when to list them all, for a change that the recent ones do not explain. It is zero if there is none.
	relistAt time.Time
	// inVain counts the listings in a row that found no change.
	inVain int
}

const (
	// A database that takes less than quickListing is listed whole at every change.
	quickListing = 2 * time.Millisecond
	// Changes that the recent sessions do not explain may take one part in so many of the time. That part
	// is halved up to maxHalvings times while they turn out to be in no session, as an editor's are at every click.
	relistFactor = 20
	maxHalvings  = 3
)

func fingerprintsOf(path string, format *parse.Format) map[string]filestate.Fingerprint {
	fingerprints := map[string]filestate.Fingerprint{}
	for _, file := range append([]string{path}, format.Database.Companions(path)...) {
		fingerprints[file] = filestate.Stat(file)
	}
	return fingerprints
}

// addDatabase lists a database's sessions, unless it is as it was in the last listing.
func (l *Listing) addDatabase(path string, format *parse.Format, last *Listing) {
	db := &database{fingerprints: fingerprintsOf(path, format)}
	for file, fingerprint := range db.fingerprints {
		l.companions[file], db.outdated = path, db.outdated || fingerprint.Racy()
	}
	l.databases[path] = db
	if last != nil {
		if was := last.databases[path]; was != nil && !was.outdated && !was.failed && maps.Equal(was.fingerprints, db.fingerprints) {
			for _, name := range was.names {
				l.Files[name] = last.Files[name]
			}
			*db = *was
			return
		}
	}
	start := time.Now()
	sessions, err := listSessions(format.Database.List, path)
	if db.failed, db.listed, db.took = err != nil, time.Now(), time.Since(start); db.failed {
		l.Skipped[path] = roots.Cause(err)
	}
	l.addSessions(path, sessions)
}

// addSessions returns their names, and whether any is new or has changed.
func (l *Listing) addSessions(path string, sessions []parse.Listed) (names []string, changed bool) {
	for _, s := range sessions {
		name, file := Name(path, s.Key), File{Path: path, Row: s.Key, Fingerprint: filestate.Fingerprint{Size: s.Size, Modified: s.Modified.UnixNano()}}
		was, known := l.Files[name]
		l.Files[name], names, changed = &file, append(names, name), changed || !known || *was != file
		if !known {
			l.databases[path].names = append(l.databases[path].names, name)
		}
	}
	return names, changed
}

// updateDatabase is Update for a database.
func (l *Listing) updateDatabase(path string, format *parse.Format) []string {
	if names, done := l.updateRecent(path, format); done {
		return names
	}
	last, files := l.databases[path], map[string]*File{}
	if last != nil {
		for _, name := range last.names {
			files[name] = l.Files[name]
		}
	}
	before := l.dropDatabase(path)
	l.stat(path, nil)
	db := l.databases[path]
	switch {
	case db == nil:
		return before
	case db.failed:
		db.names = before // so that a later update still notices which of them are gone
	case last != nil && len(db.names) == len(before) && !slices.ContainsFunc(db.names, func(name string) bool { return files[name] == nil || *l.Files[name] != *files[name] }):
		db.inVain = last.inVain + 1
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(before, db.names))))
}

// updateRecent looks for a change of a large database among its recent sessions,
// where nearly all are. It returns them all, since a sidecar may be what has changed,
// and reports false if all sessions have to be listed now.
// Another change at the same moment waits for the next Walk.
func (l *Listing) updateRecent(path string, format *parse.Format) (names []string, done bool) {
	db := l.databases[path]
	if db == nil || db.failed || db.took < quickListing || format.Database.ListRecent == nil || db.relistIsDue() {
		return nil, false
	}
	fingerprints := fingerprintsOf(path, format)
	sessions, err := listSessions(format.Database.ListRecent, path)
	if err != nil {
		return nil, false
	}
	names, changed := l.addSessions(path, sessions)
	if !changed && !maps.Equal(fingerprints, db.fingerprints) {
		db.relistAt = db.listed.Add(relistFactor * db.took << min(db.inVain, maxHalvings))
	}
	db.fingerprints, db.outdated = fingerprints, true
	return names, !db.relistIsDue()
}

func (db *database) relistIsDue() bool {
	return !db.relistAt.IsZero() && !db.relistAt.After(time.Now())
}

func listSessions(list func(path string) ([]parse.Listed, error), path string) (sessions []parse.Listed, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			sessions, err = nil, fmt.Errorf("a fault in turnlog: %v", cause)
		}
	}()
	return list(path)
}

// dropDatabase takes a database out of the listing, and returns the names of its sessions.
func (l *Listing) dropDatabase(path string) []string {
	db := l.databases[path]
	if db == nil {
		return nil
	}
	for _, name := range db.names {
		delete(l.Files, name)
	}
	for file := range db.fingerprints {
		delete(l.companions, file)
	}
	delete(l.databases, path)
	return db.names
}
