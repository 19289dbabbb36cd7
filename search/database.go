package search

import (
	"maps"
	"slices"

	"turnlog/parse"
	"turnlog/search/roots"
)

// database is a file of many sessions, as it was when they were listed. Each
// session is then treated like a file of its own, named path#key.
type database struct {
	stamps   map[string]stamp // of the file and its companions
	racy     bool
	sessions []parse.Listed
}

func rowName(path, key string) string { return path + "#" + key }

// addDatabase lists a database's sessions, unless it is as it was last time.
func (l *listing) addDatabase(file found, format *parse.Format) {
	db := &database{stamps: map[string]stamp{}}
	for _, path := range append([]string{file.path}, format.Database.Companions(file.path)...) {
		db.stamps[path] = stampAt(path)
		db.racy = db.racy || db.stamps[path].racy()
	}
	l.databases[file.path] = db
	if was := l.earlier[file.path]; was != nil && !was.racy && maps.Equal(was.stamps, db.stamps) {
		db.sessions = was.sessions
	} else {
		var err error
		if db.sessions, err = listSessions(format, file.path); err != nil {
			l.skipped[file.path], db.racy = roots.Cause(err), true
		}
	}
	for _, s := range db.sessions {
		row := found{path: file.path, key: s.Key, stamp: stamp{s.Size, s.Modified.UnixNano()}}
		l.files[row.name()] = row
	}
}

func listSessions(format *parse.Format, path string) (sessions []parse.Listed, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			sessions, err = nil, fault(cause)
		}
	}()
	return format.Database.List(path)
}

// dropDatabase forgets a database's sessions, if the path is that of one.
func (l *listing) dropDatabase(path string) {
	if db := l.databases[path]; db != nil {
		for _, s := range db.sessions {
			delete(l.files, rowName(path, s.Key))
		}
		delete(l.databases, path)
	}
}

// databaseOf returns the database that a file is, or is a companion of.
func (l *listing) databaseOf(path string) (string, bool) {
	for main, db := range l.databases {
		if _, ok := db.stamps[path]; ok {
			return main, true
		}
	}
	return "", false
}

// rowsOf lists the names that a database's sessions have now, or had before.
func (p *pass) rowsOf(path string) []string {
	names := map[string]bool{}
	for name, e := range p.into.entries {
		if e.Database == path {
			names[name] = true
		}
	}
	if db := p.listing.databases[path]; db != nil {
		for _, s := range db.sessions {
			names[rowName(path, s.Key)] = true
		}
	}
	return slices.Collect(maps.Keys(names))
}
