package zed_test

import (
	"errors"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents/agentstest"
	"turnlog/parse/parsetest"
	"turnlog/parse/zed"
)

func TestRoots(t *testing.T) {
	const flatpak = " /h/.var/app/dev.zed.Zed/data/zed/threads"
	for _, c := range []struct {
		os        string
		variables map[string]string
		want      string
	}{
		{"linux", nil, "/h/.local/share/zed/threads" + flatpak},
		{"linux", map[string]string{"XDG_DATA_HOME": "/x", "FLATPAK_XDG_DATA_HOME": "/f"}, "/x/zed/threads /f/zed/threads"},
		{"darwin", map[string]string{"XDG_DATA_HOME": "/x"}, "/h/Library/Application Support/Zed/threads"},
		{"windows", map[string]string{"APPDATA": "/r", "LOCALAPPDATA": "/l"}, "/l/Zed/threads"},
	} {
		var dirs []string
		for _, root := range zed.Format.Roots(parse.Env{OS: c.os, Home: "/h", Getenv: func(name string) string { return c.variables[name] }}) {
			dirs = append(dirs, filepath.ToSlash(root.Dir))
		}
		parsetest.Equal(t, c.os, strings.Join(dirs, " "), c.want)
	}
}

func TestTheFirstTableWithAPlainDocument(t *testing.T) {
	db := newDatabase(t, []byte("\uFEFF{\r\n\"messages\": [{\r\n\"role\": \"user\", \"text\": \"hello\"}],\r\n\"model\": {\r\n},"+
		`"initial_project_snapshot": {"timestamp": "2025-04-01T08:00:00Z", "worktree_snapshots": [{"worktree_path": "C:\\shop"}]}}`))
	db.Exec(`UPDATE threads SET data_type = 'json', summary = 'New Thread'`)
	for _, column := range []string{"parent_id", "worktree_branch", "folder_paths", "folder_paths_order", "created_at"} {
		db.Exec(`ALTER TABLE threads DROP COLUMN ` + column)
	}
	s, _ := readRow(t, db)
	parsetest.Equal(t, "the session", []any{s.Title, s.Cwd, s.StartedAt.Format(time.DateOnly), s.UpdatedAt.Format(time.DateOnly), len(s.Errors)},
		[]any{"hello", `C:\shop`, "2025-04-01", "2026-03-01", 0})
}

func TestAListingChangesForTheThreadThatDid(t *testing.T) {
	db := newDatabase(t, pack(object{}))
	db.Exec(`INSERT INTO threads (id, summary, updated_at, data_type, data) VALUES ('u', '', '', 'zstd', x'')`)
	for _, change := range []string{`summary = 'Named'`, `updated_at = '2026-03-01T12:00:00.6+00:00'`, `data = data || x'00'`} {
		before, err := zed.Format.Database.List(db.Path)
		must(t, err)
		db.Exec(`UPDATE threads SET ` + change + ` WHERE id = 't'`)
		after, err := zed.Format.Database.List(db.Path)
		if err != nil || len(after) != 2 || after[0] == before[0] || after[1] != before[1] {
			t.Errorf("%s: %v became %v (%v)", change, before, after, err)
		}
	}
}

const secret = "PLANTED"

func snapshot(remote string) object {
	return object{"worktree_snapshots": []object{
		{"worktree_path": "/lib/docs", "git_state": object{"current_branch": "other"}},
		{"worktree_path": "/work/shop", "git_state": object{"current_branch": "main", "remote_url": remote, "diff": "+KEY=" + secret}},
	}}
}

func TestDraftsUncommittedChangesAndPasswordsStayInTheDatabase(t *testing.T) {
	for remote, want := range map[string]string{
		"https://dev:" + secret + "@example.com/shop.git": "https://example.com/shop.git",
		"https://example.com/shop.git?token=" + secret:    "https://example.com/shop.git",
		"https://dev:12/" + secret + "@example.com/shop":  "",
		"git@example.com:dev/shop.git":                    "git@example.com:dev/shop.git",
	} {
		s, dump := readRow(t, newDatabase(t, pack(object{
			"messages": []any{prompt("hello")}, "initial_project_snapshot": snapshot(remote), "draft_prompt": []object{{"text": secret}}, "future": secret,
		})))
		if strings.Contains(dump+parsetest.JSON(s), secret) {
			t.Errorf("the dump is %s", dump)
		}
		parsetest.Equal(t, "the place", []any{s.Repository, s.Branch, s.Cwd, s.Folders}, []any{want, "main", "/work/shop", []string{"/lib/docs"}})
	}
}

func TestADamagedThreadKeepsItsWholeMessages(t *testing.T) {
	start := `{"messages":[` + parsetest.JSON(prompt("hello")) + `,{"Agent":{"content":[{"Text":"cut`
	long := pack(object{"messages": []any{prompt("hello"), reply(strings.Repeat("and so on ", 100_000))}})
	for name, c := range map[string]struct {
		data []byte
		want []string
	}{
		"the document is cut": {agentstest.ZedData(start), []string{"user: hello"}},
		"a message runs on":   {agentstest.ZedData(start + `],"initial_project_snapshot":` + parsetest.JSON(snapshot("")) + `}`), []string{"user: hello"}},
		"the frame is cut":    {long[:len(long)-10], []string{"user: hello"}},
		"it is no frame":      {[]byte("something else"), nil},
		"it is empty":         {[]byte{}, nil},
	} {
		s, dump := readRow(t, newDatabase(t, c.data))
		parsetest.Equal(t, name, []any{parsetest.Story(s), len(s.Errors), s.Unlisted, strings.Contains(dump, secret)}, []any{c.want, 1, false, false})
	}
}

func TestAThreadThatUnpacksToTooMuchIsRefused(t *testing.T) {
	db := newDatabase(t, agentstest.ZedData(strings.Repeat(" ", 32<<20)))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(200 << 20))
	if _, err := parse.Read(zed.Format, &parse.Source{Path: db.Path, Key: "t"}); !errors.Is(err, parse.ErrTooLarge) {
		t.Error(err)
	}
}

func FuzzRead(f *testing.F) { parsetest.Fuzz(f, zed.Format, fixtures(f)...) }

func FuzzDocument(f *testing.F) {
	f.Add(parsetest.JSON(object{
		"messages":                 []any{prompt("hello"), call("terminal", object{"command": "ls"}, "```\na\n```"), "Resume"},
		"initial_project_snapshot": snapshot("https://example.com"), "request_token_usage": object{"hello": object{"input_tokens": 1}},
	}))
	f.Fuzz(func(t *testing.T, document string) { readRow(t, newDatabase(t, agentstest.ZedData(document))) })
}
