package vscode

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestApprovalTable(t *testing.T) {
	const (
		type0   = `"isConfirmed":{"type":0}`
		type5   = `"isConfirmed":{"type":5}`
		ran     = `"terminalCommandState":{"timestamp":1}`
		asks    = `{"kind":"confirmation","title":"Go on?"}`
		noWait  = ""
		certain = "certain"
		perhaps = "perhaps"
	)
	alone := func(fields string, parts ...string) []string { return []string{ask("go", fields, parts...)} }
	for name, c := range map[string]struct {
		requests []string
		wait     string // of the call "make"
		failed   bool
	}{
		"not needed":              {alone(running, runs("make", approved)), noWait, false},
		"allowed, then stopped":   {alone(cancelled, runs("make", `"isConfirmed":{"type":4}`)), noWait, false},
		"true":                    {alone("", runs("make", `"isConfirmed":true`)), noWait, false},
		"type 0, no state":        {alone("", runs("make", type0)), perhaps, false},
		"type 0, running":         {alone(running, runs("make", type0)), perhaps, false},
		"type 0, needs input":     {alone(needsInput, runs("make", type0)), perhaps, false},
		"type 0, not last call":   {alone(running, runs("make", type0), runs("ls", approved)), noWait, true},
		"type 0, not a terminal":  {alone(running, calls("fetch", "make", type0)), noWait, true},
		"type 0, terminal state":  {alone(running, runs("make", type0, ran)), noWait, true},
		"type 0, with a result":   {alone(`"result":{}`, runs("make", type0)), noWait, true},
		"type 0, isCanceled":      {alone(`"isCanceled":true`, runs("make", type0)), noWait, true},
		"type 0, stopped":         {alone(cancelled, runs("make", type0)), noWait, true},
		"false":                   {alone("", runs("make", `"isConfirmed":false,"isComplete":true`)), noWait, true},
		"false, incomplete":       {alone("", runs("make", `"isConfirmed":false,"isComplete":false`)), perhaps, false},
		"type 5, needs input":     {alone(needsInput, runs("make", type5)), certain, false},
		"type 5, another waits":   {alone(needsInput, runs("make", type5), runs("ls", "")), noWait, true},
		"type 5, a question":      {alone(needsInput, runs("make", type5), asks), noWait, true},
		"type 5, running":         {alone(running, runs("make", type5, ran)), noWait, true},
		"missing, needs input":    {alone(needsInput, runs("make", `"isComplete":true`, `"autoApproveInfo":{}`)), certain, false},
		"missing, running":        {alone(running, runs("make", "")), noWait, false},
		"missing, complete":       {alone(complete, runs("make", "")), noWait, true},
		"missing, cancelled":      {alone(cancelled, runs("make", "")), noWait, true},
		"missing, failed":         {alone(`"modelState":{"value":3}`, runs("make", "")), noWait, true},
		"missing, not last":       {append(alone(needsInput, runs("make", "")), ask("next", complete)), noWait, true},
		"missing, old snapshot":   {alone("", runs("make", "")), certain, false},
		"missing, old and ended":  {alone(`"result":{}`, runs("make", "")), noWait, true},
		"missing, undone":         {alone(needsInput+`,"isHidden":true`, runs("make", "")), noWait, true},
		"two wait at once":        {alone(needsInput, runs("make", ""), runs("ls", "")), certain, false},
		"no data, alone":          {alone(needsInput, calls("fetch", "make")), certain, false},
		"no data, another has it": {alone(needsInput, calls("fetch", "make"), runs("ls", "")), noWait, false},
	} {
		t.Run(name, func(t *testing.T) {
			session, wait := readRequests(t, c.requests...), noWait
			for _, p := range session.Pending {
				if p.CallID == "make" {
					wait = map[bool]string{true: certain, false: perhaps}[p.Certain]
				}
			}
			parsetest.Equal(t, "wait", wait, c.wait)
			parsetest.Equal(t, "failed", session.Turns[0].Items[1].Failed, c.failed)
		})
	}
}

func TestWaitSaysWhatWhereAndWhy(t *testing.T) {
	const (
		message = `"invocationMessage":{"value":"Running ` + "`make`" + `"},"startedAt":1780000002000`
		cwd     = `"cwd":{"scheme":"file","path":"/c:/src"}`
	)
	for name, c := range map[string]struct{ part, command, cwd, reason string }{
		"plain": {runs("make", message, cwd), "make", `c:\src`, "Running make"},
		"cd prefix": {
			runs("cd api && make", "", cwd, `"confirmation":{"commandLine":"make","cwdLabel":"/src/api"},"intention":"Build it"`),
			"make", "/src/api", "Build it",
		},
		"label as a URI": {
			runs("make", message, `"confirmation":{"cwdLabel":{"scheme":"file","path":"/src"},"message":"Writes files"}`),
			"make", "/src", "Writes files",
		},
		"outside the sandbox": {runs("make", message, `"requestUnsandboxedExecutionReason":"Needs Docker"`), "make", "", "Needs Docker"},
		"another tool": {
			calls("mcp_db_query", "q", `"invocationMessage":"Run a query","toolSpecificData":{"kind":"input","rawInput":{"sql":"drop table a"}}`),
			"", "", "Run a query\nsql: drop table a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			session := readRequests(t, ask("go", needsInput, c.part))
			call := session.Turns[0].Items[1]
			parsetest.Equal(t, "pending", session.Pending, []parse.Pending{{
				CallID: call.CallID, Tool: call.Name, Command: c.command, Cwd: c.cwd, Reason: c.reason, Certain: true, Turn: 1, Seq: 2,
			}})
			parsetest.Equal(t, "working", session.Working, true)
		})
	}
}

func TestQuestions(t *testing.T) {
	const (
		questions = `"kind":"questionCarousel","questions":[
{"id":"db","title":"Database","message":"Which database?","options":[{"label":"SQLite","value":"a"},{"label":"Postgres","value":"b"}]},
{"id":"name","title":"What name?"}]`
		asked = "Which database?\nOptions: SQLite, Postgres"
	)
	for name, c := range map[string]struct{ part, text, reason string }{
		"open carousel": {object(questions), asked + "\n\nWhat name?", "Which database?\nWhat name?"},
		"answered, though isUsed is stale": {
			object(questions, `"isUsed":false,"data":{"db":{"selectedValues":["b"],"freeformValue":"v17"},"name":"shop"}`),
			asked + "\nAnswer: Postgres, v17\n\nWhat name?\nAnswer: shop", "",
		},
		"confirmation": {
			`{"kind":"confirmation","title":"Continue?","message":{"value":"See [settings](command:open)."},"data":{"x":1},"buttons":["Yes","No"]}`,
			"Continue?\nSee settings.\nOptions: Yes, No", "Continue?\nSee settings.",
		},
		"open elicitation":     {`{"kind":"elicitationSerialized","title":"Port?","state":"rejected"}`, "Port?", "Port?"},
		"accepted elicitation": {`{"kind":"elicitationSerialized","title":"Port?","state":"accepted","acceptedResult":{"port":80}}`, "Port?\n\nAnswer: accepted, 80", ""},
		"plan":                 {`{"kind":"planReview","title":"Plan","content":"1. Test"}`, "Plan\n1. Test", "Plan\n1. Test"},
	} {
		t.Run(name, func(t *testing.T) {
			session := readRequests(t, ask("go", needsInput, c.part))
			item := session.Turns[0].Items[1]
			parsetest.Equal(t, "item", []any{item.Name, item.Content, item.Notice}, []any{"question", c.text, true})
			want := parse.Pending{Tool: "question", Reason: c.reason, Certain: true, Question: true, Turn: 1, Seq: 2}
			if c.reason == "" {
				want.Reason, want.Certain, want.Seq = "The chat needs input, but the file does not say for what.", false, 3
			}
			parsetest.Equal(t, "pending", session.Pending, []parse.Pending{want})
			parsetest.Equal(t, "pending after the end", readRequests(t, ask("go", complete, c.part)).Pending, nil)
		})
	}
}
