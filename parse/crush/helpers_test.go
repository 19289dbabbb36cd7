package crush

import (
	"fmt"
	"path/filepath"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
	"turnlog/parse/sqlitefile/sqlitetest"
)

type obj map[string]any

// client writes a database with the columns of the first releases, in which the session "main" has been started.
type client struct {
	*sqlitetest.DB
	t    *testing.T
	rows int
}

func start(t *testing.T, dataDir string) *client {
	c := &client{DB: sqlitetest.Open(t, filepath.Join(dataDir, databaseName)), t: t}
	c.Exec(`PRAGMA journal_mode = WAL;
		CREATE TABLE sessions (id TEXT PRIMARY KEY, parent_session_id TEXT, title TEXT, updated_at INTEGER, created_at INTEGER, summary_message_id TEXT);
		CREATE TABLE messages (id TEXT PRIMARY KEY, session_id TEXT, role TEXT, parts TEXT, model TEXT, created_at INTEGER, updated_at INTEGER);
		CREATE TABLE files (session_id TEXT, content TEXT);
		INSERT INTO files VALUES ('main', 'PLANTED');
		INSERT INTO sessions VALUES ('main', NULL, 'New Session', 1780000000, 1780000000, NULL), ('empty', NULL, 'New Session', 1780000000, 1780000000, NULL)`)
	return c
}

// add writes a message from pairs of a part's type and data. All share one second, and their ids fall.
func (c *client) add(role string, pairs ...any) (id string) {
	parts := []obj{}
	for i := 0; i < len(pairs); i += 2 {
		parts = append(parts, obj{"type": pairs[i], "data": pairs[i+1]})
	}
	c.rows++
	id = fmt.Sprint("m", 900-c.rows)
	c.Exec(`INSERT INTO messages VALUES (?, 'main', ?, ?, 'big', 1780000000, 1780000000)`, id, role, parsetest.JSON(parts))
	return id
}

// use writes a call and its result. Like some providers, it gives every call the same id.
func (c *client) use(tool string, arguments obj, output string, metadata obj) {
	c.add("assistant", "tool_call", obj{"id": "0", "name": tool, "input": parsetest.JSON(arguments), "finished": true}, "finish", obj{"reason": "tool_use"})
	c.add("tool", "tool_result", obj{"tool_call_id": "0", "content": output, "metadata": parsetest.JSON(metadata)})
}

func (c *client) read() *parse.Session {
	c.t.Helper()
	s, err := parse.Read(Format, &parse.Source{Path: c.Path, Key: "main"})
	if err != nil {
		c.t.Fatal(err)
	}
	return s
}
