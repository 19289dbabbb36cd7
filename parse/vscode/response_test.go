package vscode

import (
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestMarkdownIsJoined(t *testing.T) {
	const (
		file  = `{"scheme":"file","path":"/src/a.go"}`
		block = `{"kind":"codeblockUri","uri":` + file + `}`
		stop  = `{"kind":"undoStop"}`
	)
	refers := func(fields string) string { return `{"kind":"inlineReference",` + fields + `}` }
	fence, group := says("\n```\n"), editGroup("/src/a.go", batch(1, 1, 1, 1, "x"))
	for name, c := range map[string]struct {
		parts []string
		want  []string
	}{
		"references": {[]string{
			says("See "), refers(`"inlineReference":` + file), says(", "), refers(`"inlineReference":{"uri":` + file + `,"range":{}}`), says(", "),
			refers(`"inlineReference":{"name":"Run","kind":11,"location":{}}`), says(" and "), refers(`"name":"a.go#L3","inlineReference":` + file),
		}, []string{"See `a.go`, `a.go`, `Run` and `a.go#L3`"}},
		"a reference in code":     {[]string{says("`go run "), refers(`"inlineReference":` + file), says("`")}, []string{"`go run a.go`"}},
		"a link without a label":  {[]string{says("In [](file:///src/my%20a.go).")}, []string{"In `my a.go`."}},
		"across bookkeeping":      {[]string{says("One "), stop, `{"kind":"thinking","value":[]}`, says("line")}, []string{"One line"}},
		"not across a call":       {[]string{says("One"), runs("ls", approved), says("Two")}, []string{"One", "Two"}},
		"an edit's fence":         {[]string{says("Fixing."), says("\n````\n"), stop, block, says("\n````\n"), group, says("Done.")}, []string{"Fixing.\n\nDone."}},
		"a fence around the edit": {[]string{fence, block, group, fence}, nil},
		"fences run together":     {[]string{says("A\n```\n"), block, group, says("\n```\n\n```\n"), block, group, says("\n```\nB")}, []string{"A\n\nB"}},
		"a fence not yet closed":  {[]string{says("Fixing."), fence, block}, []string{"Fixing."}},
		"a real block before":     {[]string{says("```\nold\n```"), fence, block, fence, group}, []string{"```\nold\n```"}},
		"a block with code":       {[]string{says("```go\n"), block, says("x := 1\n```")}, []string{"```go\nx := 1\n```"}},
		"other shapes":            {[]string{`"Bare "`, `{"kind":"markdownVuln","content":{"value":"text"}}`}, []string{"Bare text"}},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, readRequests(t, ask("go", complete, c.parts...)), parse.Assistant, c.want...)
		})
	}
}

func TestThoughtsAndOtherParts(t *testing.T) {
	session := readRequests(t, ask("go", complete,
		`{"kind":"thinking","value":"Hmm."}`, `{"kind":"thinking","value":""}`, `{"kind":"thinking","value":["One.","Two."]}`,
		`{"kind":"progressTaskSerialized","content":{"value":"$(sync~spin) Sorting **all** tools&nbsp;\\(3\\)"}}`,
		`{"kind":"warning","content":{"value":"Low on quota"}}`,
		`{"kind":"hook","stopReason":"No pushing"}`, `{"kind":"hologram","value":"not a reply"}`,
	))
	expect(t, session, parse.Thought, "Hmm.", "One.\n\nTwo.")
	expect(t, session, parse.Assistant)
	expect(t, session, parse.Meta, "Sorting all tools (3)", "Low on quota", "No pushing", `{"kind":"hologram","value":"not a reply"}`)
	parsetest.Equal(t, "notices", each(session, parse.Meta, func(it parse.Item) bool { return it.Notice }), []bool{false, true, true, false})
	parsetest.Equal(t, "unknown", session.Unknown, map[string]int{"hook": 1, "hologram": 1})
}

func TestOldShapes(t *testing.T) {
	session := readFile(t, t.TempDir(), "old.json", `{"version":2,"creationDate":1700000000000,"lastMessageDate":1700000009000,"computedTitle":"Old",
		"requests":[{"message":"one","response":"first"},{"message":"two","response":{"value":"second"}},{"message":"three","isCanceled":true}]}`)
	expect(t, session, parse.User, "one", "two", "three")
	expect(t, session, parse.Assistant, "first", "second")
	expect(t, session, parse.Meta, "The request was cancelled.")
	parsetest.Equal(t, "session", []any{session.Title, session.UpdatedAt.Sub(session.StartedAt), session.Working}, []any{"Old", 9 * time.Second, false})
}

func TestExport(t *testing.T) {
	const ended = `"result":{"timings":{"totalElapsed":5000},"metadata":{"cacheKey":"file:///home/dev/shop"}}`
	session := readFile(t, t.TempDir(), "my chat.json", `{"responderUsername":"Copilot","requests":[`+ask("one", ended)+`]}`)
	parsetest.Equal(t, "names", []string{session.ID, session.Title, session.Cwd, session.Alias}, []string{"my chat", "one", "/home/dev/shop", ""})
	parsetest.Equal(t, "times", []int64{session.StartedAt.UnixMilli(), session.UpdatedAt.UnixMilli()}, []int64{1780000001000, 1780000006000})
}

func TestSnapshotCutShort(t *testing.T) {
	whole := "{\"creationDate\":1,\n\"requests\":[" + ask("one", complete, says("first")) + "," + ask("two", "", says("second"), runs("make", "")) + "]}"
	session := readFile(t, t.TempDir(), "cut.json", whole[:len(whole)-12])
	expect(t, session, parse.Assistant, "first", "second")
	parsetest.Equal(t, "broken lines", errorLines(session), []int{2})
	parsetest.Equal(t, "pending", session.Pending, nil)
}

func TestEndings(t *testing.T) {
	session := readRequests(t,
		ask("failed", `"result":{"errorDetails":{"message":"Rate limited. [Learn more](https://example.com)"}}`),
		ask("stopped", cancelled+`,"result":{"errorDetails":{"code":"canceled","message":"Canceled"}}`),
		ask("silent", `"modelState":{"value":3}`),
	)
	expect(t, session, parse.Meta, "Rate limited. Learn more", "The request was cancelled.", "The request failed.")
	parsetest.Equal(t, "failed", each(session, parse.Meta, func(it parse.Item) bool { return it.Failed }), []bool{true, false, true})
}

func TestPromptsThatAreNotOrdinary(t *testing.T) {
	session := readRequests(t,
		ask("typed", `"hiddenFromTranscript":false`), ask("retry", `"confirmation":"Try Again"`), ask("notice", `"isSystemInitiated":true`),
		`{"message":{"text":"/fix","parts":[{"kind":"subcommand"}]}}`,
		ask("old undo", `"isHidden":true`), ask("undo", `"shouldBeRemovedOnSend":{"requestId":"undo"}`), ask("hidden", `"hiddenFromTranscript":true`),
	)
	parsetest.Equal(t, "origins", each(session, parse.User, func(it parse.Item) parse.Origin { return it.Origin }),
		[]parse.Origin{"", parse.FromClient, parse.FromClient, parse.FromCommand, "", "", ""})
	for _, turn := range session.Turns {
		parsetest.Equal(t, turn.Items[0].Content+" is withdrawn", turn.Withdrawn, turn.ID > 4)
	}
}

func TestTokensAndModels(t *testing.T) {
	const lastRound = `"promptTokens":900,"outputTokens":5`
	session := readRequests(t,
		ask("both", `"responseId":"r1","modelId":"copilot/auto","completionTokens":96,"modelState":{"value":1,"completedAt":1780000009000},
"result":{"metadata":{"resolvedModel":"gpt-5",`+lastRound+`}}`),
		ask("one round", `"modelId":"copilot/gpt-4o","result":{"metadata":{"toolCallRounds":[{}],`+lastRound+`}}`),
		ask("two rounds", `"result":{"metadata":{"toolCallRounds":[{},{}],`+lastRound+`}}`),
		ask("routed", `"modelId":"copilot/auto","completionTokens":1`, `{"kind":"autoModeResolution","resolvedModel":"gpt-5-mini"}`),
	)
	parsetest.Equal(t, "counts", each(session, parse.TokenCount, func(it parse.Item) []any {
		return []any{it.ResponseID, it.Model, *it.Usage.Output, it.Timestamp.Unix()}
	}), [][]any{
		{"r1", "gpt-5", int64(96), int64(1780000009)},
		{"one round", "gpt-4o", int64(5), int64(1780000001)},
		{"routed", "gpt-5-mini", int64(1), int64(1780000001)},
	})
	parsetest.Equal(t, "usage", session.Usage, &parse.Usage{Output: new(int64(102))})
	parsetest.Equal(t, "usage with no counts", readRequests(t, ask("none", complete)).Usage, nil)
}

func TestAttachmentsAndImages(t *testing.T) {
	const png, png64 = "\x89PNG\r\n\x1a\n", "iVBORw0KGgo="
	request := ask("look", `"variableData":{"variables":[
{"kind":"file","value":{"scheme":"vscode-remote","authority":"wsl+ubuntu","path":"/src/a.go","fsPath":"\\src\\a.go"}},
{"kind":"promptFile","automaticallyAdded":true,"value":{"scheme":"file","path":"/src/AGENTS.md"}},
{"kind":"paste","code":"panic: boom"},
{"kind":"image","mimeType":"image/png","value":{"$base64":"`+png64+`"}},
{"isImage":true,"value":{"0":137,"1":80,"2":78,"3":71,"4":13,"5":10,"6":26,"7":10}},
{"kind":"image","value":{"type":"Buffer","data":[137,80,78,71,13,10,26,10]}},
{"kind":"image","name":"Lost","value":{}}]}`,
		calls("mcp_shot", "shot", approved, `"resultDetails":{"output":[{"mimeType":"image/png","value":"`+png64+`"},{"mimeType":"application/pdf","value":"JVBE"}]}`))
	for name, content := range map[string]string{
		"log.jsonl":     "\uFEFF" + base() + "\n  " + appendRequest(request) + "\n",
		"snapshot.json": `{"creationDate":1,"requests":[` + request + `]}`,
	} {
		src := &parse.Source{Path: parsetest.Write(t, t.TempDir(), name, content)}
		session := parsetest.Read(t, Format, src.Path)
		prompt := session.Turns[0].Items[0]
		parsetest.Equal(t, "paths", prompt.Paths, []string{"/src/a.go"})
		expect(t, session, parse.Meta, "panic: boom", "Lost (not saved in the chat)")
		expect(t, session, parse.ToolOutput, "[application/pdf data, not shown]")

		images := append(prompt.Images, parsetest.Items(session, parse.ToolOutput)[0].Images...)
		parsetest.Equal(t, "images", len(images), 4)
		parsetest.Equal(t, "the first stays in the file", images[0].Data == "", strings.HasSuffix(name, ".jsonl"))
		for _, image := range images {
			image, _ = src.Inline(image)
			bytes, _ := image.Bytes()
			parsetest.Equal(t, "image", []string{image.MediaType, string(bytes)}, []string{"image/png", png})
		}
	}
}
