package opencode

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

const someTokens = `"tokens":{"input":10,"output":5,"reasoning":2,"cache":{"read":100,"write":20}}`
const noTokens = `"tokens":{"input":0,"output":0,"reasoning":0,"cache":{"read":0,"write":0}}`

func usage(input, cached, cacheWrite, output int64) *parse.Usage {
	return &parse.Usage{Input: &input, Cached: &cached, CacheWrite: &cacheWrite, Output: &output}
}

func synthetic(content string) string { return `{"synthetic":true,` + text1(content)[1:] }

var (
	shellAsked = said{"user", "", []string{synthetic("The following tool was executed by the user")}}
	shellRan   = said{"assistant", noTokens, []string{tool1("bash", `"status":"completed","input":{"command":"ls"},"output":"a.go\n"`)}}
)

func TestTitles(t *testing.T) {
	for saved, want := range map[string]string{
		"'Renamed'": "Renamed", "NULL": `"two words"`, "''": `"two words"`,
		"'New session - 2026-05-28T20:26:40.000Z'": `"two words"`, "'New session - timeout bug'": "New session - timeout bug",
	} {
		// `opencode run` adds the quotation marks, but so might a person.
		session := readSaved(t, session2("ses_a", user2(`"two words"`)), "UPDATE session_v2 SET title = "+saved)
		parsetest.Equal(t, saved, session.Title, want)
	}
}

func TestMessagesAreOrderedByTimeOrSequenceNotByID(t *testing.T) {
	wantOutline(t, readSaved(t, session1("ses_a", user1("one"), user1("two")),
		"UPDATE message SET id = 'a' WHERE id = 'ses_a_m1'; UPDATE part SET message_id = 'a' WHERE message_id = 'ses_a_m1'"),
		"1 user: one", "2 user: two")
	wantOutline(t, readSaved(t, session2("ses_a", user2("one"), user2("two")), "UPDATE session_message SET seq = 100 WHERE seq = 0"),
		"1 user: two", "2 user: one")
}

func TestSubagent(t *testing.T) {
	session := readSaved(t, session2("ses_a", user2(subagentPreface+"Look around."), user2("And here?")), "UPDATE session_v2 SET parent_id = 'ses_p'")
	wantOutline(t, session, "1 user agent: Look around.", "2 user: And here?")
	parsetest.Equal(t, "parent", session.Parent, "ses_p")
	parsetest.Equal(t, "resume", session.Resume, parse.Resume{})
}

func TestNoResumeCommandForAnIDThatCouldBeAnOption(t *testing.T) {
	parsetest.Equal(t, "resume", readKey(t, closedDatabase(t, schema2, session2("--help")), "--help").Resume, parse.Resume{})
}

func TestForkLeavesOutItsCopies(t *testing.T) {
	forked := fmt.Sprintf(" SET time_created = %d", epoch+2600)
	setBack := fmt.Sprintf(`"time":{"created":%d}`, epoch)
	for origin, session := range map[string]*parse.Session{
		"": readSaved(t, session1("ses_a", user1("copy"), reply1(text1("copy")).with(someTokens), user1("own"), reply1(text1("new")).with(someTokens)),
			"UPDATE session"+forked),
		"ses_o": readSaved(t, session2("ses_a", user2("copy"), reply2(text1("copy")).with(someTokens), user2("own"), reply2(text1("new")).with(someTokens).with(setBack)),
			"UPDATE session_v2"+forked+", fork_session_id = 'ses_o'"),
	} {
		parsetest.Equal(t, "items", outline(session)[1:], []string{"1 user: own", "1 assistant: new"})
		parsetest.Equal(t, "notice", strings.HasPrefix(outline(session)[0], "0 meta fork!"), true)
		parsetest.Equal(t, "usage", session.Usage, usage(10, 100, 20, 7))
		parsetest.Equal(t, "origin", session.ForkedFrom, origin)
		parsetest.Equal(t, "start", session.StartedAt, time.UnixMilli(epoch+2600).UTC())
	}
}

func TestUndo(t *testing.T) {
	edit := reply1(tool1("write", `"status":"completed","input":{"filePath":"a","content":"b"}`))
	talk := session1("ses_a", user1("one"), edit, user1("two"), edit, shellAsked, shellRan, user1("four"), waiting1.unfinished())
	for revert, want := range map[string]string{
		`{"messageID":"ses_a_m2","snapshot":"4b825d"}`: "false true true true  undone 0",
		`{"messageID":"ses_a_m2"}`:                     "false true true true   0", // outside git, files stay as they are
		`{"messageID":"ses_a_m5"}`:                     "false false true true   0",
		`{"messageID":"deleted"}`:                      "false false false false   1",
	} {
		session := readSaved(t, talk, "UPDATE session SET revert = "+quoted(revert))
		var got []any
		for _, turn := range session.Turns {
			got = append(got, turn.Withdrawn)
		}
		calls := parsetest.Items(session, parse.ToolCall)
		got = append(got, calls[0].Edits[0].Status, calls[1].Edits[0].Status, len(session.Pending))
		parsetest.Equal(t, revert, fmt.Sprintln(got...), want+"\n")
	}
}

func TestShellCommands(t *testing.T) {
	wantOutline(t, read1(t, shellAsked, shellRan), "1 user command: !ls\na.go")

	session := read2(t, said{role: "shell", fields: `"command":"make","exit":2,"output":{"output":"no rule\n"}`}, said{role: "synthetic", fields: `"text":"ran make"`})
	wantOutline(t, session, "1 user command: !make\nno rule", "1 meta context: ran make")
	command := session.Turns[0].Items[0]
	parsetest.Equal(t, "facts", []any{command.Command, command.Failed, *command.ExitCode, session.Working}, []any{"make", true, 2, false})
}

func TestCompactionStartsNoTurn(t *testing.T) {
	session := read1(t, user1("go"), said{"user", "", []string{`{"type":"compaction","auto":true}`}},
		reply1(text1("So far")).with(`"summary":true,`+someTokens),
		said{"user", "", []string{synthetic("Continue")}}, waiting1.unfinished()) // which is no ! command
	wantOutline(t, session, "1 user: go", "1 meta compaction!: So far", "1 meta context!: Continue", `1 tool_call bash: `+waitingInput)
	parsetest.Equal(t, "usage, without the unfinished request's", session.Usage, usage(10, 100, 20, 7).Plus(&parse.Usage{LowerBound: parse.AllLow}))

	session = read2(t, user2("go"), said{role: "compaction", fields: `"status":"completed","summary":"So far",` + someTokens})
	wantOutline(t, session, "1 user: go", "1 meta compaction!: So far")
	parsetest.Equal(t, "usage", session.Usage, usage(10, 100, 20, 7))
}

func TestFailuresAreToldOnce(t *testing.T) {
	session := read1(t, user1("go"), reply1().with(`"error":{"name":"APIError","data":{"message":"Overloaded"}},`+noTokens),
		user1("go"), reply1(text1("Well")).with(`"error":{"name":"MessageAbortedError","data":{"message":"aborted"}}`))
	wantOutline(t, session, "1 user: go", "1 meta error!: Overloaded", "2 user: go", "2 assistant: Well", "2 meta interrupted!: "+interruption)
	notices := parsetest.Items(session, parse.Meta)
	parsetest.Equal(t, "failed", []bool{notices[0].Failed, notices[1].Failed}, []bool{true, false})
	parsetest.Equal(t, "usage", session.Usage, nil)

	const failure = `"error":{"type":"provider.x","message":"Overloaded"}`
	failed := said{role: "idle", fields: `"outcome":"failed",` + failure}
	wantOutline(t, read2(t, user2("go"), reply2().with(failure), failed, user2("go"), failed, user2("go"), said{role: "idle", fields: `"outcome":"interrupted"`}),
		"1 user: go", "1 meta error!: Overloaded", "1 meta end of turn: failed", "2 user: go", "2 meta error!: Overloaded",
		"3 user: go", "3 meta interrupted!: "+interruption)
}

func TestAttachments(t *testing.T) {
	for _, session := range []*parse.Session{
		read1(t, said{"user", "", []string{text1("See"), synthetic("the file's text"),
			`{"type":"file","mime":"text/plain","filename":"a b.go","url":"file:///work/app/a%20b.go?start=3"}`,
			`{"type":"file","mime":"image/png","url":"data:image/png;base64,AAAA"}`,
			`{"type":"file","mime":"application/pdf","filename":"spec.pdf","url":"data:application/pdf;base64,BBBB"}`}}),
		read2(t, user2("See").with(`"files":[{"mime":"text/plain","data":"CCCC","name":"a b.go","source":{"uri":"file:///work/app/a%20b.go"}},
			{"mime":"image/png","data":"AAAA"},{"mime":"application/pdf","name":"spec.pdf","data":"BBBB"}]`)),
	} {
		prompt := session.Turns[0].Items[0]
		parsetest.Equal(t, "text", prompt.Content, "See")
		parsetest.Equal(t, "paths", prompt.Paths, []string{"/work/app/a b.go", "spec.pdf"})
		parsetest.Equal(t, "images", prompt.Images, []parse.Image{{MediaType: "image/png", Data: "AAAA"}})
	}
}

func TestRarerRecords(t *testing.T) {
	session := read1(t, said{"user", "", []string{`{"type":"subtask","command":"review","prompt":"Review it"}`}},
		reply1(`{"type":"retry","error":{"data":{"message":"Busy"}}}`, `{"type":"patch"}`, `{"type":"reasoning","text":" "}`, `{"type":"hologram"}`))
	wantOutline(t, session, "1 user command: /review\n\nReview it", "1 meta retry: Busy", `1 meta hologram: {"type":"hologram"}`)
	parsetest.Equal(t, "unknown", session.Unknown, map[string]int{"hologram": 1})

	session = readSaved(t, session2("ses_a", said{role: "model-switched", fields: `"model":{"id":"m3"}`}, said{role: "hologram"}),
		`INSERT INTO session_part VALUES ('m', 'ses_a', 0, 'text', 0, '{}')`)
	parsetest.Equal(t, "switch", outline(session)[0], "0 meta model: m3")
	parsetest.Equal(t, "unknown", session.Unknown, map[string]int{"hologram": 1, "unattached part": 1})
}

func TestAPromptsCopiesOfFilesAreNotKept(t *testing.T) {
	path := closedDatabase(t, schema1, session1("ses_a", user1("go").with(`"summary":{"title":"T","diffs":[{"before":"megabytes"}]}`)))
	session := readKey(t, path, "ses_a")
	wantOutline(t, session, "1 user: go")
	for _, text := range []string{session.Turns[0].Items[0].Raw, parsetest.Dump(t, Format, path, "ses_a")} {
		if !strings.Contains(text, `"summary":{"title":"T","diffs":null}`) {
			t.Error(text)
		}
	}
}

func TestOutputTokensIncludeReasoningOnce(t *testing.T) {
	total := func(n int) string { return fmt.Sprintf(`"tokens":{"total":%d,`, n) + someTokens[len(`"tokens":{`):] }
	streamed := fmt.Sprintf(`"time":{"created":%d,"streamed":%[1]d,"completed":%[1]d}`, epoch)
	const early1, early2 = "UPDATE session SET version = '1.1.65'", "UPDATE session_v2 SET version = '1.1.65'"
	for name, test := range map[string]struct {
		statements []string
		output     int64
	}{
		"1.1":                   {[]string{session1("ses_a", reply1().with(total(135))), early1}, 5},
		"1.1 without a total":   {[]string{session1("ses_a", reply1().with(someTokens)), early1}, 5},
		"1.1 resumed by 1.19":   {[]string{session1("ses_a", reply1().with(total(137))), early1}, 7},
		"1.19, with its repeat": {[]string{session1("ses_a", reply1(`{"type":"step-finish",`+total(137)+`}`).with(total(137)))}, 7},
		"2":                     {[]string{session2("ses_a", reply2().with(someTokens))}, 7},
		"1.1 converted by 2":    {[]string{session2("ses_a", reply2().with(someTokens)), early2}, 5},
		"1.1 resumed by 2":      {[]string{session2("ses_a", reply2().with(someTokens).with(streamed)), early2}, 7},
	} {
		session := readSaved(t, test.statements...)
		parsetest.Equal(t, name, session.Usage, usage(10, 100, 20, test.output))
		count := parsetest.Items(session, parse.TokenCount)[0]
		if count.ResponseID != "ses_a_m0" || count.Model == "" || count.Timestamp.IsZero() {
			t.Errorf("%s: %+v", name, count)
		}
	}
	parsetest.Equal(t, "missing counts", read2(t, reply2().with(`"tokens":{"input":3}`)).Usage, &parse.Usage{Input: new(int64(3))})
}
