package vscode

import (
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestPlansAndQuestions(t *testing.T) {
	session := readRequests(t, ask("go", complete,
		`{"kind":"questionCarousel","questions":[{"id":"a","title":"Where?","options":[{"label":"Disk","value":"d"}]}],"data":{"a":{"selectedValue":"d"}},"isUsed":true}`,
		`{"kind":"planReview","content":"Add a map","data":{"rejected":true,"feedback":"No maps"},"isUsed":true}`,
		`{"kind":"planReview","content":"Add a list","data":{"action":"Start"},"isUsed":true}`))
	notices := parsetest.Items(session, parse.Meta)
	parsetest.Equal(t, "question", notices[0].Questions, []parse.Question{{Text: "Where?", Options: []parse.Option{{Label: "Disk"}}, Answers: []string{"Disk"}}})
	parsetest.Equal(t, "plans", []*parse.Proposal{notices[1].Proposal, notices[2].Proposal},
		[]*parse.Proposal{{Text: "Add a map", Verdict: parse.Refused, Reason: "No maps"}, {Text: "Add a list", Verdict: parse.Approved}})
}

func TestSubAgentToolsOfAnyName(t *testing.T) {
	for _, tool := range []string{"runSubagent", "runSubagent2", "search_subagent"} {
		session := readRequests(t, ask("go", complete, calls(tool, "agent", approved), calls("copilot_readFile", "inner", approved, `"fromSubAgent":true`)))
		parsetest.Equal(t, tool, each(session, parse.ToolCall, func(call parse.Item) string { return call.ParentCallID }), []string{"", "agent"})
	}
}

func TestNumbersThatAnotherProgramRewrote(t *testing.T) {
	totals := complete + `,"modelTotals":[{"model":"gpt-5","inputTokens":"900","cachedTokens":"600","outputTokens":"40"}]`
	for _, kind := range []string{`"kind":0.0`, `"kind":"0"`} {
		session := readLog(t, strings.Replace(base(ask("go", totals, says("Done"))), `"kind":0`, kind, 1))
		parsetest.Equal(t, kind, []int64{*session.Usage.Input, *session.Usage.Cached, *session.Usage.Output}, []int64{300, 600, 40})
	}
}

func TestAMultiRootWorkspaceThatApprovesAll(t *testing.T) {
	session := readRequests(t, ask("go", complete+`,"modeInfo":{"permissionLevel":"autoApprove"},"result":{"metadata":{"cacheKey":"file:///work/api,file:///work/web"}}`))
	parsetest.Equal(t, "facts", []any{session.Cwd, session.Folders, session.AutoApproves}, []any{"/work/api", []string{"/work/web"}, true})
}
