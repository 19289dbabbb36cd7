package vscode

import (
	"fmt"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/parsetest"
)

const (
	workspace = "Code/User/workspaceStorage/0123456789abcdef0123456789abcdef/"
	chatFile  = workspace + "chatSessions/chat.jsonl"

	running    = `"modelState":{"value":0}`
	complete   = `"modelState":{"value":1}`
	cancelled  = `"modelState":{"value":2}`
	needsInput = `"modelState":{"value":4}`
	approved   = `"isConfirmed":{"type":1}`
)

// base returns the first line of a log.
func base(requests ...string) string {
	return `{"kind":0,"v":{"version":3,"sessionId":"chat","creationDate":1780000000000,"requests":[` + strings.Join(requests, ",") + `]}}`
}

// object joins fields, any of which may be empty, on one line.
func object(fields ...string) string {
	return "{" + strings.ReplaceAll(parse.JoinPresent(",", fields...), "\n", "") + "}"
}

// ask returns a request whose id and prompt are both the given word.
func ask(word, fields string, parts ...string) string {
	return object(fields, fmt.Sprintf(`"requestId":%q,"timestamp":1780000001000,"message":{"text":%[1]q},"response":[%s]`, word, strings.Join(parts, ",")))
}

func says(markdown string) string { return `{"value":` + lazyjson.Quote(markdown) + `}` }

func calls(tool, id string, fields ...string) string {
	return object(append(fields, fmt.Sprintf(`"kind":"toolInvocationSerialized","toolId":%q,"toolCallId":%q`, tool, id))...)
}

// runs returns a terminal call whose id is its command.
func runs(command, fields string, data ...string) string {
	data = append(data, `"kind":"terminal","commandLine":{"original":`+lazyjson.Quote(command)+`}`)
	return calls("run_in_terminal", command, fields, `"toolSpecificData":`+object(data...))
}

type round struct{ id, name, arguments, result string }

// rounds returns the fields of a request that ended after these calls.
func rounds(made ...round) string {
	var list, results []string
	for i, m := range made {
		id := fmt.Sprintf("%s__vscode-%d", m.id, i)
		list = append(list, fmt.Sprintf(`{"toolCalls":[{"id":%q,"name":%q,"arguments":%s}]}`, id, m.name, lazyjson.Quote(m.arguments)))
		results = append(results, fmt.Sprintf(`%q:{"content":[{"value":%s}]}`, id, lazyjson.Quote(m.result)))
	}
	return complete + `,"result":{"metadata":{"toolCallRounds":[` + strings.Join(list, ",") + `],"toolCallResults":` + object(results...) + `}}`
}

func readFile(t *testing.T, dir, name, content string) *parse.Session {
	t.Helper()
	return parsetest.Read(t, Format, parsetest.Write(t, dir, name, content))
}

func readLog(t *testing.T, lines ...string) *parse.Session {
	t.Helper()
	return readFile(t, t.TempDir(), chatFile, strings.Join(lines, "\n")+"\n")
}

func readRequests(t *testing.T, requests ...string) *parse.Session {
	t.Helper()
	session := readLog(t, base(requests...))
	parsetest.Equal(t, "errors", session.Errors, nil)
	return session
}

// expect checks the text of all items of one type.
func expect(t *testing.T, session *parse.Session, kind parse.Type, want ...string) {
	t.Helper()
	parsetest.Equal(t, string(kind), parsetest.Contents(session, kind), want)
}

// each maps the items of one type to one of their facts.
func each[T any](session *parse.Session, kind parse.Type, fact func(parse.Item) T) []T {
	var facts []T
	for _, item := range parsetest.Items(session, kind) {
		facts = append(facts, fact(item))
	}
	return facts
}

func errorLines(session *parse.Session) []int {
	var numbers []int
	for _, problem := range session.Errors {
		numbers = append(numbers, problem.Line)
	}
	return numbers
}
