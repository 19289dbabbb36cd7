package api_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"turnlog/handlers/api"
	"turnlog/handlers/app"
	"turnlog/handlers/cli/clitest"
	"turnlog/parse"
	"turnlog/search/roots"
)

// server is the API over a real index of a scratch home. Answers are read by
// their JSON names, which are the contract, and not through the api types.
type server struct {
	t   *testing.T
	url string
}

func serve(t *testing.T, home *clitest.Home, variables map[string]string) server {
	return serveWithData(t, home, variables, "")
}

func serveWithData(t *testing.T, home *clitest.Home, variables map[string]string, dataDir string) server {
	env := parse.Env{OS: runtime.GOOS, Home: home.Dir, Getenv: func(name string) string { return variables[name] }}
	setup, err := roots.Load(env, home.Path("settings.json"))
	clitest.Must(t, err)
	services, err := app.Open(app.Options{Setup: setup, IndexDir: t.TempDir(), PriceFile: home.Path("prices.json"), DataDir: dataDir})
	clitest.Must(t, err)
	listening := httptest.NewServer(api.New(services))
	t.Cleanup(func() {
		listening.Close()
		services.Close()
	})
	return server{t, listening.URL}
}

func (s server) indexed() server {
	s.ask(200, "POST", "/api/reindex", "")
	return s
}

// ask fails the test unless the status is the wanted one, and an error is JSON.
func (s server) ask(want int, method, path, body string) string {
	s.t.Helper()
	request, err := http.NewRequest(method, s.url+path, strings.NewReader(body))
	clitest.Must(s.t, err)
	response, err := http.DefaultClient.Do(request)
	clitest.Must(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	clitest.Must(s.t, err)
	if response.StatusCode != want || want != 200 && gjson.GetBytes(text, "error").Str == "" {
		s.t.Errorf("%s %.80s: %d %.200s; want %d", method, path, response.StatusCode, text, want)
	}
	return string(text)
}

func (s server) get(path string) string {
	s.t.Helper()
	return s.ask(200, "GET", path, "")
}

// expect takes pairs of a gjson path and the JSON that should be there.
func expect(t *testing.T, answer string, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := gjson.Get(answer, pairs[i]+"|@ugly").Raw; got != pairs[i+1] {
			t.Errorf("%s is %s, not %s, in %.600s", pairs[i], got, pairs[i+1], answer)
		}
	}
}

func noon(year, month, day int) time.Time {
	return time.Date(year, time.Month(month), day, 12, 0, 0, 0, time.Local)
}

func TestSessionsTree(t *testing.T) {
	home := clitest.NewHome(t)
	file := home.Add(clitest.MainRoot, clitest.Transcript{ID: "c", Start: noon(2026, 3, 9), Prompts: []string{"Fix the cart"}})
	for id, start := range map[string]time.Time{"a": noon(2025, 3, 9), "b": noon(2026, 1, 9), "d": noon(2026, 3, 9).Add(time.Hour)} {
		home.Add(clitest.MainRoot, clitest.Transcript{ID: id, Start: start, Prompts: []string{"Hello " + id}})
	}
	text, err := os.ReadFile(file)
	clitest.Must(t, err)
	id, err := filepath.Rel(home.Path(clitest.MainRoot), file)
	clitest.Must(t, err)

	s := serve(t, home, nil).indexed()
	tree := s.get("/api/sessions")
	expect(t, tree, "root", strconv.Quote(home.Path(clitest.MainRoot)), "roots.0.sessions", "4",
		"years.#.year", `["2026","2025"]`, "years.0.months.#.month", `["03","01"]`, "years.0.months.0.days.#.day", `["09"]`,
		"years.0.months.0.days.0.files.#.session", `["d","c"]`)
	expect(t, gjson.Get(tree, "years.0.months.0.days.0.files.1").Raw, "id", strconv.Quote(filepath.ToSlash(id)), "agent", `"codex"`,
		"size", strconv.Itoa(len(text)), "preview", `"Fix the cart"`, "url", `"/s/c"`, "timestamp", noon(2026, 3, 9).UTC().Format(`"`+time.RFC3339+`"`))
	if got := s.get("/api/session?path=" + url.QueryEscape(filepath.ToSlash(id))); got != string(text) {
		t.Errorf("raw text: %s", got)
	}
}

func TestEveryListedTranscriptOfEveryAgentOpens(t *testing.T) {
	s := serve(t, clitest.NewHome(t).WithDemo(), nil).indexed()
	agents := map[string]bool{}
	for _, file := range gjson.Get(s.get("/api/sessions"), "years.#.months.#.days.#.files|@flatten:{\"deep\":true}").Array() {
		agents[file.Get("agent").Str] = true
		id := file.Get("session")
		if raw := s.get("/api/session?path=" + url.QueryEscape(file.Get("id").Str)); !strings.HasPrefix(raw, "{") {
			t.Errorf("%s: %.80s", file.Get("id"), raw)
		}
		expect(t, s.get("/api/export?session="+id.Str), "id", id.Raw, "agent", file.Get("agent").Raw)
	}
	if len(agents) < 3 {
		t.Errorf("agents: %v", agents)
	}
}

func TestOnlyCataloguedFilesAreServed(t *testing.T) {
	home := clitest.NewHome(t)
	file := home.Add(clitest.MainRoot, clitest.Transcript{ID: "a", Prompts: []string{"Hello"}})
	secret := home.Write(".codex/secrets", "hunter2\n")
	home.Write(clitest.MainRoot+"/notes.txt", "hunter2\n")
	if err := os.Symlink(secret, home.Path(clitest.MainRoot+"/rollout-link.jsonl")); err != nil {
		t.Skip(err)
	}
	s := serve(t, home, nil).indexed()
	listed := "2026/01/02/" + filepath.Base(file)
	for path, status := range map[string]int{
		"../secrets": 400, secret: 400, file: 400, "": 400, "2026/../" + listed: 400, "notes.txt": 404, "rollout-link.jsonl": 404, "2026": 404,
	} {
		s.ask(status, "GET", "/api/session?path="+url.QueryEscape(path), "")
	}
	clitest.Must(t, os.Remove(file))
	s.ask(404, "GET", "/api/session?path="+listed, "")
	clitest.Must(t, os.Symlink(secret, file))
	s.ask(404, "GET", "/api/session?path="+listed, "")
}

func TestSearch(t *testing.T) {
	home := clitest.NewHome(t)
	file := home.Add(clitest.MainRoot, clitest.Transcript{ID: "old", Prompts: []string{"Hello", "Render it with react-markdown"}})
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "new", Start: noon(2026, 5, 5), Prompts: []string{"Hi", "Is a renderer of any use to us in all this?"}})
	s := serve(t, home, nil)
	expect(t, s.get("/api/search?q=render"), "unfinished", "true", "exact", "false", "results", "[]")
	s.indexed()

	found := s.get("/api/search?q=react-markdown")
	expect(t, found, "total", "1", "exact", "true", "more", "false", "timedOut", "false", "unfinished", "false")
	expect(t, gjson.Get(found, "results.0").Raw, "session", `"old"`, "path", `"2026/01/02/`+filepath.Base(file)+`"`, "turn", "2", "role", `"user"`,
		"snippet", `"Render it with react-markdown"`, "marks", "[[15,29]]", "timestamp", `"2026-01-02T12:00:02Z"`, "url", `"/s/old/2?at=1&q=react-markdown&t=632e2d1a"`)
	if gjson.Get(found, "results.0.score").Float() <= 0 {
		t.Errorf("no score: %s", found)
	}
	expect(t, s.get("/api/search?q=render"), "results.#.session", `["old","new"]`)
	expect(t, s.get("/api/search?q=render&sort=newest"), "results.#.session", `["new","old"]`)
	expect(t, s.get("/api/search?q=render&limit=1"), "results.#.session", `["old"]`, "more", "true")
	expect(t, s.get("/api/search?q=render&limit=1&offset=1"), "results.#.session", `["new"]`, "more", "false")
	expect(t, s.get("/api/search?q=render&offset=9"), "results", "[]")
	expect(t, s.get("/api/search?q=pondering&limit=1"), "results.0.role", `"thought"`)
	expect(t, s.get("/api/search?q=render+-react"), "results.#.session", `["new"]`, "literal", `"\"render -react\""`)
	expect(t, s.get("/api/search?q=rendering+react"), "results.#.session", `["old","new"]`, "total", "2", "complete", "1", "results.1.missing", `["react"]`)
	expect(t, s.get("/api/search?q=render+react&strict=1"), "results.#.session", `["old"]`)
	expect(t, s.get("/api/search?q=raect"), "corrections", `[{"typed":"raect","searched":"react"}]`, "total", "1")
	expect(t, s.get("/api/search?q=/(/"), "notes.#", "1")
	expect(t, s.get("/api/search"), "total", "0", "exact", "true", "results", "[]")
}

func TestSearchReturnsThousands(t *testing.T) {
	home := clitest.NewHome(t)
	prompts := make([]string, 2500)
	for n := range prompts {
		prompts[n] = fmt.Sprint("Step ", n)
	}
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "long", Prompts: prompts})
	s := serve(t, home, nil).indexed()
	expect(t, s.get("/api/search?q=step&limit=10000"), "results.#", "2500", "total", "2500", "exact", "true")
	expect(t, s.get("/api/search?q=step"), "results.#", "20")
}

func TestMistakesAreRefusedWithTheRule(t *testing.T) {
	s := serve(t, clitest.NewHome(t), nil).indexed()
	for path, rule := range map[string]string{
		"/api/search?limit=0": "1 to 10000", "/api/search?limit=10001": "1 to 10000", "/api/search?limit=x": "1 to 10000",
		"/api/search?offset=-1": "0 to", "/api/search?offset=99999999999999999999": "0 to", "/api/search?sort=oldest": "newest", "/api/search?strict=maybe": "0 or 1",
		"/api/search?q=" + strings.Repeat("a", 16<<10+1): "16 KB", "/api/export?format=pdf": "json, md or xml", "/api/export?tools=maybe": "0 or 1",
	} {
		if got := s.ask(400, "GET", path, ""); !strings.Contains(got, rule) {
			t.Errorf("%.40s: %s", path, got)
		}
	}
	if got := s.ask(405, "GET", "/api/reindex", ""); !strings.Contains(got, "POST") {
		t.Error(got)
	}
	s.ask(400, "POST", "/api/reindex?full=yes", "")
	s.ask(404, "GET", "/api/nothing", "")
	s.ask(404, "GET", "/api/export?session=nothing", "")
}

func TestEmptyListsAreLists(t *testing.T) {
	s := serve(t, clitest.NewHome(t), nil).indexed()
	for _, path := range []string{"sessions", "search?q=word", "inbox", "config", "doctor", "status"} {
		if got := s.get("/api/" + path); strings.Contains(got, "null") || strings.Contains(got, "problem") {
			t.Errorf("%s: %s", path, got)
		}
	}
}

func TestReindexAndStatus(t *testing.T) {
	home := clitest.NewHome(t)
	file := home.Add(clitest.MainRoot, clitest.Transcript{ID: "a", Prompts: []string{"One", "Two"}})
	s := serve(t, home, nil)
	expect(t, s.get("/api/status"), "searchable", "false", "complete", "false")
	expect(t, s.ask(200, "POST", "/api/reindex", ""), "filesScanned", "1", "messagesIndexed", "4")
	expect(t, s.get("/api/status"), "sessions", "1", "searchable", "true", "complete", "true")
	expect(t, s.ask(200, "POST", "/api/reindex", ""), "filesScanned", "1", "messagesIndexed", "0")
	expect(t, s.ask(200, "POST", "/api/reindex?full=1", ""), "filesScanned", "1", "messagesIndexed", "4")
	clitest.Must(t, os.Remove(file))
	expect(t, s.indexed().get("/api/status"), "sessions", "0")
}

func TestConfig(t *testing.T) {
	home := clitest.NewHome(t)
	for root, id := range map[string]string{clitest.MainRoot: "usual", "moved": "moved", "extra": "extra"} {
		home.Add(root, clitest.Transcript{ID: id, Prompts: []string{"Hello " + id}})
	}
	usual, moved, extra := strconv.Quote(home.Path(clitest.MainRoot)), strconv.Quote(home.Path("moved")), strconv.Quote(home.Path("extra"))
	s := serve(t, home, nil).indexed()
	for _, body := range []string{
		"", "null", "{}", "[]", `{"root": "/"}`, `{"sessionsRoot": 1}`, `{"sessionsRoot": ""} x`, `{"sessionsRoot": "moved"}`,
		`{"sessionsRoot": ` + strconv.Quote(home.Path("missing")) + `}`, `{"sessionsRoot": ` + moved + `, "roots": ["extra"]}`,
	} {
		s.ask(400, "POST", "/api/config", body)
	}
	s.ask(413, "POST", "/api/config", strings.Repeat(" ", 1<<20+1))
	expect(t, s.get("/api/config"), "sessionsRoot", usual, "roots", "[]")

	expect(t, s.ask(200, "POST", "/api/config", `{"sessionsRoot": `+moved+`, "roots": [`+extra+`]}`), "sessionsRoot", moved, "roots", "["+extra+"]")
	expect(t, s.get("/api/search?q=hello"), "total", "2", `results.#(path%"extra:2026/*").session`, `"extra"`, `results.#(path%"2026/*").session`, `"moved"`)
	expect(t, serve(t, home, nil).get("/api/config"), "sessionsRoot", moved)
	expect(t, s.ask(200, "POST", "/api/config", `{"sessionsRoot": ""}`), "sessionsRoot", usual, "roots", "["+extra+"]")

	overridden := serve(t, home, map[string]string{roots.MainVariable: home.Path("moved")})
	overridden.ask(409, "POST", "/api/config", `{"sessionsRoot": `+extra+`}`)
	expect(t, overridden.ask(200, "POST", "/api/config", `{"roots": []}`), "sessionsRoot", moved, "roots", "[]")
}

func TestExportRespectsTheToggles(t *testing.T) {
	home := clitest.NewHome(t)
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "a", Prompts: []string{"Hello"}, Running: "ls"})
	s := serve(t, home, nil).indexed()
	const types = "turns.#(id==1).items.#.type"
	expect(t, s.get("/api/export?session=a"), types, `["user","thought","assistant","tool_call"]`)
	expect(t, s.get("/api/export?session=a&thoughts=0&tools=0"), types, `["user","assistant"]`)
	if got := s.get("/api/export?session=a&format=xml"); !strings.Contains(got, "<THINKING-1>") || strings.Contains(got, "<META-") {
		t.Error(got)
	}
}

func TestInbox(t *testing.T) {
	home := clitest.NewHome(t)
	start := time.Now().Add(-time.Hour).Truncate(time.Second)
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "now", Start: start, Prompts: []string{"Ship it"}, Running: "git push"})
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "old", Start: start.AddDate(0, 0, -3), Prompts: []string{"Clean up"}, Running: "make clean"})
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "done", Start: start, Prompts: []string{"Hello"}})
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "busy", Start: time.Now(), Prompts: []string{"Test"}, Running: "go test ./..."})
	inbox := serve(t, home, nil).indexed().get("/api/inbox")
	expect(t, inbox, "waiting.#.session", `["now"]`, "working.#.session", `["busy"]`, "stale.#.session", `["old"]`)
	expect(t, gjson.Get(inbox, "waiting.0").Raw, "agent", `"codex"`, "url", `"/s/now/1?at=4"`, "command", `"git push"`, "cwd", `"/home/dev/shop"`,
		"reason", `""`, "certain", "false", "since", start.Add(time.Second).UTC().Format(`"`+time.RFC3339+`"`))
}
