package cursor_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"turnlog/parse"
	"turnlog/parse/agents/agentstest"
	"turnlog/parse/cursor"
	"turnlog/parse/parsetest"
	"turnlog/parse/sqlitefile/sqlitetest"
)

type object = map[string]any

const someID = "11111111-1111-4111-8111-111111111111"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fixtures(t testing.TB, pattern string) (paths, contents []string) {
	paths, _ = filepath.Glob(filepath.Join("..", "..", "testdata", "cursor", pattern))
	if len(paths) == 0 {
		t.Fatal("no fixture is ", pattern)
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		must(t, err)
		contents = append(contents, string(content))
	}
	return paths, contents
}

// editor is the global database in a User folder of its own.
type editor struct {
	*sqlitetest.DB
	t    testing.TB
	user string
}

func newEditor(t testing.TB, dumps ...string) editor {
	user := filepath.Join(t.TempDir(), "Cursor", "User")
	return editor{agentstest.CursorEditor(t, filepath.Join(user, "globalStorage", "state.vscdb"), dumps...), t, user}
}

// put saves a value as the editor does, so that its row keeps its place.
func (e editor) put(key string, value any) {
	e.Exec(`INSERT INTO cursorDiskKV VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value`, key, parsetest.JSON(value))
}

// save writes a chat, whose bubbles get the ids b0, b1 and so on.
func (e editor) save(id string, fields object, bubbles ...object) {
	order := []object{}
	for i, bubble := range bubbles {
		order = append(order, object{"bubbleId": fmt.Sprint("b", i)})
		e.put(fmt.Sprint("bubbleId:", id, ":b", i), parsetest.With(bubble, "bubbleId", fmt.Sprint("b", i)))
	}
	e.put("composerData:"+id, parsetest.With(fields, "composerId", id, "fullConversationHeadersOnly", order))
}

// addWorkspace writes a workspace's folder, and returns the path of its database.
func (e editor) addWorkspace(name string, about, items object) string {
	dir := filepath.Join(e.user, "workspaceStorage", name)
	parsetest.Write(e.t, dir, "workspace.json", parsetest.JSON(about))
	db := agentstest.CursorEditor(e.t, filepath.Join(dir, "state.vscdb"))
	for key, value := range items {
		db.Exec(`INSERT INTO ItemTable VALUES (?, ?)`, key, parsetest.JSON(value))
	}
	db.Close()
	return db.Path
}

// readRows reads a listed session from a database, and checks that its dump reads the same.
func readRows(t testing.TB, path, key string) *parse.Session {
	t.Helper()
	if _, listed := parsetest.List(t, cursor.Format, path)[key]; !listed {
		t.Fatalf("%s is not listed", key)
	}
	session, err := parse.Read(cursor.Format, &parse.Source{Path: path, Key: key})
	must(t, err)
	copied := parsetest.Read(t, cursor.Format, parsetest.Write(t, filepath.Dir(path), "copy.jsonl", parsetest.Dump(t, cursor.Format, path, key)))
	parsetest.Equal(t, "the dump's session", withoutLines(copied), withoutLines(session))
	return session
}

func withoutLines(s *parse.Session) (text string) {
	var fields any
	_ = json.Unmarshal([]byte(parsetest.JSON(s)), &fields)
	indented, _ := json.MarshalIndent(fields, "", "")
	for line := range strings.Lines(string(indented)) {
		if !strings.HasPrefix(line, `"line":`) {
			text += line
		}
	}
	return text
}

// readBubbles reads a chat in /work that has a prompt and these bubbles.
func readBubbles(t testing.TB, bubbles ...object) *parse.Session {
	t.Helper()
	e := newEditor(t)
	e.save("chat", object{"workspaceIdentifier": object{"uri": "file:///work"}}, append([]object{prompt("go")}, bubbles...)...)
	return readRows(t, e.Path, "chat")
}

func prompt(text string) object { return object{"type": 1, "text": text} }
func reply(text string) object  { return object{"type": 2, "text": text} }

// call returns the bubble of a completed call. More are further keys and values of its toolFormerData.
func call(name string, params, result object, more ...any) object {
	data := object{"name": name, "toolCallId": "call", "status": "completed", "params": parsetest.JSON(params)}
	if result != nil {
		data["result"] = parsetest.JSON(result)
	}
	return object{"type": 2, "toolFormerData": parsetest.With(data, more...)}
}

// proto encodes a field of a protocol buffer: a number, or the bytes of its parts.
func proto(number protowire.Number, parts ...any) string {
	if value, isNumber := parts[0].(int); isNumber {
		return string(protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), uint64(value)))
	}
	return string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), fmt.Sprint(parts...)))
}

// outcomeOf sums up a call and its output.
func outcomeOf(s *parse.Session) string {
	call, told := parsetest.Items(s, parse.ToolCall)[0], "ok"
	if call.Failed {
		told = "failed"
	}
	if call.ExitCode != nil {
		told += fmt.Sprint(" ", *call.ExitCode)
	}
	return told + ": " + strings.Join(parsetest.Contents(s, parse.ToolOutput), "|")
}
