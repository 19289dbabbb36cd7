package crush

import (
	"path/filepath"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

const fixture = "../../testdata/crush/crush.db.3f9a61c2.jsonl"

func TestTheFixture(t *testing.T) {
	s, child := parsetest.Read(t, Format, fixture), parsetest.Read(t, Format, "../../testdata/crush/crush.db.b27d08e5.jsonl")
	calls := parsetest.Items(s, parse.ToolCall)
	parsetest.Equal(t, "the failed tests", []any{*calls[0].ExitCode, calls[0].Tests.HasFailed(), len(calls[1].Plan)}, []any{1, true, 2})
	parsetest.Equal(t, "the sub-agent", []any{calls[2].Child, child.Parent, child.Turns[0].Items[0].Origin, child.Untitled}, []any{child.ID, s.ID, parse.FromAgent, true})
	parsetest.Equal(t, "the edit", calls[3].Edits[0].Diff, "@@ -1,5 +1,5 @@\n package hives\n \n func Net(gross, box int) int {\n-\treturn gross + box\n+\treturn gross - box\n }\n")
	parsetest.Equal(t, "the outcome", []any{s.Commits[0].Hash, s.LastTests.HasFailed(), calls[5].Failed, s.Usage == nil}, []any{"6e0b3d1", false, true, true})
	parsetest.Equal(t, "the wait", []any{len(s.Pending), s.Pending[0].CallID, s.Pending[0].Certain}, []any{1, "c7", false})
	parsetest.Equal(t, "resuming", [][][]string{s.Resume.Commands, child.Resume.Commands}, [][][]string{{{"crush", "--session", s.ID}}, nil})
}

func TestPromptsAndNotices(t *testing.T) {
	c := start(t, filepath.Join(t.TempDir(), dataFolder))
	c.add("user", "text", obj{"text": "Look"}, "binary", obj{"MIMEType": "image/png", "Data": "cG5n"},
		"binary", obj{"Path": "paste_1.txt", "MIMEType": "text/plain", "Data": "cGFzdGVk"}, "binary", obj{"Path": "/a.go", "MIMEType": "text/plain"})
	c.add("assistant", "finish", obj{"reason": "error", "message": "Bad Request", "details": "Too long"})
	c.Exec(`UPDATE sessions SET summary_message_id = ?`, c.add("assistant", "text", obj{"text": "So far"}))
	c.add("user", "text", obj{"text": continuation + ", the initial user request was: `Look`"})
	c.add("assistant", "hologram", obj{}, "tool_call", obj{"id": "1", "name": "bash", "finished": true}, "finish", obj{"reason": "canceled"})
	c.Exec(`INSERT INTO messages VALUES ('bad', 'main', 'user', '[{"ty', '', 1780000000, 1780000000)`)
	c.add("user", "shell_command", obj{"command": "make", "output": "no rule", "exit_code": 2})
	s := c.read()
	prompts := parsetest.Items(s, parse.User)
	parsetest.Equal(t, "the first", []any{prompts[0].Content, len(prompts[0].Images), prompts[0].Paths, s.Title}, []any{"Look\n\npasted", 1, []string{"/a.go"}, "Look pasted"})
	parsetest.Equal(t, "the others", []any{prompts[1].Origin, prompts[2].Command, prompts[2].Failed}, []any{parse.FromClient, "make", true})
	parsetest.Equal(t, "asides", parsetest.Contents(s, parse.Meta), []string{"Bad Request: Too long", "So far", "{}", ""})
	parsetest.Equal(t, "the end", []any{s.Working, len(s.Pending), len(s.Errors), s.Unknown["hologram"]}, []any{false, 0, 1, 1})
}

func TestResults(t *testing.T) {
	c := start(t, filepath.Join(t.TempDir(), dataFolder))
	c.use("bash", obj{"command": "cat log"}, "Exit code 3\nis in the log\n\n<cwd>/app</cwd>", nil)
	c.use("bash", obj{"command": "sleep 99"}, "\nCommand was aborted before completion\n\n<cwd>/app</cwd>", nil)
	c.use("write", obj{"file_path": "/a", "content": "x\n"}, "<result>\nWritten\n</result>\nA finding", obj{"diff": "--- a/a\n+++ b/a\n@@ -0,0 +1 @@\n+x\n"})
	c.use("multiedit", obj{"file_path": "/a", "edits": []obj{{"old_string": "x", "new_string": "y"}, {"old_string": "absent", "new_string": "z"}}},
		"Applied 1 of 2", obj{"old_content": "x\n", "new_content": "y\n"})
	asked := obj{"questions": []obj{{"question": "Which?", "choices": []obj{{"id": "b", "label": "Blue"}}}, {"question": "Now?"}}}
	c.use("question", asked, "Q1: Which?\nUser selected: [\"b\"]\nUser provided: teal\n\nQ2: Now?\nUser answered: no", nil)
	c.add("assistant", "tool_call", obj{"id": "0", "name": "question", "input": parsetest.JSON(asked), "finished": true}, "tool_call", obj{"id": "1", "name": "bash"})
	s := c.read()
	calls := parsetest.Items(s, parse.ToolCall)
	parsetest.Equal(t, "failed", []bool{calls[0].Failed, calls[1].Failed}, []bool{false, true})
	parsetest.Equal(t, "outputs", parsetest.Contents(s, parse.ToolOutput)[:3], []string{"Exit code 3\nis in the log", "Command was aborted before completion", "Written\nA finding"})
	parsetest.Equal(t, "edits", append(calls[2].Edits, calls[3].Edits...), []parse.Edit{
		{Path: "/a", Op: parse.OpCreate, Diff: "@@ -0,0 +1 @@\n+x\n", Added: 1}, {Path: "/a", Diff: "@@ -1 +1 @@\n-x\n+y\n", Added: 1, Removed: 1},
	})
	parsetest.Equal(t, "answers", [][]string{calls[4].Questions[0].Answers, calls[4].Questions[1].Answers}, [][]string{{"Blue", "teal"}, {"no"}})
	parsetest.Equal(t, "the wait", []any{len(s.Pending), s.Pending[0].Certain, s.Pending[0].Reason}, []any{1, true, "Which?\nNow?"})
}

func TestTestsInTheBackgroundHaveTheirOutcome(t *testing.T) {
	c := start(t, t.TempDir())
	c.use("bash", obj{"command": "go test ./..."}, "Background shell started with ID: 002\n\nUse job_output tool to view output.", nil)
	c.use("job_output", obj{"shell_id": "002"}, "Status: completed\n\n--- FAIL: TestNet (0.00s)\nFAIL\thives\t0.003s\nExit code 1", nil)
	if tests := c.read().LastTests; tests == nil || !tests.HasFailed() {
		t.Errorf("got %+v", tests)
	}
}

func TestTheListingShowsEachChange(t *testing.T) {
	c := start(t, t.TempDir())
	c.add("assistant", "text", obj{"text": "Hal"})
	var last parse.Listed
	for _, change := range []string{`SELECT 1`, `UPDATE messages SET parts = replace(parts, 'Hal', 'Hallo')`, `UPDATE sessions SET title = 'Greeting'`} {
		c.Exec(change)
		all, err := Format.Database.List(c.Path)
		recent, _ := Format.Database.ListRecent(c.Path)
		if err != nil || len(all) != 1 || len(recent) != 1 || recent[0] != all[0] || all[0] == last {
			t.Fatalf("after %s: %v and %v (%v)", change, all, recent, err)
		}
		last = all[0]
	}
}

func TestTheFolderIsFoundAndDumped(t *testing.T) {
	global, one, two := t.TempDir(), t.TempDir(), t.TempDir()
	t.Setenv("CRUSH_GLOBAL_DATA", global)
	usual, moved, shared := filepath.Join(one, dataFolder), t.TempDir(), t.TempDir()
	parsetest.Write(t, global, "projects.json", parsetest.JSON(obj{"projects": []obj{
		{"path": one, "data_dir": moved}, {"path": one, "data_dir": shared}, {"path": two, "data_dir": shared},
	}}))
	for dataDir, want := range map[string]string{usual: one, moved: one, shared: two} {
		c := start(t, dataDir)
		c.use("bash", obj{"command": "ls"}, "a", obj{"working_directory": two})
		var dump strings.Builder
		if err := Format.Database.Dump(&parse.Source{Path: c.Path, Key: "main"}, &dump); err != nil || strings.Contains(dump.String(), "PLANTED") {
			t.Fatalf("%s (%v)", dump.String(), err)
		}
		dumped := parsetest.Read(t, Format, parsetest.Write(t, t.TempDir(), "rows.jsonl", dump.String()))
		parsetest.Equal(t, "folders", []string{c.read().Cwd, dumped.Cwd}, []string{want, want})
	}
}

func TestWhereTheListIs(t *testing.T) {
	for _, c := range []struct{ os, variable, want string }{
		{"darwin", "", "/home/.local/share/crush"}, {"windows", "LOCALAPPDATA", "/set/crush"}, {"windows", "XDG_DATA_HOME", "/set/crush"}, {"linux", "CRUSH_GLOBAL_DATA", "/set"},
	} {
		env := parse.Env{OS: c.os, Home: "/home", Getenv: func(name string) string { return map[string]string{c.variable: "/set"}[name] }}
		parsetest.Equal(t, c.os+" "+c.variable, filepath.ToSlash(roots(env)[0].Dir), c.want+"/projects.json")
	}
}

func FuzzRead(f *testing.F) { parsetest.Fuzz(f, Format, fixture) }
