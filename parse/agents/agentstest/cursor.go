package agentstest

import (
	"path/filepath"
	"strings"
	"testing"

	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile/sqlitetest"
)

// CursorEditor creates the database of Cursor's editor, with the chats in some dumps.
func CursorEditor(t testing.TB, path string, dumps ...string) *sqlitetest.DB {
	db := sqlitetest.Open(t, path)
	db.Exec(`CREATE TABLE ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
		CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
		CREATE TABLE composerHeaders (composerId TEXT PRIMARY KEY, workspaceId TEXT, recency INTEGER, value TEXT);
		CREATE INDEX idx_composerHeaders_1 ON composerHeaders (recency, composerId);
		BEGIN`)
	for line := range strings.Lines(strings.Join(dumps, "")) {
		switch row := lazyjson.Parse(line).Get("row").Object(); lazyjson.Parse(line).Get("cursorTable").Text() {
		case "cursorDiskKV":
			db.Exec(`INSERT INTO cursorDiskKV VALUES (?, ?)`, row.Text("key"), row.Get("value").Display())
		case "header":
			db.Exec(`INSERT INTO composerHeaders VALUES (?, '', ?, ?)`, row.Text("key"), row.Get("value").Get("lastUpdatedAt").Int(), row.Get("value").Display())
		}
	}
	db.Exec(`COMMIT`)
	return db
}

func cursor(t testing.TB, c Conversation) []byte {
	var dump lines
	addRow := func(key string, value object) {
		dump.add(object{"cursorTable": "cursorDiskKV", "row": object{"key": key, "value": value}})
	}
	order := []object{}
	for _, turn := range c.Turns {
		add := func(name string, kind int, bubble object) {
			bubble["type"], bubble["createdAt"] = kind, turn.At
			order = append(order, object{"bubbleId": turn.name(name), "type": kind})
			addRow("bubbleId:"+c.ID+":"+turn.name(name), bubble)
		}
		add("prompt", 1, object{"text": turn.Prompt})
		if turn.Output != "" {
			add("use", 2, object{"toolFormerData": object{
				"name": "run_terminal_command_v2", "toolCallId": turn.name("call"), "status": "completed",
				"params": toJSON(object{"command": turn.command()}), "result": toJSON(object{"output": turn.Output}),
			}})
		}
		if turn.Unanswered {
			add("use", 2, object{"toolFormerData": object{
				"name": "run_terminal_command_v2", "toolCallId": turn.name("call"), "status": "loading", "params": toJSON(object{"command": turn.command()}),
			}})
		}
		if turn.replies() {
			add("reply", 2, object{"text": turn.Reply})
		}
	}
	addRow("composerData:"+c.ID, object{
		"composerId": c.ID, "createdAt": Start.UnixMilli(), "fullConversationHeadersOnly": order, "workspaceIdentifier": object{"uri": "file://" + cwd},
	})
	return CursorEditor(t, filepath.Join(t.TempDir(), "new.vscdb"), string(dump)).Bytes()
}
