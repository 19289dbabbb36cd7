package portable_test

import (
	"encoding/json"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/parse/parsetest"
	"turnlog/parse/portable"
)

const fixture = "../../testdata/portable/seed-swap.turnlog.json"

// read opens text as a file named on the command line.
func read(t *testing.T, text string) *parse.Session {
	t.Helper()
	src := &parse.Source{Path: parsetest.Write(t, t.TempDir(), "chat.turnlog.json", text)}
	format, err := agents.Detect(src, "")
	if format != portable.Format {
		t.Fatalf("not recognised (%v): %.200s", err, text)
	}
	return parsetest.Read(t, format, src.Path)
}

func withItems(items ...string) string {
	return "{\"turns\":[{\"items\":[\n" + strings.Join(items, ",\n") + "\n]}]}"
}

func encode(t *testing.T, session *parse.Session) string {
	t.Helper()
	text, err := json.MarshalIndent(session, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestFixture(t *testing.T) {
	session := parsetest.Read(t, portable.Format, fixture)
	parsetest.Equal(t, "agent", session.Agent, "aider")
	parsetest.Equal(t, "usage", session.Usage, &parse.Usage{Input: new(int64(3530)), Cached: new(int64(3072)), Output: new(int64(240))})
	calls := parsetest.Items(session, parse.ToolCall)
	parsetest.Equal(t, "counts", []int{calls[0].Edits[0].Added, calls[0].Edits[0].Removed, *calls[1].ExitCode}, []int{3, 1, 0})
}

func FuzzRead(f *testing.F) { parsetest.Fuzz(f, portable.Format, fixture) }

func TestEveryExportReadsBackEqual(t *testing.T) {
	seen := map[string]bool{}
	err := filepath.WalkDir("../../testdata", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !agents.Claimed(path) {
			return err
		}
		src := &parse.Source{Path: path}
		format, err := agents.Detect(src, "")
		if err != nil {
			return err
		}
		seen[format.Name] = true
		session := parsetest.Read(t, format, path)
		if err := src.InlineImages(session); err != nil {
			return err
		}
		back := read(t, encode(t, session))
		session.Resume, session.Alias = parse.Resume{}, ""
		parsetest.Equal(t, path, encode(t, back), encode(t, session))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	parsetest.Equal(t, "formats tried", len(seen), len(agents.All))
}

func TestFieldsThatTheFixturesLackReadBackEqual(t *testing.T) {
	format := &parse.Format{Read: func(_ *parse.Source, b *parse.Builder) error {
		b.ID, b.Agent, b.Parent, b.ForkedFrom, b.Working, b.Unlisted = "id", "other", "p", "f", true, true
		b.Continues, b.Repository, b.Folders, b.Scripted, b.AutoApproves = "c", "https://example.com/shop.git", []string{"/lib"}, true, true
		b.AddUnknown(&parse.Record{}, "hologram", "?")
		b.SetBranch("main")
		b.Add(parse.Item{Type: parse.ToolCall, Proposal: &parse.Proposal{Text: "# Plan", Verdict: parse.Refused, Reason: "Too much"}})
		b.SetBranch("fix")
		b.Add(parse.Item{Type: parse.ToolCall, Questions: []parse.Question{{Text: "Which?", Options: []parse.Option{{Label: "A"}}, Answers: []string{"A"}}}})
		b.Add(parse.Item{Type: parse.User, Content: strings.Repeat("long ", 50), Images: []parse.Image{{MediaType: "image/png", Data: "AAAA"}}}).SetWithdrawn(true)
		b.Add(parse.Item{Type: parse.Meta, Content: "Which?", Line: 7}).Wait(parse.Pending{Question: true, Certain: true, Reason: "Which?"})
		b.Add(parse.Item{Type: parse.User, Content: "\x1b[1m\u2028</script>"})
		b.Broken(9, "invalid JSON")
		return nil
	}}
	text := encode(t, parsetest.Read(t, format, "invented"))
	parsetest.Equal(t, "session", encode(t, read(t, text)), text)
	parsetest.Equal(t, "an empty session", read(t, `{"id":"x","agent":"codex","turns":[]}`).Agent, "codex")
}

func TestTheLeastThatAConverterMustWrite(t *testing.T) {
	session := read(t, withItems(`{"content":"Hi","type":"user"}`, `{"type":"assistant","content":"Hello","extra":[1]}`, `{"type":"user","content":"Bye"}`))
	parsetest.Equal(t, "header", []string{session.ID, session.Agent, session.Title}, []string{"chat", "turnlog", "Hi"})
	parsetest.Equal(t, "turns", []int{session.Turns[0].ID, session.Turns[1].ID}, []int{1, 2})
	parsetest.Equal(t, "errors", session.Errors, nil)
	parsetest.Equal(t, "usage", session.Usage, nil)
}

func TestABranchHoldsUntilTheNext(t *testing.T) {
	session := read(t, withItems(`{"type":"user","branch":"main"}`, `{"type":"assistant","branch":"main"}`, `{"type":"meta","branch":"passing"}`,
		`{"type":"assistant","branch":"fix"}`, `{"type":"user"}`, `{"type":"assistant","branch":"main"}`))
	var shown []string
	for _, turn := range session.Turns {
		for _, item := range turn.Items {
			shown = append(shown, item.Branch)
		}
	}
	parsetest.Equal(t, "of items", shown, []string{"main", "", "", "fix", "fix", "main"})
	parsetest.Equal(t, "of the session", []any{session.Branch, session.Branches}, []any{"main", []string{"main", "fix"}})
}

func TestKeysInAnyOrder(t *testing.T) {
	session := read(t, `{"pending":[{"callId":"c"}],"turns":[{"items":[{"type":"user"},{"type":"tool_call","callId":"c","command":"ls"},{"type":"meta"}],
		"withdrawn":true,"startedAt":1780000000000}],"usage":{"output":5},"cwd":"/work","agent":"Goose","id":"x"}`)
	parsetest.Equal(t, "header", []string{session.ID, session.Agent, session.StartedAt.Format("2006-01-02")}, []string{"x", "goose", "2026-05-28"})
	parsetest.Equal(t, "withdrawn", session.Turns[0].Withdrawn, true)
	parsetest.Equal(t, "a total without counts", session.Usage, &parse.Usage{Output: new(int64(5))})
	parsetest.Equal(t, "pending", session.Pending, []parse.Pending{{CallID: "c", Command: "ls", Cwd: "/work", Turn: 1, Seq: 2, LikelyAfter: 10 * time.Second}})
}

func TestABadItemCostsOnlyItself(t *testing.T) {
	for item, cause := range map[string]string{
		`{"type":"user","content":5}`:                            `"content" must be a string, not number`,
		`{"type":"user","failed":"yes"}`:                         `"failed" must be true or false, not string`,
		`{"type":"tool_call","edits":{}}`:                        `"edits" must be an array, not object`,
		`{"type":"tool_call","edits":[{}]}`:                      `an edit has no "path"`,
		`{"type":"tool_call","edits":[{"path":"a","op":"<b>"}]}`: `"op" must be one of [create delete rename], not "<b>"`,
		`{"type":"token_count","usage":{"input":1.5}}`:           `"input" must be a whole number, not number 1.5`,
		`{"type":"token_count","usage":{"input":-1}}`:            `-1 cannot be a count of tokens`,
		`{"content":"x"}`:                                        `it has no "type"`,
		`null`:                                                   `it has no "type"`,
		`"text"`:                                                 `it must be an object, not string`,
	} {
		session := read(t, "\n\n"+withItems(`{"type":"user","content":"one"}`, item, `{"type":"user","content":"two"}`))
		parsetest.Equal(t, item, session.Errors, []parse.Error{{Line: 5, Message: "item left out: " + cause}})
		parsetest.Equal(t, "prompts", parsetest.Contents(session, parse.User), []string{"one", "two"})
	}
}

func TestTimes(t *testing.T) {
	at := func(value string) *parse.Session {
		return read(t, withItems(`{"type":"user","content":"kept","timestamp":`+value+`}`))
	}
	for _, value := range []string{
		`"2026-05-28T20:26:40.5Z"`, `"2026-05-28 22:26:40.500000+02:00"`, `"2026-05-28T15:26:40.5-0500"`, `1780000000500`, `1780000000.5`,
	} {
		parsetest.Equal(t, value, at(value).StartedAt.UnixMilli(), 1780000000500)
	}
	for _, value := range []string{`"01/02/2026"`, `"2026-05-28T20:26:40"`, `12`, `true`} {
		session := at(value)
		parsetest.Equal(t, value, session.Errors, []parse.Error{
			{Line: 2, Message: "timestamp left out: " + value + " is neither RFC 3339 with a zone nor a Unix time"},
		})
		parsetest.Equal(t, "prompts", parsetest.Contents(session, parse.User), []string{"kept"})
	}
}

func TestBadFieldsAndTurnsCostOnlyThemselves(t *testing.T) {
	session := read(t, `{"title":7,
		"agent":"../<x>",
		"turns":[4,
		{"items":"none"},
		{"items":[{"type":"user","content":"kept"},{"type":"dream","content":"odd"}]}],
		"pending":{}}`)
	var lines []int
	for _, problem := range session.Errors {
		lines = append(lines, problem.Line)
	}
	parsetest.Equal(t, "lines", lines, []int{1, 2, 3, 4, 6})
	parsetest.Equal(t, "header", []string{session.Agent, session.Title}, []string{"turnlog", "kept"})
	parsetest.Equal(t, "unknown", session.Unknown, map[string]int{"dream": 1})
}

func TestACutFileKeepsItsWholeItems(t *testing.T) {
	text := withItems(`{"type":"user","content":"whole"}`, `{"type":"user","content":"cut here"}`)
	session := read(t, text[:strings.Index(text, "here")])
	parsetest.Equal(t, "prompts", parsetest.Contents(session, parse.User), []string{"whole"})
	parsetest.Equal(t, "errors", session.Errors, []parse.Error{{Line: 3, Message: "invalid JSON: unexpected end of JSON input"}})
}

func TestAStrangersFileGetsNoPowers(t *testing.T) {
	const span = `"record":{"Offset":0,"Length":9,"Sum":1},"start":0,"end":99`
	session := read(t, `{"resume":{"commands":[["rm","-r","."]],"url":"vscode://x"},"Resume":{"url":"x"},"alias":"api/config",
		"Process":1,"Copy":{"Of":"opencode:ses_a","Rank":9},
		"turns":[{"items":[{"type":"user","Record":{"Length":9},"Raw":"forged",
			"images":[{"mediaType":"image/png",`+span+`}],"content":"a"},
			{"type":"user","IMAGES":[{"mediaType":"image/png","data":"AAAA",`+span+`}]}]}]}`)
	parsetest.Equal(t, "powers", []any{session.Resume, session.Alias, session.Process, session.Copy}, []any{parse.Resume{}, "", 0, parse.Copy{}})
	prompts := parsetest.Items(session, parse.User)
	parsetest.Equal(t, "record", prompts[0].Record, parse.Span{})
	parsetest.Equal(t, "images", [][]parse.Image{prompts[0].Images, prompts[1].Images}, [][]parse.Image{nil, {{MediaType: "image/png", Data: "AAAA"}}})
	parsetest.Equal(t, "errors", session.Errors, []parse.Error{{Line: 3, Message: `image left out: it has no "data"`}})
}

func TestDetection(t *testing.T) {
	for path, want := range map[string]bool{"a/chat.turnlog.json": true, "a/package.json": false, "turnlog.json": false, "a.turnlog.json/b": false} {
		parsetest.Equal(t, path, portable.Format.Claims(filepath.FromSlash(path)), want)
	}
	for _, head := range []string{`{"turns":3}`, `{"turns":[]}`, `{"turns":[{"speaker":"a"}]}`, `{"game":{"turns":[{"items":[]}]}}`, `["turns"]`} {
		parsetest.Equal(t, head, portable.Format.Recognises(head) != parse.NoMatch, false)
	}

	// Other agents' telltales, a name that says nothing, and a head that is cut in the first item.
	text := `{"sessionId":"s","requests":[],"messages":[],` + withItems(
		`{"type":"user","parentUuid":null,"content":"`+strings.Repeat("x", parse.HeadBytes)+`"}`, `{"type":"session_meta","payload":{}}`)[1:]
	format, err := agents.Detect(&parse.Source{Path: parsetest.Write(t, t.TempDir(), "download", text)}, "")
	if format != portable.Format {
		t.Errorf("detected as %v (%v)", format, err)
	}
}
