package agentstest

import (
	"os"
	"path/filepath"
	"testing"

	"turnlog/parse/agents"
	"turnlog/parse/sqlitefile/sqlitetest"
)

func crush(t testing.TB, c Conversation) []byte {
	db := sqlitetest.Open(t, filepath.Join(t.TempDir(), "crush.db"))
	db.Exec(`CREATE TABLE sessions (id TEXT PRIMARY KEY, parent_session_id TEXT, title TEXT, updated_at INTEGER, created_at INTEGER);
		CREATE TABLE messages (id TEXT PRIMARY KEY, session_id TEXT, role TEXT, parts TEXT, model TEXT, created_at INTEGER, updated_at INTEGER)`)
	db.Exec(`INSERT INTO sessions VALUES (?, NULL, 'New Session', ?2, ?2)`, c.ID, Start.Unix())
	for _, turn := range c.Turns {
		add := func(name, role, reason, kind string, data object) {
			parts := []object{{"type": kind, "data": data}, {"type": "finish", "data": object{"reason": reason}}}
			db.Exec(`INSERT INTO messages VALUES (?, ?, ?, ?, '', ?5, ?5)`, turn.name(name), c.ID, role, toJSON(parts), turn.At.Unix())
			db.Exec(`UPDATE sessions SET updated_at = ?`, turn.At.Unix())
		}
		add("prompt", "user", "stop", "text", object{"text": turn.Prompt})
		if turn.calls() {
			add("use", "assistant", "tool_use", "tool_call", object{"id": turn.name("call"), "name": "bash", "input": toJSON(object{"command": turn.command()}), "finished": true})
		}
		if turn.Output != "" {
			add("result", "tool", "stop", "tool_result", object{"tool_call_id": turn.name("call"), "content": turn.Output + "\n\n<cwd>" + cwd + "</cwd>"})
		}
		if turn.replies() {
			add("reply", "assistant", "end_turn", "text", object{"text": turn.Reply})
		}
	}
	return db.Bytes()
}

// listCrushProjects writes the list by which Crush's databases are found.
func listCrushProjects(t testing.TB, home, path string) {
	names, err := os.ReadDir(filepath.Join(path, "..", "..", ".."))
	must(t, err)
	var projects []object
	for _, name := range names {
		dir := filepath.Join(path, "..", "..", "..", name.Name())
		projects = append(projects, object{"path": dir, "data_dir": filepath.Join(dir, ".crush")})
	}
	list := agents.Named("crush").Roots(Env(home))[0].Dir
	must(t, os.MkdirAll(filepath.Dir(list), 0o700))
	must(t, os.WriteFile(list, []byte(toJSON(object{"projects": projects})), 0o600))
}
