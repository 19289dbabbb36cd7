package opencode

import (
	"cmp"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/parsetest"
)

const (
	secret = "sk-not-for-anyone"
	epoch  = 1780000000000 // when the tests' sessions are created

	credentials = `CREATE TABLE credential (id text PRIMARY KEY, value text); INSERT INTO credential VALUES ('c', '` + secret + `');
		CREATE TABLE account (id text PRIMARY KEY, access_token text); INSERT INTO account VALUES ('a', '` + secret + `');`
	typedRows = `CREATE TABLE IF NOT EXISTS session_message (id text PRIMARY KEY, session_id text, type text, seq integer,
		time_created integer, time_updated integer, data text);`
	schema1 = `CREATE TABLE session (id text PRIMARY KEY, parent_id text, directory text, title text, version text,
			share_url text DEFAULT '` + secret + `', revert text, time_created integer, time_updated integer);
		CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text);
		CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, time_created integer, time_updated integer, data text);
		CREATE INDEX message_session_time_created_id_idx ON message (session_id, time_created, id);
		CREATE INDEX part_session_idx ON part (session_id);` + typedRows
	schema2 = `CREATE TABLE session_v2 (id text PRIMARY KEY, parent_id text, fork_session_id text, directory text, title text,
			version text, revert text, time_created integer, time_updated integer);
		CREATE TABLE session_part (message_id text, session_id text, ordinal integer, type text, time_updated integer, data text);` + typedRows
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// said is a message: its role, its other fields, and in the first tables its parts.
type said struct {
	role, fields string
	parts        []string
}

func text1(content string) string { return `{"type":"text","text":` + lazyjson.Quote(content) + `}` }
func user1(content string) said   { return said{"user", "", []string{text1(content)}} }
func user2(content string) said {
	return said{role: "user", fields: `"text":` + lazyjson.Quote(content)}
}

func reply1(parts ...string) said {
	return said{"assistant", `"modelID":"m1","finish":"stop"`, append([]string{`{"type":"step-start"}`}, parts...)}
}

func reply2(parts ...string) said {
	return said{role: "assistant", fields: `"model":{"id":"m2"},"finish":"stop","content":[` + strings.Join(parts, ",") + `]`}
}

// with puts fields before the others, so that they win.
func (s said) with(fields string) said {
	s.fields = parse.JoinPresent(",", fields, s.fields)
	return s
}

func (s said) unfinished() said { return s.with(fmt.Sprintf(`"time":{"created":%d}`, epoch+900_000)) }

// data dates the nth message a second after the one before.
func (s said) data(n int, extra string) (json string, created int64) {
	at := epoch + 1000*(n+1)
	json = "{" + parse.JoinPresent(",", extra, s.fields, fmt.Sprintf(`"time":{"created":%d,"completed":%d}`, at, at+500)) + "}"
	return json, lazyjson.Value(json).Get("time", "created").Int()
}

func tool1(name, state string) string {
	return `{"type":"tool","tool":"` + name + `","callID":"c1","state":{` + state + `}}`
}

func tool2(name, state string) string {
	return `{"type":"tool","name":"` + name + `","id":"c1","state":{` + state + `}}`
}

// session1 returns the statements that save a session in the first tables. Its
// messages are called id_m0, id_m1 and so on, and their parts id_m0_p0.
func session1(id string, messages ...said) string {
	sql := fmt.Sprintf(`INSERT INTO session (id, directory, title, version, time_created, time_updated)
		VALUES ('%s', '/work/app', 'Title of %[1]s', '1.19.5', %d, %[2]d);`, id, epoch)
	for n, m := range messages {
		data, at := m.data(n, `"role":"`+m.role+`"`)
		sql += fmt.Sprintf(`INSERT INTO message VALUES ('%s_m%d', '%[1]s', %[3]d, %[3]d, %s);`, id, n, at, quoted(data))
		for i, p := range m.parts {
			sql += fmt.Sprintf(`INSERT INTO part VALUES ('%s_m%d_p%d', '%[1]s_m%d', '%[1]s', %[4]d, %[4]d, %s);`, id, n, i, at, quoted(p))
		}
	}
	return sql
}

func session2(id string, messages ...said) string {
	sql := fmt.Sprintf(`INSERT INTO session_v2 (id, directory, version, time_created, time_updated)
		VALUES ('%s', '/work/app', '2.2.5', %d, %[2]d);`, id, epoch)
	for n, m := range messages {
		data, at := m.data(n, "")
		sql += fmt.Sprintf(`INSERT INTO session_message VALUES ('%s_m%d', '%[1]s', '%[3]s', %d, %d, %[5]d, %s);`, id, n, m.role, 7*n, at, quoted(data))
	}
	return sql
}

// closedDatabase makes a database that nobody has open.
func closedDatabase(t testing.TB, statements ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "opencode.db")
	change(t, path, statements...)
	return path
}

func change(t testing.TB, path string, statements ...string) {
	t.Helper()
	db, err := sql.Open("sqlite", path+"?_pragma=synchronous(off)")
	must(t, err)
	_, err = db.Exec(cmp.Or(strings.Join(statements, ";"), "SELECT 1"))
	must(t, err)
	must(t, db.Close())
}

func readKey(t testing.TB, path, id string) *parse.Session {
	t.Helper()
	session, err := parse.Read(Format, &parse.Source{Path: path, Key: id})
	must(t, err)
	return session
}

// readSaved reads the session ses_a, and checks that its dump reads the same.
func readSaved(t *testing.T, statements ...string) *parse.Session {
	t.Helper()
	path := closedDatabase(t, append([]string{schema1, schema2}, statements...)...)
	session := readKey(t, path, "ses_a")
	kept, err := parse.Read(Format, &parse.Source{Path: path, Key: "ses_a", From: parsetest.Memory{path: parsetest.Dump(t, Format, path, "ses_a")}})
	must(t, err)
	if len(session.Errors) == 0 { // only those of a dump have lines
		parsetest.Equal(t, "the session from its dump", kept, session)
	}
	return session
}

func read1(t *testing.T, messages ...said) *parse.Session {
	t.Helper()
	return readSaved(t, session1("ses_a", messages...))
}

func read2(t *testing.T, messages ...said) *parse.Session {
	t.Helper()
	return readSaved(t, session2("ses_a", messages...))
}

// outline has a line for each item but token counts. A notice is marked with "!".
func outline(session *parse.Session) (lines []string) {
	for _, turn := range session.Turns {
		for _, item := range turn.Items {
			label := parse.JoinPresent(" ", string(item.Type), item.Name, string(item.Origin))
			if item.Notice {
				label += "!"
			}
			if item.Type != parse.TokenCount {
				lines = append(lines, fmt.Sprintf("%d %s: %s", turn.ID, label, item.Content))
			}
		}
	}
	return lines
}

func wantOutline(t *testing.T, session *parse.Session, want ...string) {
	t.Helper()
	parsetest.Equal(t, "items", outline(session), want)
}

// fingerprint describes a folder by its own time, and its files' times and bytes.
func fingerprint(t *testing.T, dir string) map[string]string {
	t.Helper()
	info, err := os.Stat(dir)
	must(t, err)
	files := map[string]string{".": info.ModTime().String()}
	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		must(t, err)
		info, err := entry.Info()
		must(t, err)
		files[entry.Name()] = fmt.Sprintf("%v %x", info.ModTime(), sha256.Sum256(content))
	}
	return files
}
