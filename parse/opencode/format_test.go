package opencode

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func fixture(t testing.TB) string {
	paths, err := filepath.Glob("../../testdata/opencode/storage/session/*/*.json")
	must(t, err)
	return paths[0]
}

func TestFixture(t *testing.T) {
	session := parsetest.Read(t, Format, fixture(t))
	parsetest.Equal(t, "header", []string{session.Title, session.Cwd}, []string{"Missing high tide when clocks go back", "/home/dev/tide-table"})
	parsetest.Equal(t, "resume", session.Resume.Commands, [][]string{{"opencode", "--session", parse.Stem(fixture(t))}})
	parsetest.Equal(t, "usage", session.Usage, usage(32, 32728, 11346, 521))
	var calls []string
	for _, call := range parsetest.Items(session, parse.ToolCall) {
		calls = append(calls, fmt.Sprint(call.Name, " ", call.Failed, " ", len(call.Edits)))
	}
	parsetest.Equal(t, "calls", calls, []string{"bash true 0", "read false 0", "edit false 1", "bash false 0"})
	parsetest.Equal(t, "turns", len(session.Turns), 2)
}

// dumps returns a dump of each generation of tables.
func dumps(t testing.TB) []string {
	const edit = `"status":"completed","input":{"filePath":"a.go","oldString":"a","newString":"b"},`
	path := closedDatabase(t, schema1, schema2,
		session1("ses_a", user1("one"), reply1(text1("two"), tool1("edit", edit+`"output":"done"`)).with(someTokens), shellAsked, shellRan),
		session2("ses_b", user2("one"), reply2(text1("two"), tool2("edit", edit+`"content":[`+text1("done")+`]`)).with(someTokens),
			said{role: "idle", fields: `"outcome":"succeeded"`}))
	dir := t.TempDir()
	return []string{
		parsetest.Write(t, dir, "ses_a.jsonl", parsetest.Dump(t, Format, path, "ses_a")),
		parsetest.Write(t, dir, "ses_b.jsonl", parsetest.Dump(t, Format, path, "ses_b")),
	}
}

func TestDumps(t *testing.T) {
	for _, path := range dumps(t) {
		parsetest.Conform(t, Format, path)
		content, err := os.ReadFile(path)
		must(t, err)

		var again strings.Builder
		must(t, Format.Database.Dump(&parse.Source{Path: "opencode.db", From: parsetest.Memory{"opencode.db": string(content)}}, &again))
		parsetest.Equal(t, "the dump of a kept copy", again.String(), string(content))

		_, rest, _ := strings.Cut(string(content), "\n")
		damaged := parsetest.Read(t, Format, parsetest.Write(t, t.TempDir(), "renamed.txt", "{oops\n"+rest+"{}\n"))
		parsetest.Equal(t, "id without the session's row", damaged.ID, parse.Stem(path))
		parsetest.Equal(t, "replies", parsetest.Contents(damaged, parse.Assistant), []string{"two"})
		parsetest.Equal(t, "broken lines", []int{damaged.Errors[0].Line, damaged.Errors[1].Line}, []int{1, strings.Count(rest, "\n") + 2})

		if _, err := parse.Read(Format, &parse.Source{Path: path, Key: "ses_other"}); err == nil {
			t.Error("a dump passes for another session")
		}
	}
}

func FuzzRead(f *testing.F) { parsetest.Fuzz(f, Format, append(dumps(f), fixture(f))...) }

func TestRoots(t *testing.T) {
	home, elsewhere := t.TempDir(), t.TempDir()
	usual := filepath.Join(home, ".local", "share", "opencode")
	for _, test := range []struct {
		variable, value string
		want            []string
	}{
		{"", "", []string{usual}},
		{"XDG_DATA_HOME", elsewhere, []string{filepath.Join(elsewhere, "opencode")}},
		{"OPENCODE_DB", "work.sqlite", []string{usual}},
		{"OPENCODE_DB", ":memory:", []string{usual}},
		{"OPENCODE_DB", "../work.db", []string{usual, filepath.Join(usual, "..", "work.db")}},
		{"OPENCODE_DB", filepath.Join(elsewhere, "work.db"), []string{usual, filepath.Join(elsewhere, "work.db")}},
	} {
		for _, system := range []string{"linux", "darwin", "windows"} {
			var dirs []string
			for _, root := range rootsOf(dataFolder, parse.Env{OS: system, Home: home, Getenv: func(name string) string {
				return map[string]string{test.variable: test.value}[name]
			}}) {
				dirs = append(dirs, root.Dir)
			}
			parsetest.Equal(t, system+" "+test.value, dirs, test.want)
		}
	}
	parsetest.Equal(t, "without a home", roots(parse.Env{Getenv: func(string) string { return "" }}), nil)
}

func TestPaths(t *testing.T) {
	t.Setenv("OPENCODE_DB", "work.sqlite")
	for path, want := range map[string]string{
		"opencode/opencode.db":                       "database",
		"laptop/opencode-beta.db":                    "database",
		"opencode/work.sqlite":                       "database",
		"opencode/storage/session/global/ses_a.json": "claimed",
		"restored/ses_a.jsonl":                       "claimed",
		"opencode/storage/part":                      "skipped",
		"opencode/storage/message":                   "skipped",
		"opencode/snapshot":                          "skipped",
		"opencode/worktree":                          "skipped",
		"opencode/log":                               "skipped",
		"laptop/storage/part/msg_a":                  "skipped",
		"laptop/storage/message/ses_a":               "skipped",

		"opencode/opencode.db-wal": "", "opencode/auth.json": "", "copilot/session-store.db": "",
		"opencode/storage/session_share/ses_a.json": "", "opencode/storage/todo/ses_a.json": "",
		"opencode/storage": "", "opencode/storage/session": "", "opencode/storage/session/global": "", "opencode/laptop": "",
		"app/log": "", "app/snapshot": "", "app/storage/part": "", "app/part/one": "",
	} {
		path = filepath.FromSlash("/data/" + path)
		got := map[string]bool{"database": claimsDatabase(path), "claimed": claims(path), "skipped": skips(path)}
		for answer, yes := range got {
			parsetest.Equal(t, path+" "+answer, yes, answer == want)
		}
	}
}

func TestRecognisesNoOtherFile(t *testing.T) {
	must(t, filepath.WalkDir("../../testdata", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content, _ := os.ReadFile(path)
			parsetest.Equal(t, path, recognises(string(content)) != parse.NoMatch, claims(path))
		}
		return err
	}))
	for _, head := range []string{
		`{"id":"ses_a","cwd":"/work","directory":"/work","turns":[]}`,
		`{"type":"user","message":{"content":"{\"opencodeTable\":\"part\"}","opencodeTable":"part"}}`,
	} {
		parsetest.Equal(t, head, recognises(head) != parse.NoMatch, false)
	}
}
