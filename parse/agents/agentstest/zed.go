package agentstest

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"turnlog/parse/sqlitefile/sqlitetest"
)

// ZedThreads creates Zed's database, without threads.
func ZedThreads(t testing.TB, path string) *sqlitetest.DB {
	db := sqlitetest.Open(t, path)
	db.Exec(`CREATE TABLE threads (id TEXT PRIMARY KEY, summary TEXT NOT NULL, updated_at TEXT NOT NULL, data_type TEXT NOT NULL, data BLOB NOT NULL,
		parent_id TEXT, worktree_branch TEXT, folder_paths TEXT, folder_paths_order TEXT, created_at TEXT)`)
	return db
}

// ZedData compresses a thread's document.
func ZedData(document string) []byte { return zstd.EncodeTo(nil, []byte(document)) }

func zed(t testing.TB, c Conversation) []byte {
	messages, updated := []object{}, Start
	for _, turn := range c.Turns {
		messages, updated = append(messages, object{"User": object{"id": turn.name("prompt"), "content": []object{{"Text": turn.Prompt}}}}), turn.At
		if id := turn.name("call"); turn.Output != "" {
			messages = append(messages, object{"Agent": object{
				"content":      []object{{"ToolUse": object{"id": id, "name": "terminal", "input": object{"command": turn.command(), "cd": "shop"}}}},
				"tool_results": object{id: object{"tool_use_id": id, "content": object{"Text": "```\n" + turn.Output + "\n```"}}},
			}})
		}
		if turn.Unanswered {
			use := object{"id": turn.name("call"), "name": "terminal", "input": object{"command": turn.command(), "cd": "shop"}}
			messages = append(messages, object{"Agent": object{"content": []object{{"ToolUse": use}}}})
		}
		if turn.replies() {
			messages = append(messages, object{"Agent": object{"content": []object{{"Text": turn.Reply}}}})
		}
	}
	db := ZedThreads(t, filepath.Join(t.TempDir(), "new.db"))
	db.Exec(`INSERT INTO threads (id, summary, updated_at, data_type, data, folder_paths, folder_paths_order, created_at) VALUES (?, '', ?, 'zstd', ?, ?, '0', ?)`,
		c.ID, updated.Format(time.RFC3339), ZedData(toJSON(object{"version": "0.3.0", "messages": messages})), cwd, Start.Format(time.RFC3339))
	return db.Bytes()
}
