package copilot

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func fixtures(t testing.TB) []string {
	paths, _ := filepath.Glob("../../testdata/copilot/session-state/*/events.jsonl")
	if len(paths) != 2 {
		t.Fatalf("fixtures: %v", paths)
	}
	return paths
}

func TestFixtures(t *testing.T) {
	var got []any
	for _, path := range fixtures(t) {
		s := parsetest.Read(t, Format, path)
		got = append(got, s.Cwd, s.Branch, s.Untitled, len(parsetest.Items(s, parse.TokenCount)), len(s.Unknown))
	}
	parsetest.Equal(t, "facts", got, []any{"/home/dev/book-loans", "due-dates", false, 8, 0, "/home/dev/star-atlas", "main", true, 1, 0})
}

func FuzzRead(f *testing.F) {
	f.Add(true, []byte(legacyText()))
	parsetest.Fuzz(f, Format, fixtures(f)...)
}

func TestRoots(t *testing.T) {
	find := func(home, variable string) (found []any) {
		getenv := func(name string) string { return map[string]string{"COPILOT_HOME": variable}[name] }
		for _, root := range roots(parse.Env{Home: home, Getenv: getenv}) {
			found = append(found, filepath.ToSlash(root.Dir), root.Asked)
		}
		return found
	}
	parsetest.Equal(t, "default", find("/h", ""), []any{"/h/.copilot/session-state", false, "/h/.copilot/history-session-state", false})
	parsetest.Equal(t, "moved", find("/h", "/data"), []any{"/data/session-state", true, "/data/history-session-state", false})
	parsetest.Equal(t, "homeless", find("", ""), nil)
}

func TestClaimsAndSkips(t *testing.T) {
	for path, want := range map[string][2]bool{ // claimed, skipped
		folder + eventsName:             {true, false},
		sessionsDir + "/a.jsonl":        {true, false},
		legacyDir + "/session_a_1.json": {true, false},
		folder + "workspace.yaml":       {false, false},
		folder:                          {false, false},
		"open-sessions-state.json":      {false, false},
		folder + "checkpoints":          {false, true},
		"pkg":                           {false, true},
		"../app/pkg":                    {false, false},
		"../session-state/2026/05":      {false, false},
	} {
		path = filepath.Join("/h/.copilot", path)
		parsetest.Equal(t, path, [2]bool{claims(path), skips(path)}, want)
	}
}

func TestRecognises(t *testing.T) {
	for head, want := range map[string]bool{
		lines(start):              true,
		lines(nil, user("Hello")): true,
		legacyText():              true,
		`{"type":"session.start","data":{"sessionId":"a","vers`:    true,
		`{"type":"user.message","text":"Hello"}`:                   false,
		`{"type":"message","parentId":null,"data":{}}`:             false,
		`{"sessionId":"a","projectHash":"b","messages":[]}`:        false,
		`{"type":"user","sessionId":"a","message":{"role":"user"}`: false,
	} {
		parsetest.Equal(t, head, recognises(head) != parse.NoMatch, want)
	}
}

// readKept reads a session from a copy that holds these sidecars.
func readKept(t *testing.T, sidecars map[string]string, events ...obj) *parse.Session {
	t.Helper()
	path := filepath.Join(t.TempDir(), folder, eventsName)
	files := parsetest.Memory{path: lines(events...)}
	for name, text := range sidecars {
		files[filepath.Join(filepath.Dir(path), name)] = text
	}
	s, err := parse.Read(Format, &parse.Source{Path: path, From: files})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestWorkspace(t *testing.T) {
	for yaml, want := range map[string][]any{ // title, untitled, errors
		"name: 'Cart: what''s due'\n":              {"Cart: what's due", false, 0},
		"summary: An old title\n":                  {"An old title", false, 0},
		"name: 2026\n":                             {"2026", false, 0},
		"name: |-\n  Fix it\n  now\n":              {"Fix it now", true, 0},
		"name: Fix it now\nuser_named: true\n":     {"Fix it now", false, 0},
		"name: \"unclosed\ncwd: /home/dev/other\n": {"Fix it now", true, 1},
		"": {"Fix it now", true, 0},
	} {
		s := readKept(t, map[string]string{"workspace.yaml": yaml}, start, user("Fix it\nnow"))
		parsetest.Equal(t, yaml, []any{s.Title, s.Untitled, len(s.Errors)}, want)
	}
	s := readKept(t, map[string]string{"workspace.yaml": "cwd: C:\\app\nbranch: dev\nupdated_at: 2020-01-01T00:00:00Z\n"}, nil, user("Hi"), ev("assistant.turn_start"))
	parsetest.Equal(t, "without a start", []any{s.ID, s.Cwd, s.Branch, s.UpdatedAt}, []any{sessionID, `C:\app`, "dev", timeOf(3)})
}

func TestProcess(t *testing.T) {
	lock, shutdown := map[string]string{"inuse.36.lock": "36"}, ev("session.shutdown")
	parsetest.Equal(t, "locked", readKept(t, lock, start).Process, 36)
	parsetest.Equal(t, "resumed", readKept(t, lock, start, shutdown, resume).Process, 36)
	parsetest.Equal(t, "closed", readKept(t, lock, start, shutdown).Process, parse.ProcessGone)
	parsetest.Equal(t, "no lock", readKept(t, nil, start).Process, 0)
	parsetest.Equal(t, "two locks", readKept(t, map[string]string{"inuse.36.lock": "", "inuse.40.lock": ""}, start).Process, 0)
}

func TestResumeAndListing(t *testing.T) {
	parsetest.Equal(t, "resume", readEvents(t).Resume.Commands, [][]string{{"copilot", "--resume=" + sessionID}})
	parsetest.Equal(t, "an odd id", readKept(t, nil, start.having("sessionId", "a; b")).Resume.Commands, nil)
	parsetest.Equal(t, "unlisted", []bool{readEvents(t, ev("session.shutdown")).Unlisted, readEvents(t, user("Hi")).Unlisted}, []bool{true, false})
}

var legacy = obj{
	"sessionId": sessionID, "startTime": timeOf(0),
	"chatMessages": []obj{
		{"role": "system", "content": "You are"},
		{"role": "user", "content": "<current_datetime>now</current_datetime>\n\n  Build it \n\n<reminder>Plan first</reminder>"},
		{"role": "assistant", "content": []obj{{"type": "text", "text": "Trying"}}, "tool_calls": []obj{
			{"id": "a", "function": obj{"name": "bash", "arguments": `{"command":"make"}`}},
			{"id": "b", "function": obj{"name": "str_replace_editor", "arguments": `{"command":"create","path":"/a","file_text":"x"}`}},
		}},
		{"role": "tool", "tool_call_id": "a", "content": "no rule\n<exited with exit code 2>"},
		{"role": "tool", "tool_call_id": "b", "content": "Refused"},
	},
	"timeline": []obj{{"callId": "b", "timestamp": timeOf(50), "result": obj{"type": "rejected"}}},
}

func legacyText() string {
	text, _ := json.MarshalIndent(legacy, "", "  ")
	return string(text)
}

func TestGenerations(t *testing.T) {
	home, events := t.TempDir(), lines(start, ev("session.import_legacy", "legacySession", legacy))
	document := parsetest.Write(t, home, legacyDir+"/session_"+sessionID+"_1.json", legacyText())
	parsetest.Conform(t, Format, document)
	for i, s := range []*parse.Session{
		parsetest.Read(t, Format, document),
		readAt(t, home, sessionsDir+"/"+sessionID+".jsonl", events),
		readAt(t, home, folder+eventsName, events),
	} {
		parsetest.Equal(t, "story", story(s), []string{
			"user:   Build it ", "assistant: Trying", "tool_call: bash", "tool_call: str_replace_editor", "tool_output: no rule", "tool_output: Refused",
		})
		calls := parsetest.Items(s, parse.ToolCall)
		parsetest.Equal(t, "calls", []any{calls[0].Command, calls[0].ExitCode, calls[1].Edits[0].Status}, []any{"make", new(2), parse.EditFailed})
		parsetest.Equal(t, "session", []any{s.ID, s.StartedAt, s.UpdatedAt, s.Copy}, []any{sessionID, timeOf(0), timeOf(50), parse.Copy{Of: "copilot:" + sessionID, Rank: int64(i + 1)}})
	}
}

func BenchmarkRead(b *testing.B) {
	events := []obj{start}
	for range 2000 {
		events = append(events, user("Read it"), usageRecord, use("c", "view", obj{"path": "a.go"}), result("c", strings.Repeat("package a\n", 400)))
	}
	content := lines(events...)
	path := parsetest.Write(b, b.TempDir(), folder+eventsName, content)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		if _, err := parse.Read(Format, &parse.Source{Path: path}); err != nil {
			b.Fatal(err)
		}
	}
}
