package goose_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/agents/agentstest"
	"turnlog/parse/goose"
	"turnlog/parse/parsetest"
	"turnlog/parse/sqlitefile/sqlitetest"
)

// client writes a database as Goose does.
type client struct {
	*sqlitetest.DB
	t *testing.T
}

func newClient(t *testing.T) client {
	return client{agentstest.GooseSessions(t, filepath.Join(t.TempDir(), "sessions.db")), t}
}

const start = 1790000000

func (c client) create(id, kind string, second int) {
	c.Exec(`INSERT INTO sessions (id, session_type, working_dir, created_at, updated_at) VALUES (?1, ?2, '/app', datetime(?3, 'unixepoch'), datetime(?3, 'unixepoch'))`,
		id, kind, start+second)
}

func (c client) add(session, content string, second int) {
	c.Exec(`INSERT INTO messages (message_id, session_id, role, content_json, created_timestamp) VALUES (hex(randomblob(8)), ?, 'user', ?, ?)`, session, content, start+second)
	c.Exec(`UPDATE sessions SET updated_at = datetime(?, 'unixepoch') WHERE id = ?`, start+second, session)
}

func (c client) say(session, text string, second int) {
	c.add(session, `[{"type":"text","text":"`+text+`"}]`, second)
}

func (c client) fork(origin, id string, second int) {
	c.create(id, "user", second)
	c.Exec(`INSERT INTO messages (message_id, session_id, role, content_json, created_timestamp)
		SELECT message_id, ?, role, content_json, created_timestamp FROM messages WHERE session_id = ? ORDER BY id`, id, origin)
}

func (c client) read(id string) *parse.Session {
	c.t.Helper()
	s, err := parse.Read(goose.Format, &parse.Source{Path: c.Path, Key: id})
	if err != nil {
		c.t.Fatal(err)
	}
	return s
}

// changed returns the sessions that a listing shows differently after a change.
func (c client) changed(change func()) (ids []string) {
	c.t.Helper()
	list := func(listing func(string) ([]parse.Listed, error)) []parse.Listed {
		listed, err := listing(c.Path)
		if err != nil {
			c.t.Fatal(err)
		}
		return slices.SortedFunc(slices.Values(listed), func(a, b parse.Listed) int { return strings.Compare(a.Key, b.Key) })
	}
	before := list(goose.Format.Database.List)
	change()
	after := list(goose.Format.Database.List)
	parsetest.Equal(c.t, "the recent sessions", list(goose.Format.Database.ListRecent), after)
	for _, listed := range after {
		if !slices.Contains(before, listed) {
			ids = append(ids, listed.Key)
		}
	}
	return ids
}

func TestAForkLeavesOutWhatItsOriginStillHas(t *testing.T) {
	c := newClient(t)
	c.create("a", "user", 0)
	c.say("a", "one", 0)
	c.fork("a", "b", 10)
	c.say("b", "two", 10)
	c.fork("b", "c", 20)
	c.say("c", "three", 21)
	story := func(id string) []string {
		return append(parsetest.Contents(c.read(id), parse.User), c.read(id).ForkedFrom)
	}
	parsetest.Equal(t, "prompts and origins", [][]string{story("a"), story("b"), story("c")}, [][]string{{"one", ""}, {"two", "a"}, {"three", "b"}})
	c.Exec(`DELETE FROM messages WHERE session_id = 'a'`)
	parsetest.Equal(t, "without the origin", story("b"), []string{"one", "two", ""})
}

func TestOnlyChangedSessionsAreListedAnew(t *testing.T) {
	c := newClient(t)
	for i, id := range []string{"old", "main", "child"} {
		c.create(id, map[bool]string{true: "user", false: "sub_agent"}[id == "main"], min(i, 1)*9000)
		c.say(id, "Go", min(i, 1)*9000)
	}
	parsetest.Equal(t, "a rename", c.changed(func() { c.Exec(`UPDATE sessions SET name = 'Named' WHERE id = 'main'`) }), []string{"main"})
	parsetest.Equal(t, "a result that names a sub-agent", c.changed(func() {
		c.add("main", `[{"type":"toolResponse","id":"c","toolResult":{"value":{"_meta":{"subagent_session_id":"child"}}}}]`, 9000)
	}), []string{"child", "main"})
	parsetest.Equal(t, "parents", []string{c.read("child").Parent, c.read("old").Parent}, []string{"main", ""})
}

func TestTheLedgerIsUsedInPlaceOfTheTotals(t *testing.T) {
	c := newClient(t)
	c.create("a", "user", 0)
	c.say("a", "Go", 0)
	c.Exec(`UPDATE sessions SET accumulated_input_tokens = 700, accumulated_output_tokens = 30, model_config_json = '{"model_name":"last"}'`)
	total := parsetest.Items(c.read("a"), parse.TokenCount)[0]
	parsetest.Equal(t, "the total", []any{total.Model, total.Summed, *total.Usage}, []any{"last", true, parse.Usage{Input: new(int64(700)), Output: new(int64(30))}})

	c.Exec(`CREATE TABLE usage_ledger (id INTEGER PRIMARY KEY, session_id, created_timestamp, model, input_tokens, output_tokens, cache_read_tokens, cost_source);
		INSERT INTO usage_ledger VALUES (1, 'a', 1790000001, NULL, 200, 10, 0, 'carried_forward'), (2, 'a', 1790000001, 'new', 500, 20, 400, NULL)`)
	s := c.read("a")
	counts := parsetest.Items(s, parse.TokenCount)
	parsetest.Equal(t, "the ledger", []any{*s.Usage, counts[0].Summed, counts[1].Summed, counts[1].Model},
		[]any{parse.Usage{Input: new(int64(300)), Cached: new(int64(400)), Output: new(int64(30))}, true, false, "new"})
}

func TestTheDatabaseSupersedesAnImportedFile(t *testing.T) {
	c := newClient(t)
	c.create("20250615_170640", "user", 500)
	c.say("20250615_170640", "Go", 0)
	file := parsetest.Read(t, goose.Format, parsetest.Write(t, t.TempDir(), "20250615_170640.jsonl",
		`{"description":"","message_count":1}`+"\n"+`{"role":"user","created":1790000000,"content":[{"type":"text","text":"Go"}]}`+"\n"))
	rows := c.read("20250615_170640")
	parsetest.Equal(t, "the same session, and which is shown", []bool{rows.Copy.Of == file.Copy.Of, rows.Copy.Rank > file.Copy.Rank}, []bool{true, true})
}

func TestABrokenMessageCostsOnlyItself(t *testing.T) {
	c := newClient(t)
	c.create("a", "user", 0)
	c.add("a", `[{"type":"te`, 0)
	c.say("a", "Go", 1)
	s := c.read("a")
	parsetest.Equal(t, "errors and prompts", []any{len(s.Errors), parsetest.Contents(s, parse.User)}, []any{1, []string{"Go"}})
}

func TestAnotherProgramsDatabaseHasNoSessions(t *testing.T) {
	db := sqlitetest.Open(t, filepath.Join(t.TempDir(), "sessions.db"))
	db.Exec(`CREATE TABLE sessions (id); CREATE TABLE messages (id, content); INSERT INTO sessions VALUES (1)`)
	listed, err := goose.Format.Database.List(db.Path)
	parsetest.Equal(t, "the listing", []any{len(listed), err}, []any{0, nil})
}
