package vscode

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/parsetest"
)

func fixtures(t testing.TB) []string {
	paths, _ := filepath.Glob("../../testdata/vscode/workspaceStorage/*/chatSessions/*")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	return paths
}

func TestFixtures(t *testing.T) {
	byProject := map[string]*parse.Session{}
	for _, path := range fixtures(t) {
		session := parsetest.Read(t, Format, path)
		byProject[parse.BaseName(session.Cwd)] = session
		parsetest.Equal(t, "alias", session.Alias, parse.Ancestor(path, 2)+"/"+session.ID)
		parsetest.Equal(t, "unknown records", session.Unknown, nil)
	}

	finished := byProject["recipe-box"]
	parsetest.Equal(t, "failed calls", each(finished, parse.ToolCall, func(it parse.Item) bool { return it.Failed }), []bool{false, true, false, false})
	if edits := allEdits(finished); len(edits) != 1 || !strings.Contains(edits[0], "src/scale.ts +3-1 @@ -1,6 +1,8 @@") {
		t.Errorf("edits: %q", edits)
	}
	waiting := byProject["trail-map"]
	parsetest.Equal(t, "pending", waiting.Pending, []parse.Pending{{
		CallID: "call_fetch", Tool: "run_in_terminal", Command: "make fetch-elevation YEAR=2026", Cwd: "/home/dev/trail-map/tiles",
		Reason: "Downloads the 2026 elevation survey, about 230 MB", Certain: true, Turn: 1, Seq: 8,
	}})
	parsetest.Equal(t, "plan", parsetest.Items(waiting, parse.ToolCall)[0].Plan, []parse.Step{
		{Text: "Find how the tiles are built", Status: parse.StepCompleted},
		{Text: "Download the new elevation data", Status: parse.StepInProgress},
		{Text: "Rebuild the contour tiles", Status: parse.StepPending},
	})
	parsetest.Equal(t, "title", byProject["plant-log"].Title, "Why watering reminders come late")
}

func TestRecognises(t *testing.T) {
	long := base(ask(strings.Repeat("x", parse.HeadBytes), ""))
	for head, want := range map[string]bool{
		base():                 true,
		long[:parse.HeadBytes]: true,
		"{\"kind\":0,\"v\":{\"ver\n" + appendRequest("{}"):                                         true,
		`{"k": ["customTitle"], "kind": 1, "v": "x"}`:                                              true,
		"{\r\n  \"responderUsername\": \"Copilot\",\r\n  \"requests\": [\r\n    {\r\n      \"requ": true,
		`{"requests":[{"requestId":"a","message":{"text":"hi"}}]}`:                                 true,

		``:                                  false,
		`{"folder":"file:///a"}`:            false,
		`{"kind":1,"k":["score"],"v":3}`:    false,
		`{"kind":0,"v":{"name":"x"}}`:       false,
		`{"requests":[{"url":"/pets"}]}`:    false,
		`{"version":2,"recentSnapshot":{}}`: false,
		`{"session":{"id":"a"},"items":[]}`: false,
		`{"type":"session_meta","payload":{"id":"a","kind":0}}`:                                false,
		`{"type":"user","sessionId":"a","message":{"content":` + lazyjson.Quote(base()) + `}}`: false,
		`{"sessionId":"a","projectHash":"b","kind":"main","messages":[]}`:                      false,
		`{"type":"session.start","data":{"sessionId":"a","version":1}}`:                        false,
	} {
		parsetest.Equal(t, parse.Excerpt(head, 80), Format.Recognises(head) != parse.NoMatch, want)
	}
}

func TestLogOutranksItsSnapshotUnlessItHasNoBase(t *testing.T) {
	dir := t.TempDir()
	snapshot := readFile(t, dir, strings.TrimSuffix(chatFile, "l"), `{"sessionId":"chat","requests":[]}`).Copy
	for content, wins := range map[string]bool{base() + "\n": true, "": false, `{"kind":0,"v":{"ver`: false, appendRequest("{}") + "\n": false} {
		log := readFile(t, dir, chatFile, content).Copy
		parsetest.Equal(t, "the chat they hold", log.Of, snapshot.Of)
		parsetest.Equal(t, "the log wins with "+content, log.Rank > snapshot.Rank, wins)
	}
	if elsewhere := readLog(t, base()).Copy; elsewhere.Of == snapshot.Of {
		t.Error("a chat of the same id in another workspace counts as a twin")
	}
}

func TestWorkspace(t *testing.T) {
	for _, c := range []struct{ product, about, cwd, link string }{
		{"Code", `"folder":"file:///home/dev/my%20shop%231"`, "/home/dev/my shop#1", "vscode://file/home/dev/my%20shop%231/"},
		{"Code - Insiders", `"folder":"file:///c%3A/src/shop"`, `c:\src\shop`, "vscode-insiders://file/c:/src/shop/"},
		{"VSCodium", `"folder":"vscode-remote://wsl%2Bubuntu/home/dev/shop"`, "/home/dev/shop", "vscodium://vscode-remote/wsl+ubuntu/home/dev/shop/"},
		{"Code - OSS", `"workspace":"file:///src/shop/shop.code-workspace"`, "/src/shop", "code-oss://file/src/shop/shop.code-workspace"},
		{"Code", `"workspace":"file:///src/all.code-workspace"`, "/src/all", "vscode://file/src/all.code-workspace"},
		{"Code", `"folder":"file://nas/share/shop"`, `\\nas\share\shop`, ""},
		{"Code", `"folder":"vscode-vfs://github/dev/shop"`, "/dev/shop", ""},
		{".vscode-server/data", `"folder":"file:///src/shop"`, "/src/shop", ""},
	} {
		dir, storage := t.TempDir(), c.product+"/User/workspaceStorage/abc/"
		parsetest.Write(t, dir, storage+"workspace.json", object(c.about))
		session := readFile(t, dir, storage+"chatSessions/name.jsonl", base())
		parsetest.Equal(t, c.about, []string{session.Cwd, session.Resume.URL, session.Alias}, []string{c.cwd, c.link, "abc/name"})
	}
	session := readFile(t, t.TempDir(), "User/globalStorage/emptyWindowChatSessions/name.jsonl", base())
	parsetest.Equal(t, "an empty window", []string{session.Cwd, session.Alias}, []string{"", "emptyWindowChatSessions/name"})
}

func TestRoots(t *testing.T) {
	for _, c := range []struct{ os, variable, name, dir string }{
		{"linux", "", "vscode", "/h/.config/Code/User"},
		{"linux", "XDG_CONFIG_HOME", "vscodium", "/set/VSCodium/User"},
		{"linux", "", "vscode-insiders-server", "/h/.vscode-server-insiders/data/User"},
		{"linux", "VSCODE_PORTABLE", "vscode-portable", "/set/user-data/User"},
		{"darwin", "XDG_CONFIG_HOME", "vscode-insiders", "/h/Library/Application Support/Code - Insiders/User"},
		{"windows", "APPDATA", "vscode-oss", "/set/Code - OSS/User"},
		{"windows", "", "vscode", "/h/AppData/Roaming/Code/User"},
	} {
		found := Format.Roots(parse.Env{OS: c.os, Home: "/h", Getenv: func(name string) string { return map[string]string{c.variable: "/set"}[name] }})
		dirs := map[string]string{}
		for _, root := range found {
			dirs[root.Name] = filepath.ToSlash(root.Dir)
			parsetest.Equal(t, root.Name+" was asked for", root.Asked, root.Name == "vscode-portable")
		}
		parsetest.Equal(t, "root, first name, names", []any{dirs[c.name], found[0].Name, len(dirs)}, []any{c.dir, "vscode", len(found)})
	}
}

func TestClaimsAndSkips(t *testing.T) {
	const user = "/h/.config/Code/User/"
	for path, want := range map[string]bool{
		"/tmp/a.jsonl": true, "/w/chatSessions/a.json": true, "/g/emptyWindowChatSessions/a.json": true,
		"/w/workspace.json": false, "/w/chatSessions/a.txt": false, "/g/transferredChatSessions/a.json": false,
	} {
		parsetest.Equal(t, "claims "+path, Format.Claims(filepath.FromSlash(path)), want)
	}
	for want, dirs := range map[bool][]string{
		true: {
			user + "History", user + "snippets", user + "profiles", "/h/.vscode-server/data/User/caches", "/own/User/History",
			user + "globalStorage/transferredChatSessions", user + "globalStorage/github.copilot-chat", "/copy/globalStorage/ms-python.python",
			user + "workspaceStorage/1780000000000/GitHub.copilot-chat", user + "workspaceStorage/abc/chatSessions/images",
			"/copy/workspaceStorage/0123456789abcdef0123456789abcdef/chatEditingSessions",
		},
		false: {
			user, user + "workspaceStorage", user + "workspaceStorage/no-workspace", user + "workspaceStorage/abc/chatSessions",
			user + "globalStorage", user + "globalStorage/emptyWindowChatSessions",
			"/Users/User/.codex", "/data/User/.claude", "/mnt/globalStorage/team", "/h/.claude/projects/History", "/h/.codex/sessions/2026",
		},
	} {
		for _, dir := range dirs {
			parsetest.Equal(t, "skips "+dir, Format.Skips(filepath.Clean(dir)), want)
		}
	}
}

func FuzzRead(f *testing.F) { parsetest.Fuzz(f, Format, fixtures(f)...) }

// BenchmarkRead reads a log in which, as in real ones, each call is written
// twice and tool output is most of the bytes.
func BenchmarkRead(b *testing.B) {
	output := `"terminalCommandOutput":{"text":` + lazyjson.Quote(strings.Repeat("ok  \tshop/cart \"adds up the total of an order\"\t0.012s\n", 100)) + `}`
	log := []string{base()}
	for request := range 100 {
		log = append(log, appendRequest(ask("Run the tests", complete)))
		for i := range 10 {
			command := fmt.Sprint("go test -count ", i)
			log = append(log, appendPart(request, runs(command, ""), ""), appendPart(request, runs(command, approved, output), fmt.Sprint(`"i":`, i)))
		}
	}
	content := strings.Join(log, "\n")
	path := parsetest.Write(b, b.TempDir(), chatFile, content)
	b.SetBytes(int64(len(content)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := parse.Read(Format, &parse.Source{Path: path}); err != nil {
			b.Fatal(err)
		}
	}
}
