package cursor_test

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/cursor"
	"turnlog/parse/lazyjson"
	"turnlog/parse/parsetest"
	"turnlog/parse/sqlitefile/sqlitetest"
)

// store is the database of one chat of the command line.
type store struct{ *sqlitetest.DB }

func newStore(t *testing.T) store {
	db := sqlitetest.Open(t, filepath.Join(t.TempDir(), "chats", "5e", someID, "store.db"))
	db.Exec(`CREATE TABLE blobs (id TEXT PRIMARY KEY, data BLOB); CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT)`)
	return store{db}
}

// blob returns the hash of what it saves.
func (s store) blob(data string) string {
	sum := sha256.Sum256([]byte(data))
	s.Exec(`INSERT OR IGNORE INTO blobs VALUES (?, ?)`, hex.EncodeToString(sum[:]), []byte(data))
	return string(sum[:])
}

// messages returns the field of a root or archive that lists them.
func (s store) messages(all ...any) (encoded string) {
	for _, message := range all {
		encoded += proto(1, s.blob(parsetest.JSON(message)))
	}
	return encoded
}

func (s store) setRoot(meta object, root string) {
	meta = parsetest.With(meta, "agentId", someID, "latestRootBlobId", hex.EncodeToString([]byte(s.blob(root))))
	s.Exec(`INSERT OR REPLACE INTO meta VALUES ('0', ?)`, hex.EncodeToString([]byte(parsetest.JSON(meta))))
}

func query(text string) object {
	return object{"role": "user", "content": "<user_query>\n" + text + "\n</user_query>"}
}

func toolCall(name string, arguments any) object {
	return object{"role": "assistant", "content": []object{{"type": "tool-call", "toolCallId": "c", "toolName": name, "args": arguments}}}
}

func toolResult(text string, output any) object {
	return object{
		"role": "tool", "content": []object{{"type": "tool-result", "toolCallId": "c", "result": text}},
		"providerOptions": object{"cursor": object{"highLevelToolCallResult": object{"output": output}}},
	}
}

func TestAStoresHistoryIsItsArchivesAndThenItsRoot(t *testing.T) {
	_, dumps := fixtures(t, "chats/*/*/*.jsonl")
	var all []any
	for line := range strings.Lines(dumps[0]) {
		if data := lazyjson.Parse(line).Get("row", "data"); data != "" {
			all = append(all, rawJSON(data))
		}
	}
	db := newStore(t)
	db.setRoot(object{}, db.messages(query("abandoned")))
	db.setRoot(object{"name": "New Agent", "isRunEverything": true, "blobEncryptionKey": "PLANTED"},
		db.messages(all[6:]...)+proto(9, "file:///home/dev/my%20kiln")+proto(13, db.blob(db.messages(all[:6]...)))+proto(19, "main"))
	s := readRows(t, db.Path, someID)
	parsetest.Equal(t, "story", parsetest.Story(s), []string{
		"user: Print cone temperatures in Celsius.", "thought: The unit is only in the format string.", "tool_call: StrReplace", "tool_call: Shell",
		"tool_output: The file has been updated.", "tool_output: cones.go:12:32: c.C undefined\n", "assistant: The table has no Celsius column yet.",
		"[compaction]: The format string was changed, and the table lacks Celsius.",
		"user: Download one.", "tool_call: Shell", "tool_output: Rejected: work them out instead", "[feedback]: work them out instead",
		"assistant: I will convert the Fahrenheit column.",
	})
	parsetest.Equal(t, "the session", []any{s.Cwd, s.Branch, s.Untitled, s.AutoApproves, s.Resume.Commands},
		[]any{"/home/dev/my kiln", "main", true, true, [][]string{{"cursor-agent", "--resume", someID}}})
	parsetest.Equal(t, "the time", parsetest.Items(s, parse.User)[1].Timestamp, time.Date(2026, 10, 2, 7, 14, 0, 0, time.UTC))
	parsetest.Equal(t, "the diff", parsetest.Items(s, parse.ToolCall)[0].Edits[0].Diff[:13], "@@ -12 +12 @@")
	if dump := parsetest.Dump(t, cursor.Format, db.Path, someID); strings.Contains(dump, "PLANTED") || strings.Contains(dump, "abandoned") {
		t.Errorf("the dump is %s", dump)
	}

	parsetest.Write(t, filepath.Dir(db.Path), "meta.json", `{"title":"Cones","cwd":"/moved"}`)
	s = readRows(t, db.Path, someID)
	parsetest.Equal(t, "with meta.json", []any{s.Title, s.Cwd, s.Folders}, []any{"Cones", "/moved", []string{"/home/dev/my kiln"}})
}

type rawJSON string

func (r rawJSON) MarshalJSON() ([]byte, error) { return []byte(r), nil }

func TestResultsInAStore(t *testing.T) {
	for want, result := range map[string]object{
		"ok 0: done\n":             toolResult("Exit code: 0\n```done```", object{"success": object{"command": "make", "stdout": "done\n"}}),
		"ok 0: [1]":                toolResult("Exit code: 0\n```[1]```", object{"success": object{"command": "make", "stdout": "[1]"}}),
		"failed: Stopped":          toolResult("Stopped", []string{"interrupted"}),
		"failed: Denied":           toolResult("Denied", object{"futureFailure": object{}}),
		"failed 2: Exit code: 2\n": toolResult("Exit code: 2\n", nil),
	} {
		db := newStore(t)
		db.setRoot(object{}, db.messages(query("go"), toolCall("Shell", object{"command": "make"}), result))
		parsetest.Equal(t, parsetest.JSON(result), outcomeOf(readRows(t, db.Path, someID)), want)
	}
}

func TestAStoreThatIsUnfinishedOrDamaged(t *testing.T) {
	db := newStore(t)
	parsetest.Equal(t, "before the first message", len(parsetest.List(t, cursor.Format, db.Path)), 0)
	db.setRoot(object{"subagentInfo": object{"parentAgentId": "boss"}},
		db.messages(query("look"))+proto(1, "no such blob")+proto(1, db.blob("{cut"))+proto(4, parsetest.JSON(toolCall("Shell", object{"command": "make"}))))
	s := readRows(t, db.Path, someID)
	parsetest.Equal(t, "story", parsetest.Story(s), []string{"agent: look", "tool_call: Shell"})
	parsetest.Equal(t, "the session", []any{s.Parent, len(s.Resume.Commands), len(s.Errors), s.Pending[0].Command, s.Pending[0].Certain}, []any{"boss", 0, 2, "make", false})
}
