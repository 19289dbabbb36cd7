package gemini

import (
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestWhoSpeaks(t *testing.T) {
	const attached = "\n--- Content from referenced files ---\nContent from @a.go:\npackage a\n--- End of content ---"
	for name, c := range map[string]struct {
		message obj
		want    []string
	}{
		"session context":       {user("u", "<session_context>\nLinux\n</session_context>"), nil},
		"unclosed context":      {user("u", "<hook_context>Be brief"), nil},
		"editor context":        {user("u", "Here is the user's editor context as a JSON object. {}"), nil},
		"a hook, then a prompt": {user("u", "<hook_context>Be brief</hook_context>\n\nHello"), []string{"user: Hello"}},
		"a prompt, then a hook": {user("u", "Hello", "<hook_context>Be brief</hook_context>"), []string{"user: Hello"}},
		"a tag in a prompt":     {user("u", "What is <session_context>?"), []string{"user: What is <session_context>?"}},
		"display content":       {user("u", "A long template").with("displayContent", []obj{{"text": "/review"}}), []string{"user: /review"}},
		"a file in a string":    {message("u", "user", "See @a.go"+attached), []string{"user: See @a.go"}},
		"a command":             {user("u", commandStart+"cat a.md"+commandResult+"```go\n```\n```"), []string{"command: !cat a.md\n```go\n```"}},
		"a PDF":                 {message("u", "user", []obj{{"inlineData": obj{"mimeType": "application/pdf"}}}), []string{"user: [attachment: application/pdf]"}},
		"an error":              {message("e", "error", `[API Error: {"error":{"message":"{\"error\":{\"message\":\"Quota spent\"}}"}}]`+"\nWait."), []string{"[error]: API error: Quota spent\nWait."}},
		"a plain error":         {message("e", "error", "[API Error: fetch failed]"), []string{"[error]: API error: fetch failed"}},
		"a reply in parts": {
			message("r", "gemini", []obj{{"text": "Hm", "thought": true}, {"text": "Wait"}, {"functionCall": obj{"id": "c", "name": "glob"}}}),
			[]string{"thought: Hm", "assistant: Wait", "tool_call: glob"},
		},
	} {
		parsetest.Equal(t, name, story(readLog(t, c.message)), c.want)
	}
	prompt := readLog(t, user("u", "See @a.go", "\n"+mentionedFiles, "\nContent from @a.go:\n", "package a")).Turns[0].Items[0]
	parsetest.Equal(t, "mention", []any{prompt.Content, prompt.Paths}, []any{"See @a.go", []string{project + "/a.go"}})
}

func TestImages(t *testing.T) {
	picture := obj{"inlineData": obj{"mimeType": "image/png", "data": "cGljdHVyZQ=="}}
	call := done("c", "read_file", nil, "").with("result", []obj{responsePart("c", "output", "Binary content"), picture})
	messages := []obj{message("u", "user", []obj{picture}), reply("r", "", call)}
	for name, content := range map[string]string{"a.jsonl": lines(start) + lines(messages...), "a.json": document(start, messages...)} {
		src := &parse.Source{Path: parsetest.Write(t, t.TempDir(), name, content)}
		s := parsetest.Read(t, Format, src.Path)
		if err := src.InlineImages(s); err != nil {
			t.Fatal(err)
		}
		for _, kind := range []parse.Type{parse.User, parse.ToolOutput} {
			parsetest.Equal(t, name, parsetest.Items(s, kind)[0].Images, []parse.Image{{MediaType: "image/png", Data: "cGljdHVyZQ=="}})
		}
	}
}

func TestWorkingAndWaiting(t *testing.T) {
	ls := obj{"command": "ls"}
	waiting, finished := reply("r", "", scheduled("c", shellTool, ls)), reply("r", "", done("c", shellTool, ls, "Output: a"))
	echo := message("echo", "user", []obj{responsePart("c", "output", "Output: a")})
	for name, c := range map[string]struct {
		then    []obj
		working bool
		waits   int
	}{
		"a prompt":             {nil, true, 0},
		"a reply":              {[]obj{reply("r", "Done")}, false, 0},
		"calls to come":        {[]obj{reply("r", "")}, true, 0},
		"a scheduled call":     {[]obj{waiting, set("lastUpdated", second(5))}, true, 1},
		"a finished call":      {[]obj{waiting, finished, echo}, true, 0},
		"a refused call":       {[]obj{reply("r", "", scheduled("c", shellTool, ls).with("status", "cancelled")), echo}, false, 0},
		"a later prompt":       {[]obj{waiting, user("u2", "Never mind")}, true, 0},
		"a cancelled request":  {[]obj{waiting, message("i", "info", "Request cancelled.")}, false, 0},
		"a resume":             {[]obj{waiting, set("sessionId", sessionID)}, false, 0},
		"a resume's responses": {[]obj{finished, set("sessionId", sessionID), echo.with("id", "r_response")}, false, 0},
		"a rewind":             {[]obj{waiting, rewind("u")}, false, 0},
		"a ! command":          {[]obj{reply("r", "Done"), user("u2", commandStart+"ls"+commandResult+"a\n```")}, false, 0},
	} {
		s := readLog(t, append([]obj{user("u", "Go")}, c.then...)...)
		parsetest.Equal(t, name, []any{s.Working, len(s.Pending)}, []any{c.working, c.waits})
	}
}

func TestWhatWaits(t *testing.T) {
	s := readLog(t, user("u", "Go"), reply("r", "",
		scheduled("a", shellTool, obj{"command": "make", "description": "Build", "dir_path": "web"}),
		scheduled("b", questionTool, obj{"questions": []obj{{"question": "Which port?"}}}),
		scheduled("c", writeTool, obj{"file_path": "a.go"}),
	))
	parsetest.Equal(t, "pending", s.Pending, []parse.Pending{
		{CallID: "a", Tool: shellTool, Command: "make", Cwd: project + "/web", Reason: "Build", Since: second(1), Turn: 1, Seq: 2, LikelyAfter: 130 * time.Second},
		{CallID: "b", Tool: questionTool, Cwd: project, Reason: "Which port?", Question: true, Since: second(1), Turn: 1, Seq: 3},
		{CallID: "c", Tool: writeTool, Cwd: project, Reason: "write_file a.go", Since: second(1), Turn: 1, Seq: 4},
	})
}

func TestAPromptAfterContextKeepsItsSpace(t *testing.T) {
	s := readLog(t, user("u", "<hook_context>x</hook_context>\n\n    x := 1\n\n"))
	parsetest.Equal(t, "prompts", parsetest.Contents(s, parse.User), []string{"    x := 1\n\n"})
}
