// Package sqlitetest writes databases for tests, as an agent would.
package sqlitetest

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite" // the driver
)

// DB is a client's one connection to its database.
type DB struct {
	Path string
	t    testing.TB
	db   *sql.DB
}

// Open opens or creates a database, with its folders. It is closed at the end of the test, if not before.
func Open(t testing.TB, path string) *DB {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", path+"?_pragma=synchronous(off)")
	if err != nil {
		t.Fatal(err)
	}
	db.SetMaxOpenConns(1)
	opened := &DB{Path: path, t: t, db: db}
	t.Cleanup(opened.Close)
	return opened
}

// Exec runs statements.
func (d *DB) Exec(statements string, args ...any) {
	d.t.Helper()
	if _, err := d.db.Exec(statements, args...); err != nil {
		d.t.Fatal(err)
	}
}

// Close ends the connection.
func (d *DB) Close() {
	if err := d.db.Close(); err != nil {
		d.t.Error(err)
	}
}

// Bytes closes the database and returns its file.
func (d *DB) Bytes() []byte {
	d.t.Helper()
	d.Close()
	content, err := os.ReadFile(d.Path)
	if err != nil {
		d.t.Fatal(err)
	}
	return content
}
