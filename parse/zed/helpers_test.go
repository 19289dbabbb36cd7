package zed_test

import (
	"path/filepath"
	"testing"

	"turnlog/parse"
	"turnlog/parse/agents/agentstest"
	"turnlog/parse/parsetest"
	"turnlog/parse/sqlitefile/sqlitetest"
	"turnlog/parse/zed"
)

type object = map[string]any

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newDatabase has the thread "t", in /work/shop and /lib/docs.
func newDatabase(t testing.TB, data []byte) *sqlitetest.DB {
	db := agentstest.ZedThreads(t, filepath.Join(t.TempDir(), "threads.db"))
	db.Exec(`INSERT INTO threads (id, summary, updated_at, data_type, data, folder_paths, folder_paths_order) VALUES ('t', '', '2026-03-01T12:00:00.5+00:00', 'zstd', ?, ?, '1,0')`,
		data, "/lib/docs\n/work/shop")
	return db
}

func pack(document object) []byte { return agentstest.ZedData(parsetest.JSON(document)) }

// readRow reads the thread "t", and checks that its dump tells the same story.
func readRow(t testing.TB, db *sqlitetest.DB) (session *parse.Session, dump string) {
	t.Helper()
	session, err := parse.Read(zed.Format, &parse.Source{Path: db.Path, Key: "t"})
	must(t, err)
	dump = parsetest.Dump(t, zed.Format, db.Path, "t")
	copied := parsetest.Read(t, zed.Format, parsetest.Write(t, t.TempDir(), "copy.jsonl", dump))
	parsetest.Equal(t, "the dump's session",
		[]any{parsetest.Story(copied), copied.Usage, copied.Cwd, len(copied.Errors)}, []any{parsetest.Story(session), session.Usage, session.Cwd, len(session.Errors)})
	return session, dump
}

func readMessages(t testing.TB, messages ...any) *parse.Session {
	t.Helper()
	session, _ := readRow(t, newDatabase(t, pack(object{"messages": messages})))
	return session
}

func prompt(id string, parts ...any) object {
	if parts == nil {
		parts = []any{object{"Text": id}}
	}
	return object{"User": object{"id": id, "content": parts}}
}

func reply(text string) object { return object{"Agent": object{"content": []object{{"Text": text}}}} }

// call returns a message with one call. More are further keys and values of its result.
func call(name string, input object, text string, more ...any) object {
	return object{"Agent": object{
		"content":      []object{{"ToolUse": object{"id": "c", "name": name, "input": input}}},
		"tool_results": object{"c": parsetest.With(object{"tool_use_id": "c", "content": object{"Text": text}}, more...)},
	}}
}
