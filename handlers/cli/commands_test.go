package cli_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"
	"unicode"

	"turnlog/handlers/api"
	"turnlog/handlers/cli/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// newHome returns a home with one session, "a", of these prompts.
func newHome(t *testing.T, prompts ...string) *clitest.Home {
	home := clitest.NewHome(t)
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "a", Prompts: prompts})
	return home
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("%q in:\n%s", part, text)
		}
	}
}

// found lists the sessions that a search finds.
func found(t *testing.T, home *clitest.Home, args ...string) string {
	t.Helper()
	var results api.Results
	clitest.Must(t, json.Unmarshal([]byte(home.Output(append([]string{"search", "--json"}, args...)...)), &results))
	var sessions []string
	for _, hit := range results.Results {
		sessions = append(sessions, hit.Session)
	}
	return strings.Join(sessions, " ")
}

func TestHelpAndVersion(t *testing.T) {
	t.Parallel()
	home := clitest.NewHome(t)
	contains(t, home.Output("--help"), "turnlog some/file.jsonl", "Exit codes", "--listen", "--no-open", "--data-dir", "--public-url")
	for _, command := range []string{"serve", "search", "export", "inbox", "index", "doctor", "link", "token", "service"} {
		contains(t, strings.ToLower(home.Output(command, "--help")), "usage: turnlog "+command, "example")
	}
	contains(t, home.Output("--version"), "turnlog ", " go1.")
	if left, _ := os.ReadDir(home.Dir); len(left) > 0 {
		t.Errorf("asking for help wrote %v", left)
	}
}

func TestMistakesSayWhatToDo(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello")
	for line, want := range map[string]struct {
		code   int
		advice string
	}{
		"serach retry":                          {2, "not a command"},
		"--lisen :0":                            {2, "--listen"},
		"--listen 8080":                         {2, "127.0.0.1:4777"},
		"--listen 127.0.0.1:99999":              {2, "127.0.0.1:4777"},
		"--public-url example.com":              {2, "https://"},
		"search":                                {2, "turnlog search --help"},
		"search x --limit 0":                    {2, "1 to 10000"},
		"search x --limit":                      {2, "--limit"},
		"search " + strings.Repeat("x", 17<<10): {2, "16 KB"},
		"export a --format pdf":                 {2, `"md"`},
		"export missing.jsonl":                  {1, "missing.jsonl"},
		"export .codex":                         {1, "Name a transcript's file"},
		"export no-such-id":                     {1, "turnlog search"},
		"doctor nowhere":                        {1, "Name a transcript, or a folder"},
	} {
		got := home.Run(strings.Fields(line)...)
		if got.Code != want.code || got.Stdout != "" || !strings.Contains(got.Stderr, want.advice) {
			t.Errorf("turnlog %.40s: %+v", line, got)
		}
	}
}

func TestCommandsAnswerAlikeWithAndWithoutAServer(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Render it with react-markdown").WithDemo()
	lines := []string{"search --json react-markdown", "export a", "export a --format json --no-thoughts", "inbox --json", "index"}
	home.Output("index")
	var alone []string
	for _, line := range lines {
		alone = append(alone, home.Output(strings.Fields(line)...))
	}
	server := home.Serve().Indexed()
	proxied := home.With("HTTP_PROXY=" + strangerAt(t, "127.0.0.1:0").URL)
	for i, line := range lines {
		if got := proxied.Output(strings.Fields(line)...); got != alone[i] {
			t.Errorf("turnlog %s\nalone: %s\nwith a server: %s", line, alone[i], got)
		}
	}
	if _, fromAPI := server.Ask("GET", "/api/search?q=react-markdown", ""); fromAPI != alone[0] {
		t.Errorf("printed %s, but the API says %s", alone[0], fromAPI)
	}
	contains(t, home.Output("search", "react-markdown"), "Render it with react-markdown", server.URL+"/s/a/1?at=1")
	contains(t, home.Output("search", "markdown", "zebra"), "Render it with react-markdown", "Without: zebra")
	if got := home.Output("search", "--strict", "markdown", "zebra"); got != "" {
		t.Errorf("--strict found %s", got)
	}
	contains(t, home.Output("doctor"), server.URL)
}

func TestIndex(t *testing.T) {
	t.Parallel()
	home := newHome(t, "One", "Two")
	if got := home.Run("index"); got.Code != 0 || got.Stderr != "" || !strings.Contains(got.Stdout, "1 transcript, 4 new") {
		t.Errorf("in a pipe: %+v", got)
	}
	contains(t, home.Output("index"), "1 transcript, 0 new")
	contains(t, home.Output("index", "--full"), "1 transcript, 4 new")
	contains(t, clitest.NewHome(t).Run("index").Stderr, "No transcripts", "turnlog doctor")
}

func TestSearchTakesDashesAsText(t *testing.T) {
	t.Parallel()
	home := clitest.NewHome(t)
	for id, prompt := range map[string]string{"race": "Run go test -race", "force": "Never push --force", "json": "Print with --json, not search"} {
		home.Add(clitest.MainRoot, clitest.Transcript{ID: id, Prompts: []string{prompt}})
	}
	for line, want := range map[string]string{
		"go test -race": "race", "--force": "force", "push --limit 5 --force --newest": "force", "-- --json": "json", "search --limit=1": "json",
	} {
		if got := found(t, home, strings.Fields(line)...); got != want {
			t.Errorf("%s finds %q", line, got)
		}
	}
	got := home.Run("--data-dir", "search", "search", "go", "test", "-race")
	contains(t, got.Stdout, "/s/race/1")
	contains(t, got.Stderr, `turnlog search '"go test -race"'`, "Start `turnlog`")
	contains(t, home.Run("search", "reply", "--limit", "2").Stderr, "--offset 2")
	if got := home.Run("search", "zebra"); got.Code != 0 || got.Stdout != "" || !strings.Contains(got.Stderr, "Nothing matches") {
		t.Errorf("no hits: %+v", got)
	}
}

func TestExport(t *testing.T) {
	t.Parallel()
	home := clitest.NewHome(t)
	file := home.Add(clitest.MainRoot, clitest.Transcript{ID: "a", Prompts: []string{"Hello"}, Running: "uptime"})
	contains(t, home.Output("export", file), "Hello", "Pondering 1", "uptime")
	lacks(t, home.Output("export", file, "--no-thoughts", "--no-tools"), "Pondering", "uptime")
	lacks(t, home.Output("export", file, "--format", "xml"), "<META-")
	contains(t, home.Output("export", file, "--format", "xml", "--meta"), "<CONVERSATION-a>", "<META-1")
	contains(t, home.Output("export", file, "--format", "json"), `"type": "meta"`)
	lacks(t, home.Output("export", file, "--format", "json", "--no-meta"), `"type": "meta"`)
	if left, _ := os.ReadDir(home.Dir); len(left) != 1 {
		t.Errorf("exporting a file wrote in %v", left)
	}
	for _, format := range []string{"md", "xml", "json"} {
		if byID, byFile := home.Output("export", "a", "--format", format), home.Output("export", file, "--format", format); byID != byFile {
			t.Errorf("by id:\n%s\nby file:\n%s", byID, byFile)
		}
	}
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	home := clitest.NewHome(t)
	file := home.Add(clitest.MainRoot, clitest.Transcript{ID: "a", Prompts: []string{"Hello"}})
	text, err := os.ReadFile(file)
	clitest.Must(t, err)
	clitest.Must(t, os.WriteFile(file, append(text, "{broken\n"+`{"type":"hologram","payload":{}}`+"\n"...), 0o600))
	packed := home.Write(clitest.MainRoot+"/rollout-b.jsonl.zst", "not compressed at all\n")

	contains(t, home.Output("doctor", "--data-dir", "kept"), home.Path(clitest.MainRoot), "the default", "1 session",
		file+"\n    line 8", "codex: hologram (1)", "Unreadable files\n  "+packed, home.Path("kept/cache"), "not running")
	contains(t, home.With("CODEX_SESSIONS_ROOT="+home.Path("gone")).Output("doctor"), "set by CODEX_SESSIONS_ROOT", "no such folder: name another")
	contains(t, home.Output("doctor", file), "named on the command line", "1 session")
}

func TestInbox(t *testing.T) {
	t.Parallel()
	home := clitest.NewHome(t)
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "old", Start: time.Now().AddDate(0, 0, -3), Prompts: []string{"Tidy"}, Running: "make clean"})
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "busy", Start: time.Now(), Prompts: []string{"Test"}, Running: "go test ./..."})
	got := home.Run("inbox")
	contains(t, got.Stderr, "Nothing is waiting", "--all also lists 1 running call", "--all also lists 1 older wait")
	lacks(t, got.Stdout, "make clean")
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "new", Start: time.Now().Add(-time.Hour), Prompts: []string{"Ship"}, Running: "git push"})
	contains(t, home.Output("inbox", "--all"), "Likely waiting for approval: Ship", "$ git push", "in /home/dev/shop", "/s/new/1?at=", "Working: Test", "Probably abandoned: Tidy")
}

// unruly would retitle a terminal, clear it, overwrite a line and reverse the rest.
const unruly = "needle \x1b]0;owned\a \u009b2J \rover \b \u202eback \x7f end"

func obeyed(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u202e' }

func TestTranscriptTextStaysText(t *testing.T) {
	t.Parallel()
	home := clitest.NewHome(t)
	file := home.Add(clitest.MainRoot, clitest.Transcript{ID: "a", Start: time.Now().Add(-time.Hour), Prompts: []string{unruly}, Running: unruly})
	for _, args := range [][]string{{"search", "needle"}, {"search", "needle", "--json"}, {"inbox"}, {"inbox", "--json"}, {"export", unruly + ".jsonl"}} {
		got := home.Run(args...)
		if text := got.Stdout + got.Stderr; strings.ContainsFunc(text, obeyed) || !strings.Contains(text, "needle") {
			t.Errorf("%q printed %q", args, text)
		}
	}
	var inbox api.Inbox
	clitest.Must(t, json.Unmarshal([]byte(home.Output("inbox", "--json")), &inbox))
	if len(inbox.Waiting) != 1 || inbox.Waiting[0].Command != unruly {
		t.Errorf("JSON lost its meaning: %+v", inbox)
	}
	contains(t, home.Output("export", file, "--format", "json"), "\u202eback") // a pipe gets it exactly
}
