package vscode

import (
	"fmt"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestCallsFindTheirRounds(t *testing.T) {
	a, b := round{"a", "read_file", `{"filePath":"/a"}`, "A"}, round{"b", "read_file", `{"filePath":"/b"}`, "B"}
	search := round{"s", "grep_search", `{"query":"x"}`, "found"}
	reads := func(id string, fields ...string) string {
		return calls("copilot_readFile", id, append(fields, approved)...)
	}

	t.Run("by id", func(t *testing.T) {
		session := readRequests(t, ask("go", rounds(a, b), reads("b"), reads("a")))
		expect(t, session, parse.ToolCall, b.arguments, a.arguments)
		expect(t, session, parse.ToolOutput, "B", "A")
		parsetest.Equal(t, "paths", each(session, parse.ToolCall, func(it parse.Item) []string { return it.Paths }), [][]string{{"/b"}, {"/a"}})
	})
	t.Run("by tool and order, without a sub-agent's", func(t *testing.T) {
		session := readRequests(t, ask("go", rounds(a, search, b),
			reads("1"), calls("copilot_findTextInFiles", "2", approved), calls("runSubagent", "3", approved), reads("4", `"fromSubAgent":true`), reads("5")))
		expect(t, session, parse.ToolOutput, "A", "found", "B")
	})
	t.Run("not when the counts differ", func(t *testing.T) {
		session := readRequests(t, ask("go", rounds(a, b), reads("1")))
		expect(t, session, parse.ToolOutput)
		expect(t, session, parse.Meta, "read_file "+a.arguments+"\n\nA", "read_file "+b.arguments+"\n\nB")
	})
}

func TestResultTree(t *testing.T) {
	session := readRequests(t, ask("go", `"result":{"metadata":{
"toolCallRounds":[{"response":"said twice","thinking":{"text":"thought twice"},"toolCalls":[{"id":"a","name":"read_file"}]}],
"toolCallResults":{"a":{"content":[{"value":{"node":{"children":[
{"text":"one","lineBreakBefore":true},{"text":" line"},{"children":[{"text":"two\n","lineBreakBefore":true},{"text":"three","lineBreakBefore":true}]}
]}}},{"mimeType":"cache_control","data":"ZQ=="}]}}}}`, calls("copilot_readFile", "a", approved)))
	expect(t, session, parse.ToolOutput, "one line\ntwo\nthree")
	expect(t, session, parse.Assistant)
	expect(t, session, parse.Thought)
}

func TestCallFacts(t *testing.T) {
	type facts struct {
		content, command, subject, output string
		exit                              *int
		failed                            bool
	}
	terminal := func(data string) string {
		return calls("run_in_terminal", "a", approved, `"toolSpecificData":{"kind":"terminal",`+data+`}`)
	}
	for name, c := range map[string]struct {
		fields, part string
		want         facts
	}{
		"edited by the person": {"", terminal(`"commandLine":{"original":"a","toolEdited":"b","userEdited":"c"}`), facts{content: "c", command: "c"}},
		"edited by the tool":   {"", terminal(`"commandLine":{"original":"a","toolEdited":"b"}`), facts{content: "b", command: "b"}},
		"the terminal's own output": {
			rounds(round{"a", "run_in_terminal", "{}", "plain"}),
			terminal(`"command":"make","terminalCommandState":{"exitCode":2},"terminalCommandOutput":{"text":"\u001b[31mred"}`),
			facts{content: "{}", command: "make", output: "\x1b[31mred", exit: new(2), failed: true},
		},
		"an exit code in words": {
			rounds(round{"a", "run_in_terminal", "{}", "no\n\nCommand exited with code 127"}), terminal(`"command":"mkae"`),
			facts{content: "{}", command: "mkae", output: "no\n\nCommand exited with code 127", exit: new(127), failed: true},
		},
		"a tool that threw": {
			rounds(round{"a", "read_file", "{}", "ERROR while calling tool: gone"}), calls("copilot_readFile", "a", approved),
			facts{content: "{}", output: "ERROR while calling tool: gone", failed: true},
		},
		"MCP": {
			"", calls("mcp_db", "a", approved, `"pastTenseMessage":"Ran it ","resultDetails":{"input":"{}","isError":true,"output":[{"isText":true,"value":"no"}]}`),
			facts{content: "{}", subject: "Ran it", output: "no", failed: true},
		},
		"resultError": {"", calls("fetch", "a", approved, `"resultError":"timed out"`), facts{output: "timed out", failed: true}},
		"simple": {
			"", calls("skill", "a", approved, `"toolSpecificData":{"kind":"simpleToolInvocation","input":"in","output":"out"}`),
			facts{content: "in", output: "out"},
		},
		"messages and places": {
			"", calls("copilot_findTextInFiles", "a", approved, `"invocationMessage":"Searching",
"pastTenseMessage":{"value":"Searched [](file:///c%3A/my%20src#1-2) for `+"`a\\\\.[b](c)`"+`"},
"resultDetails":[{"uri":{"scheme":"file","path":"/a"},"range":{"startLineNumber":3}},{"scheme":"file","path":"/b"}]`),
			facts{content: "Searching", subject: `Searched my src for a\.[b](c)`, output: "/a:3\n/b"},
		},
		"skipped": {
			"", calls("fetch", "a", `"isConfirmed":{"type":5},"invocationMessage":"Fetching","pastTenseMessage":"Fetched"`),
			facts{content: "Fetching", subject: "Fetching", output: "Not run: the call was skipped.", failed: true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			session := readRequests(t, ask("go", c.fields, c.part))
			call := session.Turns[0].Items[1]
			output := lines(parsetest.Contents(session, parse.ToolOutput)...)
			parsetest.Equal(t, "facts", facts{call.Content, call.Command, call.Subject, output, call.ExitCode, call.Failed}, c.want)
		})
	}
}

func TestNestedCalls(t *testing.T) {
	agent := func(id string) string {
		return calls("runSubagent", id, approved, `"toolSpecificData":{"kind":"subagent","prompt":"task","result":"done"}`)
	}
	session := readRequests(t,
		ask("one", complete, agent("a"), agent("b"),
			calls("read", "in-a", approved, `"subAgentInvocationId":"a"`), calls("read", "in-last", approved, `"fromSubAgent":true`),
			calls("copilot_fetchWebPage", "w", approved, `"presentation":"hidden"`), calls("vscode_fetchWebPage_internal", "w", approved)),
		ask("two", complete, calls("read", "a", approved)),
	)
	var order []string
	for _, turn := range session.Turns {
		for _, item := range turn.Items[1:] {
			order = append(order, fmt.Sprintf("%s %s<%s", item.Type, item.CallID, item.ParentCallID))
		}
	}
	parsetest.Equal(t, "items", order, []string{
		"tool_call a<", "tool_call b<", "tool_call in-a<a", "tool_output a<", "tool_call in-last<b", "tool_output b<",
		"tool_call w<", "tool_call w~2<w", "tool_call a~2<",
	})
	parsetest.Equal(t, "origins", each(session, parse.ToolCall, func(call parse.Item) parse.Origin { return call.Origin }),
		[]parse.Origin{"", "", parse.FromAgent, parse.FromAgent, "", "", ""})
}

func TestALargeResultIsReadFromItsFile(t *testing.T) {
	const note = "Large tool result (9KB) written to file. Use the read_file tool to access the content at: " +
		`c:\Users\dev\Code\User\workspaceStorage\1\GitHub.copilot-chat\chat-session-resources\chat\`
	dir := t.TempDir()
	parsetest.Write(t, dir, workspace+"GitHub.copilot-chat/chat-session-resources/chat/a/content.txt", "every match")
	made := rounds(round{"a", "grep_search", "{}", note + `a\content.txt`}, round{"b", "grep_search", "{}", note + `b\content.txt`})
	session := readFile(t, dir, chatFile, base(ask("go", made, calls("grep_search", "a", approved), calls("grep_search", "b", approved))))
	expect(t, session, parse.ToolOutput, "every match", note+`b\content.txt`)
}
