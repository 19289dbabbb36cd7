package scan

import (
	"fmt"
	"maps"

	"turnlog/parse"
	"turnlog/search/filestate"
	"turnlog/search/roots"
)

// database is a file of many sessions, as it was when they were listed. Each
// session is then treated like a file of its own.
type database struct {
	fingerprints map[string]filestate.Fingerprint // of the file and its companions
	racy, failed bool
	names        []string
}

// addDatabase lists a database's sessions, unless it is as it was in the last listing.
func (l *Listing) addDatabase(path string, format *parse.Format, last *Listing) {
	db := &database{fingerprints: map[string]filestate.Fingerprint{}}
	for _, file := range append([]string{path}, format.Database.Companions(path)...) {
		db.fingerprints[file], l.companions[file] = filestate.Stat(file), path
		db.racy = db.racy || db.fingerprints[file].Racy()
	}
	l.databases[path] = db
	if last != nil {
		if was := last.databases[path]; was != nil && !was.racy && !was.failed && maps.Equal(was.fingerprints, db.fingerprints) {
			for _, name := range was.names {
				l.Files[name] = last.Files[name]
			}
			db.names = was.names
			return
		}
	}
	sessions, err := listSessions(format, path)
	if db.failed = err != nil; db.failed {
		l.Skipped[path] = roots.Cause(err)
	}
	for _, s := range sessions {
		name := Name(path, s.Key)
		l.Files[name], db.names = File{Path: path, Row: s.Key, Fingerprint: filestate.Fingerprint{Size: s.Size, Modified: s.Modified.UnixNano()}}, append(db.names, name)
	}
}

func listSessions(format *parse.Format, path string) (sessions []parse.Listed, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			sessions, err = nil, fmt.Errorf("a fault in turnlog: %v", cause)
		}
	}()
	return format.Database.List(path)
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
