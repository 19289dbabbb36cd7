package crush

import (
	"database/sql"
	"errors"
	"path/filepath"
	"slices"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

var store = &sqlitefile.Store{
	TableKey: "crushTable",
	Claims:   isDatabase,
	List:     sqlitefile.Listing(list),
	Select:   selectSession,
	Prepare:  addFolder,
}

// Times are in seconds, whatever the comments in the schema say.
// The token columns are left out: each request overwrites them, so they are no totals.
var (
	sessionsTable = sqlitefile.Table{
		Name: "sessions", Columns: []string{"id", "parent_session_id", "title", "created_at"}, Optional: []string{"summary_message_id"},
	}
	messagesTable = sqlitefile.Table{
		Name: "messages", Columns: []string{"id", "role", "parts", "created_at", "updated_at"},
		Optional: []string{"model", "provider", "is_summary_message"}, JSON: []string{"parts"},
	}
)

// tablesIn gives zero tables for a database that Crush has only begun to create.
func tablesIn(tx *sql.Tx) (sessions, messages sqlitefile.Table, err error) {
	sessions, sessionsErr := sessionsTable.In(tx)
	messages, err = messagesTable.In(tx)
	return sessions, messages, errors.Join(sessionsErr, err)
}

// list leaves out sessions without messages. The sizes show a response that grows within a
// second, and SQLite knows them without reading the text.
func list(tx *sql.Tx, onlyRecent bool) ([]parse.Listed, error) {
	if sessions, messages, err := tablesIn(tx); err != nil || !sessions.Exists() || !messages.Exists() {
		return nil, err
	}
	condition := ""
	if onlyRecent {
		condition = "WHERE s.id IN (SELECT session_id FROM messages ORDER BY rowid DESC LIMIT 20)"
	}
	return sqlitefile.ListByQuery(tx, `SELECT s.id, sum(octet_length(m.parts)), s.updated_at, s.title, count(*), max(m.rowid)
		FROM sessions s JOIN messages m ON m.session_id = s.id `+condition+` GROUP BY s.id`)
}

func selectSession(tx *sql.Tx, id string) ([]sqlitefile.Row, error) {
	sessions, messages, err := tablesIn(tx)
	if err != nil {
		return nil, err
	}
	rows, err := sessions.Select(tx, "WHERE id = ?", id)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	// Ids are random, and many rows share a second.
	more, err := messages.Select(tx, "WHERE session_id = ? ORDER BY created_at, rowid", id)
	return append(rows, more...), err
}

// addFolder gives the session's row its working folder, which no column has and a dump must carry.
func addFolder(path string, rows []sqlitefile.Row) ([]sqlitefile.Row, error) {
	if folder := folderOf(path, rows); folder != "" {
		rows[0].SetText("cwd", folder)
	}
	return rows, nil
}

// folderOf goes by the session's commands if several projects share the database.
func folderOf(path string, rows []sqlitefile.Row) string {
	listed, data := listedFolders(path), filepath.Dir(path)
	if len(listed) == 1 {
		return listed[0]
	}
	inProject := filepath.Base(data) == dataFolder
	for i := 1; i < len(rows) && (len(listed) > 1 || !inProject); i++ {
		rows[i].Check()
		for part := range rows[i].Get("parts").Elements() {
			dir := lazyjson.Embedded(part.Get("data", "metadata").Text()).Get("working_directory").Text()
			if dir != "" && (listed == nil || slices.Contains(listed, dir)) {
				return dir
			}
		}
	}
	if inProject {
		return filepath.Dir(data)
	}
	return ""
}
