package scan

import (
	"fmt"
	"maps"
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
}

const (
	// A database that takes less than quickListing is listed whole at every change.
	quickListing = 2 * time.Millisecond
	// Changes that the recent sessions do not explain may take one part in so many of the time.
	relistFactor = 20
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

// addSessions returns the names of those that are new or have changed.
func (l *Listing) addSessions(path string, sessions []parse.Listed) (changed []string) {
	for _, s := range sessions {
		name, file := Name(path, s.Key), File{Path: path, Row: s.Key, Fingerprint: filestate.Fingerprint{Size: s.Size, Modified: s.Modified.UnixNano()}}
		was, known := l.Files[name]
		if l.Files[name] = file; was != file {
			changed = append(changed, name)
		}
		if !known {
			l.databases[path].names = append(l.databases[path].names, name)
		}
	}
	return changed
}

// updateRecent looks for a change of a large database among its recent sessions,
// where nearly all are. It reports false if all sessions have to be listed now.
// Another change at the same moment waits for the next Walk.
func (l *Listing) updateRecent(path string, format *parse.Format) (changed []string, done bool) {
	db := l.databases[path]
	if db == nil || db.failed || db.took < quickListing || format.Database.ListRecent == nil || db.relistIsDue() {
		return nil, false
	}
	fingerprints := fingerprintsOf(path, format)
	sessions, err := listSessions(format.Database.ListRecent, path)
	if err != nil {
		return nil, false
	}
	if changed = l.addSessions(path, sessions); len(changed) == 0 && !maps.Equal(fingerprints, db.fingerprints) {
		db.relistAt = db.listed.Add(relistFactor * db.took)
	}
	db.fingerprints, db.outdated = fingerprints, true
	return changed, !db.relistIsDue()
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
