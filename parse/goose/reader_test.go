package goose

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

const (
	fixtures = "../../testdata/goose/sessions/"
	mainDump = fixtures + "20261010_1.jsonl"
	oldFile  = fixtures + "20250615_170640.jsonl"
)

// obj is a JSON object: a message, or a part of one.
type obj map[string]any

// from returns a message. A string stands for a block of text.
func from(role string, blocks ...any) obj {
	for i, block := range blocks {
		if text, isText := block.(string); isText {
			blocks[i] = obj{"type": "text", "text": text}
		}
	}
	return obj{"role": role, "created": 1790000000, "content": blocks}
}

func hidden(message obj) obj { return parsetest.With(message, "metadata", obj{"userVisible": false}) }

func request(id, tool string, args obj) obj {
	return from("assistant", obj{"type": "toolRequest", "id": id, "toolCall": obj{"status": "success", "value": obj{"name": tool, "arguments": args}}})
}

func response(id, text string) obj {
	return from("user", obj{"type": "toolResponse", "id": id, "toolResult": obj{"status": "success", "value": []obj{{"type": "text", "text": text}}}})
}

func readMessages(t *testing.T, messages ...obj) *parse.Session {
	t.Helper()
	text := `{"working_dir":"/app","description":"","message_count":0}` + "\n"
	for _, message := range messages {
		line, err := json.Marshal(message)
		if err != nil {
			t.Fatal(err)
		}
		text += string(line) + "\n"
	}
	return parsetest.Read(t, Format, parsetest.Write(t, t.TempDir(), "s.jsonl", text))
}

func TestTheFixture(t *testing.T) {
	s := parsetest.Read(t, Format, mainDump)
	parsetest.Equal(t, "the header", []any{s.Title, s.Cwd, s.Resume.Commands, s.Working, s.AutoApproves},
		[]any{"Ferry departure order", "/home/dev/ferry", [][]string{{"goose", "session", "--resume", "--session-id", "20261010_1"}}, false, false})
	parsetest.Equal(t, "usage", s.Usage, &parse.Usage{Input: new(int64(450)), Cached: new(int64(7200)), CacheWrite: new(int64(1350)), Output: new(int64(360))})
	parsetest.Equal(t, "the last turn's requests", len(parsetest.Items(&parse.Session{Turns: s.Turns[2:]}, parse.TokenCount)), 2)
	calls, outputs := parsetest.Items(s, parse.ToolCall), parsetest.Contents(s, parse.ToolOutput)
	parsetest.Equal(t, "the failure", []any{calls[0].Failed, *calls[0].ExitCode, outputs[0]},
		[]any{true, 1, "FAILED test_times.py::test_order - assert False\n1 failed, 5 passed in 0.04s"})
	parsetest.Equal(t, "the plan", calls[1].Plan, []parse.Step{parse.NewStep("Find the cause", "completed"), parse.NewStep("Sort by minutes", "")})
	parsetest.Equal(t, "the edit", calls[2].Edits, []parse.Edit{
		parse.EditFromDiff("/home/dev/ferry/times.py", "@@\n-    return sorted(times)\n+    return sorted(times, key=minutes)\n"),
	})
	parsetest.Equal(t, "the rest", []any{calls[3].Child, calls[6].Failed, len(s.Turns[0].Items[0].Images)}, []any{"20261010_2", true, 1})

	child := parsetest.Read(t, Format, fixtures+"20261010_2.jsonl")
	parsetest.Equal(t, "the sub-agent", []any{child.Parent, child.Title, child.Turns[0].Items[0].Origin},
		[]any{"20261010_1", "Find the callers of departures().", parse.FromAgent})
}

func TestAFileOfTheFirstReleases(t *testing.T) {
	s := parsetest.Read(t, Format, oldFile)
	call := parsetest.Items(s, parse.ToolCall)[0]
	parsetest.Equal(t, "the session", []any{s.ID, s.Title, *s.Usage, call.Command, call.Edits[0].Added, parsetest.Contents(s, parse.ToolOutput)},
		[]any{"20250615_170640", "Fare for bicycles", parse.Usage{Input: new(int64(4000)), Output: new(int64(120))}, "", 1, []string{"The file has been edited."}})
}

func TestWhoSpoke(t *testing.T) {
	s := readMessages(t,
		from("user", "/tmp is full"), hidden(from("user", "A summary")), hidden(from("assistant", "A note")), hidden(from("user", "/tmp is full")),
		from("assistant", "It is not."), hidden(from("user", "Go on")), from("assistant", "Ran into this error: Timed out."),
		from("user", "/compact"), from("assistant", "Compaction complete"),
		from("user", "/tidy up"), hidden(from("user", "The recipe")), from("assistant", "Tidied."))
	parsetest.Equal(t, "items", parsetest.Story(s), []string{
		"user: /tmp is full", "[compaction]: A summary", "assistant: It is not.", "client: Go on", "[error]: Timed out.",
		"command: /compact", "[notice]: Compaction complete", "command: /tidy up", "assistant: Tidied.",
	})
}

func TestAResultBeforeItsCall(t *testing.T) {
	run := request("c", "shell", obj{"command": "ls"})
	s := readMessages(t, from("user", "Go"), response("c", "first"), run, response("c", "second"), run, response("lost", "third"))
	var got []string
	for _, item := range s.Turns[0].Items[1:] {
		got = append(got, item.CallID+" "+item.Content)
	}
	parsetest.Equal(t, "items", got, []string{`c {"command":"ls"}`, "c first", `c~2 {"command":"ls"}`, "c~2 second", " third"})
}

func TestWaits(t *testing.T) {
	action := func(data obj) obj { return from("assistant", obj{"type": "actionRequired", "data": data}) }
	run := request("c", "shell", obj{"command": "ls"})
	waits := readMessages(t, from("user", "Go"), run, action(obj{"actionType": "toolConfirmation", "id": "c"})).Pending
	parsetest.Equal(t, "an approval", []any{waits[0].Command, waits[0].Certain}, []any{"ls", true})
	waits = readMessages(t, from("user", "Go"), action(obj{"actionType": "elicitation", "message": "Which?"})).Pending
	parsetest.Equal(t, "a question", []any{waits[0].Reason, waits[0].Question}, []any{"Which?", true})
	parsetest.Equal(t, "an abandoned call", readMessages(t, from("user", "Go"), run, from("user", "Stop")).Pending, nil)
}

func TestADiffOfSeveralFiles(t *testing.T) {
	const diff = "--- a/a.go\n+++ b/a.go\n@@ -1 +1 @@\n-a\n+b\ndiff --git a/lib/b.go b/lib/b.go\n--- /dev/null\n+++ b/lib/b.go\n@@ -0,0 +1 @@\n+c\n"
	s := readMessages(t, request("c", "developer__text_editor", obj{"command": "str_replace", "path": "/app", "diff": diff}), response("c", "Done"))
	parsetest.Equal(t, "edits", parsetest.Items(s, parse.ToolCall)[0].Edits, []parse.Edit{
		{Path: "/app/a.go", Diff: "@@ -1 +1 @@\n-a\n+b\n", Added: 1, Removed: 1}, {Path: "/app/lib/b.go", Op: parse.OpCreate, Diff: "@@ -0,0 +1 @@\n+c\n", Added: 1},
	})
}

func TestRoots(t *testing.T) {
	for _, c := range []struct{ system, variable, want string }{
		{"linux", "", "/h/.local/share/goose/sessions"},
		{"darwin", "XDG_DATA_HOME", "/moved/goose/sessions"},
		{"windows", "APPDATA", "/moved/Block/goose/data/sessions"},
		{"windows", "GOOSE_PATH_ROOT", "/moved/data/sessions"},
	} {
		found := roots(parse.Env{OS: c.system, Home: "/h", Getenv: func(name string) string { return map[string]string{c.variable: "/moved"}[name] }})
		parsetest.Equal(t, c.system, filepath.ToSlash(found[0].Dir), c.want)
	}
}

func FuzzRead(f *testing.F) { parsetest.Fuzz(f, Format, mainDump, oldFile) }
