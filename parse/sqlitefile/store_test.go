package sqlitefile

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
	"turnlog/parse/sqlitefile/sqlitetest"
)

var notes = Table{Name: "notes", Columns: []string{"id", "data"}, Optional: []string{"at", "absent"}, JSON: []string{"data"}}

var store = &Store{
	TableKey: "acmeTable",
	Claims:   func(path string) bool { return filepath.Base(path) == "acme.db" },
	Select: func(tx *sql.Tx, key string) ([]Row, error) {
		table, err := notes.In(tx)
		if err != nil {
			return nil, err
		}
		return table.Select(tx, "WHERE id = ?", key)
	},
}

func newNotes(t *testing.T) *sqlitetest.DB {
	db := sqlitetest.Open(t, filepath.Join(t.TempDir(), "acme.db"))
	db.Exec(`CREATE TABLE notes (id TEXT, data BLOB, at TIMESTAMP, token TEXT)`)
	db.Exec(`INSERT INTO notes VALUES ('a', ?, '2026-03-01 12:00:00', 'secret'), ('a', '{"cut', NULL, 'secret'), ('b', '[]', NULL, '')`, []byte("{\n \"x\": 1\n}"))
	return db
}

func dumpOf(t *testing.T, src *parse.Source) string {
	t.Helper()
	var dump strings.Builder
	if err := store.Database().Dump(src, &dump); err != nil {
		t.Fatal(err)
	}
	return dump.String()
}

func TestADumpHasOnlyTheNamedColumnsOfOneSession(t *testing.T) {
	const want = `{"acmeTable":"notes","row":{"id":"a","data":{"x":1},"at":"2026-03-01T12:00:00Z"}}` + "\n" +
		`{"acmeTable":"notes","row":{"id":"a","data":"{\"cut"}}` + "\n"
	db := newNotes(t)
	parsetest.Equal(t, "the dump", dumpOf(t, &parse.Source{Path: db.Path, Key: "a"}), want)
	parsetest.Equal(t, "recognised", store.IsDump(want), true)
	parsetest.Equal(t, "the dump of a dump", dumpOf(t, &parse.Source{Path: parsetest.Write(t, t.TempDir(), "a.jsonl", want)}), want)
	renamed := parsetest.Write(t, t.TempDir(), "backup", string(db.Bytes()))
	parsetest.Equal(t, "the dump of a renamed database", dumpOf(t, &parse.Source{Path: renamed, Key: "a"}), want)

	if _, err := store.Rows(&parse.Source{Path: db.Path, Key: "gone"}, nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a deleted session gives %v", err)
	}
}

func TestADatabaseInTheMiddleOfAWriteIsNotRead(t *testing.T) {
	defer func(was time.Duration) { BusyLimit = was }(BusyLimit)
	BusyLimit = 0
	db := newNotes(t)
	// More than the cache holds, so that pages are written before the commit.
	db.Exec(`PRAGMA cache_size = 1; BEGIN; UPDATE notes SET data = zeroblob(1000000)`)
	src := &parse.Source{Path: db.Path, Key: "b"}
	if _, err := store.Rows(src, nil); !errors.Is(err, errHalfWritten) {
		t.Errorf("got %v", err)
	}
	db.Exec(`ROLLBACK`)
	parsetest.Equal(t, "the dump", dumpOf(t, src), `{"acmeTable":"notes","row":{"id":"b","data":[]}}`+"\n")
}

func TestACommitThatKeepsTheSizeAndTimeHasTheQueryRunAgain(t *testing.T) {
	db, runs := newNotes(t), 0
	before, _ := os.Stat(db.Path)
	_, err := View(db.Path, func(*sql.Tx) error {
		if runs++; runs == 1 {
			db.Exec(`UPDATE notes SET data = '{}' WHERE id = 'b'`)
		}
		return os.Chtimes(db.Path, before.ModTime(), before.ModTime())
	})
	if err != nil || runs != 2 {
		t.Errorf("%d runs, error %v", runs, err)
	}
}

func TestASessionPastTheMemoryLimitIsRefused(t *testing.T) {
	db := newNotes(t)
	db.Exec(`UPDATE notes SET data = zeroblob(17 << 20) WHERE id = 'b'`)
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(60 << 20))
	_, err := store.Rows(&parse.Source{Path: db.Path, Key: "b"}, nil)
	if _, passing := errors.AsType[*fs.PathError](err); !errors.Is(err, parse.ErrMemory) || passing {
		t.Errorf("got %v", err)
	}
}
