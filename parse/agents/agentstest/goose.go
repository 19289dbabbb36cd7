package agentstest

import (
	"path/filepath"
	"testing"

	"turnlog/parse/sqlitefile/sqlitetest"
)

// GooseSessions creates Goose's database as release 1.34 has it, without sessions.
func GooseSessions(t testing.TB, path string) *sqlitetest.DB {
	db := sqlitetest.Open(t, path)
	db.Exec(`CREATE TABLE sessions (id TEXT PRIMARY KEY, name TEXT, description TEXT, session_type TEXT DEFAULT 'user', working_dir TEXT,
			created_at TIMESTAMP, updated_at TIMESTAMP, extension_data TEXT, accumulated_input_tokens INTEGER, accumulated_output_tokens INTEGER,
			schedule_id TEXT, recipe_json TEXT, user_recipe_values_json TEXT, model_config_json TEXT, goose_mode TEXT);
		CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, message_id TEXT, session_id TEXT, role TEXT, content_json TEXT,
			created_timestamp INTEGER, metadata_json TEXT);
		CREATE INDEX idx_messages_session ON messages(session_id);
		CREATE INDEX idx_messages_message_id ON messages(message_id);
		CREATE INDEX idx_sessions_updated ON sessions(updated_at DESC)`)
	return db
}

func goose(t testing.TB, c Conversation) []byte {
	db, updated := GooseSessions(t, filepath.Join(t.TempDir(), "new.db")), Start
	for _, turn := range c.Turns {
		add := func(role, name string, block object) {
			db.Exec(`INSERT INTO messages (message_id, session_id, role, content_json, created_timestamp) VALUES (?, ?, ?, ?, ?)`,
				turn.name(name), c.ID, role, toJSON([]object{block}), turn.At.Unix())
		}
		add("user", "prompt", object{"type": "text", "text": turn.Prompt})
		id := turn.name("call")
		if turn.calls() {
			add("assistant", "use", object{"type": "toolRequest", "id": id, "toolCall": object{
				"status": "success", "value": object{"name": "shell", "arguments": object{"command": turn.command()}},
			}})
		}
		if turn.Output != "" {
			add("user", "result", object{"type": "toolResponse", "id": id, "toolResult": object{
				"status": "success", "value": object{"content": []object{{"type": "text", "text": turn.Output}}},
			}})
		}
		if updated = turn.At; turn.replies() {
			add("assistant", "reply", object{"type": "text", "text": turn.Reply})
		}
	}
	db.Exec(`INSERT INTO sessions (id, working_dir, created_at, updated_at) VALUES (?, ?, datetime(?, 'unixepoch'), datetime(?, 'unixepoch'))`,
		c.ID, cwd, Start.Unix(), updated.Unix())
	return db.Bytes()
}
