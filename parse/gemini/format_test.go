package gemini

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func fixtures(t testing.TB) []string {
	chats, _ := filepath.Glob("../../testdata/gemini/tmp/*/chats/session-*")
	subagents, _ := filepath.Glob("../../testdata/gemini/tmp/*/chats/*/*.jsonl")
	if len(chats) != 2 || len(subagents) != 1 {
		t.Fatalf("fixtures: %v, %v", chats, subagents)
	}
	return append(chats, subagents...)
}

func TestFixtures(t *testing.T) {
	var sessions []*parse.Session
	for _, path := range fixtures(t) {
		sessions = append(sessions, parsetest.Read(t, Format, path))
	}
	old, recent, child := sessions[0], sessions[1], sessions[2]
	parsetest.Equal(t, "projects", []string{old.Cwd, recent.Cwd, child.Cwd}, []string{"/home/dev/seed-calendar", "/home/dev/tide-table", "/home/dev/tide-table"})
	parsetest.Equal(t, "title", recent.Title, "Fix tide times after the clock change")
	parsetest.Equal(t, "withdrawn", withdrawn(recent), []int{3})
	calls := parsetest.Items(recent, parse.ToolCall)
	parsetest.Equal(t, "links", []string{child.Parent, calls[len(calls)-1].Child}, []string{recent.ID, child.ID})
}

func FuzzRead(f *testing.F) { parsetest.Fuzz(f, Format, fixtures(f)...) }

func TestRoots(t *testing.T) {
	dirs := func(os, home, variable string) (found []string) {
		getenv := func(name string) string { return map[string]string{"GEMINI_CLI_HOME": variable}[name] }
		for _, root := range roots(parse.Env{OS: os, Home: home, Getenv: getenv}) {
			found = append(found, filepath.ToSlash(root.Dir))
			parsetest.Equal(t, "shared", root.Shared, []string{filepath.Join(root.Dir, "..", registryName)})
			parsetest.Equal(t, "asked", root.Asked, variable != "")
		}
		return found
	}
	parsetest.Equal(t, "default", dirs("linux", "/h", ""), []string{"/h/.gemini/tmp"})
	parsetest.Equal(t, "moved", dirs("linux", "/h", "/data"), []string{"/data/.gemini/tmp"})
	parsetest.Equal(t, "macOS", dirs("darwin", "/h", ""), []string{"/h/.gemini/tmp", "/h/.cache/.gemini/tmp"})
	parsetest.Equal(t, "homeless", dirs("darwin", "", ""), nil)
}

func TestClaimsAndSkips(t *testing.T) {
	for path, want := range map[string]bool{
		chatName + ".json": true, chatName + ".jsonl": true, "tmp/app/chats/parent/child.jsonl": true,
		"saved/session-2026-05-04T12-00-2-11111111.json": true,
		chatName + ".jsonl.tmp-7":                        false, chatName + ".jsonl.unreadable-7": false,
		"tmp/app/logs.json": false, "tmp/app/checkpoint-a.json": false, "src/session-store.json": false,
	} {
		parsetest.Equal(t, "claims "+path, claims(filepath.FromSlash("/h/.gemini/"+path)), want)
	}
	for dir, want := range map[string]bool{
		"/h/.gemini/tmp/app/logs": true, "/sync/tmp/" + hashOf(project) + "/checkpoints": true, "/h/.gemini/history": true,
		"/h/.gemini/tmp": false, "/h/.gemini/tmp/history": false, "/h/.gemini/tmp/app/chats": false,
		"/h/.gemini/tmp/app/chats/" + sessionID: false, "/tmp/work/sessions": false,
	} {
		parsetest.Equal(t, "skips "+dir, skips(filepath.FromSlash(dir)), want)
	}
}

func TestRecognises(t *testing.T) {
	sortedKeys, _, _ := strings.Cut(document(start, user("u", "Hello")), `"projectHash"`)
	for head, want := range map[string]bool{
		lines(start): true,
		lines(nil, set("lastUpdated", second(1))):                                true,
		lines(nil, reply("r", "Hi")):                                             true,
		sortedKeys:                                                               true,
		`{"sessionId":"a","projectHash":"b","messages":`:                         true,
		`[{"sessionId":"a","messageId":0,"type":"user","message":"Hello"}]`:      false, // the client's input recall
		`{"sessionId":"a","type":"user","id":"u","message":{"role":"user"}}`:     false,
		`{"sessionId":"a","startTime":"2026-05-04T12:00:00Z","chatMessages":[]}`: false,
		`{"$set":{"name":"a"}}`:                                                  false,
	} {
		parsetest.Equal(t, head, recognises(head) != parse.NoMatch, want)
	}
}

func TestProjectPath(t *testing.T) {
	home, hashed := t.TempDir(), "tmp/"+hashOf(project)+"/chats/session-a.jsonl"
	cwd := func(name string, records ...obj) string { return readAt(t, home, name, lines(records...)).Cwd }
	reading := func(path string) obj { return reply("r", "", scheduled("c", "read_file", obj{"file_path": path})) }

	parsetest.Equal(t, "unknown", cwd(hashed, start, reading("/home/dev/other/a.go")), "")
	parsetest.Equal(t, "from a call", cwd(hashed, start, reading(project+"/src/a.go")), project)
	parsetest.Equal(t, "from a result", cwd(hashed, start, reply("r", "", done("c", replaceTool, nil, "Modified file: "+project+"/a.go (1)"))), project)
	parsetest.Equal(t, "from the context", cwd(hashed, start, user("u", "<session_context>\n  - "+project+"\n</session_context>")), project)
	parsetest.Equal(t, "on Windows", cwd(hashed, start.with("projectHash", hashOf(`C:\app`)), reading(`C:\app\a.go`)), `C:\app`)

	named := filepath.Join(home, chatName+".jsonl")
	parsetest.Equal(t, "fingerprint without a registry", Format.Fingerprint(named), "")
	parsetest.Write(t, home, registryName, `{"projects":{"/home/dev/app":"app"}}`)
	parsetest.Equal(t, "registered", []string{cwd(hashed, start), cwd(chatName+".jsonl", start), Format.Fingerprint(named)}, []string{project, project, project})
	parsetest.Write(t, home, registryName, `{"projects":{"/srv/app":"app"}}`)
	parsetest.Equal(t, "fingerprint after a change", Format.Fingerprint(named), "/srv/app")

	marker := filepath.Join(home, "tmp", "app", markerName)
	kept, err := parse.Read(Format, &parse.Source{Path: named, From: parsetest.Memory{named: lines(start), marker: "/home/dev/my app\n"}})
	if err != nil {
		t.Fatal(err)
	}
	parsetest.Equal(t, "from a kept marker", kept.Cwd, "/home/dev/my app")
}

func TestRetention(t *testing.T) {
	rule := func(text string) string { return `{"general": {"sessionRetention": ` + text + `}}` }
	for settings, want := range map[string]time.Duration{
		"":                         30 * parse.Day,
		"{broken":                  30 * parse.Day,
		rule(`{"maxCount": 50}`):   30 * parse.Day,
		rule(`{"enabled": false}`): 0,
		rule(`{"maxAge": "36h"}`):  36 * time.Hour,
		"// mine\n" + rule(`{/* "enabled": false, */ "maxAge": "2w"}`): 14 * parse.Day,
		rule(`{"maxAge": "3m"}`):        90 * parse.Day,
		rule(`{"maxAge": "forever"}`):   0,
		rule(`{"maxAge": "99999999d"}`): 0,
	} {
		home := t.TempDir()
		if settings != "" {
			parsetest.Write(t, home, "settings.json", settings)
		}
		got := retentionIn(home)
		parsetest.Equal(t, settings, []any{got.MaxAge, got.Setting}, []any{want, "general.sessionRetention in " + filepath.Join(home, "settings.json")})
	}
}

// retentionIn takes one folder for both the client's home and the root of the system.
func retentionIn(dir string) parse.Retention {
	env := parse.Env{OS: "linux", SystemRoot: dir, Getenv: func(string) string { return "" }}
	return retention(env, parse.Root{Dir: filepath.Join(dir, projectsDir)})
}

func TestRetentionFollowsTheOrderOfSettings(t *testing.T) {
	home := t.TempDir()
	shop, blog := filepath.Join(home, "shop"), filepath.Join(home, "blog")
	// Each file overrules those before it.
	for _, step := range []struct {
		file, maxAge   string
		inShop, inBlog time.Duration
	}{
		{"etc/gemini-cli/system-defaults.json", "10d", 10, 10},
		{"settings.json", "20d", 20, 20},
		{"shop/.gemini/settings.json", "5d", 5, 20},
		{"etc/gemini-cli/settings.json", "40d", 40, 40},
	} {
		parsetest.Write(t, home, step.file, `{"general":{"sessionRetention":{"maxAge":"`+step.maxAge+`"}}}`)
		ruleFor := retentionIn(home).ForSessions([]string{shop, blog})
		got := []time.Duration{ruleFor(shop, false).MaxAge, ruleFor(blog, false).MaxAge}
		parsetest.Equal(t, step.file, got, []time.Duration{step.inShop * parse.Day, step.inBlog * parse.Day})
	}
}
