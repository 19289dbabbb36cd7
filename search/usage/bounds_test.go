package usage

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// figures writes a total's input, output and cost as a page would.
func figures(t Totals) string {
	texts := t.CountTexts(false)
	return strings.Join([]string{texts[0], texts[3], t.CostText()}, " | ")
}

// with adds members to the JSON object that starts with a line's first such text.
func with(line, start, members string) string {
	return strings.Replace(line, start, start+members+",", 1)
}

func stopped(line, reason string) string { return with(line, `"message":{`, `"stop_reason":`+reason) }

func TestTiersAndSearches(t *testing.T) {
	const (
		used = `"input_tokens":100000,"output_tokens":10000,`
		own  = `{"prices":[{"model":"claude-opus-4-6","input":1,"output":10}]}`
		fast = `{"prices":[{"model":"claude-opus-5-5","tier":"fast","input":10,"output":100}]}`
	)
	for name, test := range map[string]struct{ file, model, usage, want string }{
		"standard":                {"", "claude-opus-4-6", `"speed":"standard","service_tier":"standard","inference_geo":"not_available"`, "$0.75"},
		"fast":                    {"", "claude-opus-4-6", `"speed":"fast"`, "$4.50"},
		"fast, on a later model":  {"", "claude-opus-4-8", `"speed":"fast"`, "$1.50"},
		"fast, with no such rate": {"", "claude-opus-5-5", `"speed":"fast"`, "≥ $0.60"},
		"fast, at the user's":     {fast, "claude-opus-5-5", `"speed":"fast"`, "$2.00"},
		"fast, over the user's":   {own, "claude-opus-4-6", `"speed":"fast"`, "≥ $0.20"},
		"priority":                {"", "claude-opus-4-6", `"service_tier":"priority"`, "≥ $0.75"},
		"in the US only":          {"", "claude-opus-4-8", `"inference_geo":"us"`, "$0.83"},
		"fast, in the US only":    {"", "claude-opus-4-8", `"speed":"fast","inference_geo":"us"`, "≥ $1.50"},
		"searches":                {"", "claude-opus-4-6", `"server_tool_use":{"web_search_requests":3}`, "$0.78"},
		"searches with no rate":   {own, "claude-opus-4-6", `"server_tool_use":{"web_search_requests":3}`, "≥ $0.20"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.write("prices.json", test.file)
			h.claude("a", prompt("a", at(0)), response("a", at(0), "m1", test.model, used+test.usage))
			total := h.ask(Query{}).Total
			equal(t, "the figures", figures(total), "100,000 | 10,000 | "+test.want)
			equal(t, "the page's", figures(h.session("a").Own), figures(total))
			equal(t, "partial, as programs read it", total.Partial > 0, strings.HasPrefix(test.want, "≥"))
		})
	}
}

func TestCodexTiersSearchesAndKills(t *testing.T) {
	tier := func(name string) string {
		return `event_msg {"type":"thread_settings_applied","thread_settings":{"service_tier":` + name + `}}`
	}
	const (
		says     = `event_msg {"type":"agent_message","message":"Done"}`
		ends     = `event_msg {"type":"task_complete"}`
		searches = `response_item {"type":"web_search_call","status":"completed","action":{"type":"search","query":"tides"}}`
		opens    = `response_item {"type":"web_search_call","status":"completed","action":{"type":"open_page","url":"x"}}`
		compacts = `compacted {"message":""}`
		late     = "2026-10-12T12:00:00Z"
	)
	one, two := counts(10000, 10000), counts(10000, 20000) // each costs $0.1575
	for name, test := range map[string]struct {
		when    string
		records []string
		want    string
	}{
		"priority":                     {late, []string{tier(`"priority"`), one}, "$0.32"},
		"priority, then not":           {late, []string{tier(`"priority"`), one, tier("null"), two}, "$0.47"},
		"priority before it has rates": {at(0), []string{tier(`"priority"`), one}, "≥ $0.15"},
		"flex":                         {late, []string{tier(`"flex"`), one}, "$0.08"},
		"searches":                     {late, []string{searches, opens, searches, one}, "$0.18"},
		"a whole turn":                 {late, []string{starts("t"), says, one, ends}, "$0.16"},
		"an interruption":              {late, []string{starts("t"), one, says, `event_msg {"type":"turn_aborted"}`}, "≥ $0.15"},
		"a kill":                       {late, []string{starts("t"), one, says}, "≥ $0.15"},
		"a kill, then a whole turn":    {late, []string{starts("t"), one, says, starts("u"), asks, says, two, ends}, "≥ $0.31"},
		"a compaction on the server":   {late, []string{starts("t"), one, compacts}, "≥ $0.15"},
		"one that has its record":      {late, []string{starts("t"), compacts, usageRecord("t", "r1", 10000)}, "$0.16"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.codex(thread(0), test.when, append([]string{header(0, ""), uses, asks}, test.records...)...)
			equal(t, "the cost", h.ask(Query{}).Total.CostText(), test.want)
		})
	}
}

func TestIterationsOfOneResponse(t *testing.T) {
	iteration := func(kind, model string, input, output int) string {
		return fmt.Sprintf(`{"type":%q,"model":%q,"input_tokens":%d,"output_tokens":%d}`, kind, model, input, output)
	}
	half := iteration("message", "", 150000, 50)
	for name, test := range map[string]struct {
		iterations   []string
		models, cost string
	}{
		"none, so one long request": {nil, "claude-sonnet-4-5=100", "$1.80"},
		"two short requests":        {[]string{half, half}, "claude-sonnet-4-5=100", "$0.90"},
		"the advisor": {
			[]string{half, iteration("advisor_message", "claude-opus-4-7", 200000, 4000), half},
			"claude-opus-4-7=4000 claude-sonnet-4-5=100", "$2.00",
		},
		"a compaction": {[]string{iteration("compaction", "", 100000, 2000), half, half}, "claude-sonnet-4-5=2100", "$1.23"},
		"a model that declined midway": {
			[]string{iteration("message", "claude-opus-5", 100000, 7), iteration("fallback_message", "claude-sonnet-4-5", 300000, 100)},
			"claude-sonnet-4-5=100 claude-opus-5=7", "$2.30",
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			early := response("a", at(0), "m1", "claude-sonnet-4-5", `"input_tokens":150000,"output_tokens":1`)
			whole := response("a", at(0), "m1", "claude-sonnet-4-5", `"input_tokens":300000,"output_tokens":100,"iterations":[`+strings.Join(test.iterations, ",")+"]")
			lines := []string{prompt("a", at(0)), stopped(early, "null"), stopped(whole, `"end_turn"`), stopped(whole, `"end_turn"`)}
			h.claude("a", lines...)
			h.claude("a-fork", lines...)
			report := h.ask(Query{})
			equal(t, "the models", outputs(report.Models), test.models)
			equal(t, "the cost", report.Total.CostText(), test.cost)
		})
	}
}

func toolResult(session, when, call, details string) string {
	return fmt.Sprintf(`{"type":"user","sessionId":%q,"timestamp":%q,"toolUseResult":{%s},"message":{"role":"user","content":[{"type":"tool_result","tool_use_id":%q,"content":"ok"}]}}`,
		session, when, details, call)
}

// calling turns a response's text into a call.
func calling(line, tool, id string) string {
	return strings.Replace(line, `{"type":"text","text":"Done"}`, fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, id, tool), 1)
}

func TestGatewayThatRepeatsAnID(t *testing.T) {
	line := func(hours, input, output int, stop string) string {
		return stopped(response("a", at(hours), "relay", "claude-haiku-4-5", fmt.Sprintf(`"input_tokens":%d,"output_tokens":%d`, input, output)), stop)
	}
	const calls, ends = `"tool_use"`, `"end_turn"`
	result := toolResult("a", at(0), "c", "")
	request := func(id, line string) string { return with(line, "{", `"requestId":"`+id+`"`) }
	for name, test := range map[string]struct {
		lines         []string
		input, output int64
	}{
		"after a result":               {[]string{line(1, 100, 40, calls), result, line(2, 150, 50, ends)}, 250, 90},
		"after a prompt, alike":        {[]string{line(1, 100, 40, ends), prompt("a", at(2)), line(2, 100, 40, ends)}, 200, 80},
		"after a result, same input":   {[]string{line(1, 100, 40, calls), result, line(2, 100, 40, ends)}, 200, 80},
		"with request ids":             {[]string{request("1", line(1, 100, 40, calls)), result, request("2", line(2, 100, 40, calls))}, 200, 80},
		"with one request id":          {[]string{request("1", line(1, 100, 40, calls)), result, request("1", line(2, 150, 40, calls))}, 250, 80},
		"of several lines each":        {[]string{line(1, 100, 1, "null"), line(1, 100, 40, calls), result, line(2, 150, 1, "null"), line(2, 150, 50, ends)}, 250, 90},
		"whose first lines are zeros":  {[]string{line(1, 0, 0, "null"), line(1, 100, 40, calls), result, line(2, 0, 0, "null"), line(2, 150, 50, ends)}, 250, 90},
		"one request whose input grew": {[]string{request("1", line(1, 100, 40, calls)), request("1", line(1, 150, 50, ends))}, 150, 50},
		"parallel calls are one":       {[]string{line(1, 100, 40, calls), result, line(2, 100, 40, calls)}, 100, 40},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			lines := append([]string{prompt("a", at(0))}, test.lines...)
			h.claude("a", lines...)
			h.claude("a-fork", lines...)
			total := h.ask(Query{}).Total
			equal(t, "input and output", fmt.Sprint(total.Input.Value, total.Output.Value), fmt.Sprint(test.input, test.output))
		})
	}
	t.Run("in two sessions with the same counts", func(t *testing.T) {
		h := newHome(t)
		h.claude("a", prompt("a", at(0)), line(1, 100, 40, calls), result, line(2, 150, 50, ends))
		h.claude("b", prompt("a", at(3)), line(4, 100, 40, calls), result, line(5, 150, 50, ends))
		h.wantOutputs("a=90 b=90")
	})
}

func TestClaudeCountsThatAreTooLow(t *testing.T) {
	line := func(output int, stop string) string { return stopped(reply("a", at(0), "m1", output), stop) }
	long := func(line string) string { return strings.Replace(line, "Done", strings.Repeat("word ", 800), 1) }
	whole := line(1000, `"end_turn"`)
	for name, test := range map[string]struct {
		lines []string
		want  string
	}{
		"a final count":                {[]string{line(2, `"end_turn"`)}, "100 | 2 | $0.0001"},
		"the stream's first count":     {[]string{line(2, "null"), line(2, "null")}, "100 | ≥ 2 | ≥ $0.0001"},
		"a count that grew":            {[]string{line(2, "null"), line(20, "null")}, "100 | 20 | $0.0002"},
		"a likely count":               {[]string{long(line(1000, "null"))}, "100 | 1,000 | $0.005"},
		"too few for the text":         {[]string{long(line(400, "null"))}, "100 | ≥ 400 | ≥ $0.002"},
		"far too few, though final":    {[]string{long(line(3, `"end_turn"`))}, "100 | ≥ 3 | ≥ $0.0001"},
		"an interruption":              {[]string{with(line(1000, "null"), "{", `"isAbortedMidStream":true`)}, "100 | ≥ 1,000 | ≥ $0.005"},
		"a compaction":                 {[]string{whole, `{"type":"system","subtype":"compact_boundary"}`}, "≥ 100 | ≥ 1,000 | ≥ $0.005"},
		"a count on a broken line":     {[]string{whole, whole[:len(whole)-5]}, "≥ 100 | ≥ 1,000 | ≥ $0.005"},
		"a broken line without one":    {[]string{whole, `{"type":"user","mess`}, "100 | 1,000 | $0.005"},
		"a gateway that reports zeros": {[]string{whole, long(response("a", at(0), "m2", "claude-haiku-4-5", `"input_tokens":0,"output_tokens":0`))}, "≥ 100 | ≥ 1,000 | ≥ $0.005"},
		"two searches by the tool": {
			[]string{calling(whole, "WebSearch", "c"), toolResult("a", at(0), "c", `"results":[{"content":[]},"Found it",{"content":[]}]`)},
			"≥ 100 | ≥ 1,000 | ≥ $0.02",
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.claude("a", append([]string{prompt("a", at(0))}, test.lines...)...)
			equal(t, "the total", figures(h.ask(Query{}).Total), test.want)
			equal(t, "the session", figures(h.session("a").Own), test.want)
			s := h.lib.Snapshot().Session("a")
			turn, err := h.lib.Turn(s, 1)
			must(t, err)
			equal(t, "the turn", figures(h.Prices().Turn(s, &turn)), test.want)
		})
	}
}

func TestSubAgentsInProgressRecords(t *testing.T) {
	said := func(id string, input, output int) string {
		return response(original, at(1), id, "claude-haiku-4-5", fmt.Sprintf(`"input_tokens":%d,"output_tokens":%d`, input, output))
	}
	progress := func(line string) string {
		return `{"type":"progress","parentToolUseID":"c","data":{"type":"agent_progress","agentId":"a1","message":` + stopped(line, "null") + `}}`
	}
	parent := []string{
		prompt(original, at(0)), calling(reply(original, at(0), "m1", 500), "Task", "c"),
		progress(said("s1", 1000, 1)), progress(said("s1", 1000, 1)), progress(said("s2", 2000, 1)),
		toolResult(original, at(1), "c", `"agentId":"a1","usage":{"input_tokens":4000,"output_tokens":70}`),
	}
	file := []string{prompt(original, at(1)), said("s1", 1000, 50), said("s2", 2000, 60), said("s3", 4000, 70)}
	for name, test := range map[string]struct {
		parent, file     []string
		subAgents, total string
	}{
		"with its file":        {parent, file, "7,000 | 180 | $0.008", "7,100 | 680 | $0.01"},
		"without":              {parent, nil, "≥ 7,000 | ≥ 72 | ≥ $0.007", "≥ 7,100 | ≥ 572 | ≥ $0.009"},
		"with the start of it": {parent, file[:2], "3,000 | ≥ 51 | ≥ $0.003", "3,100 | ≥ 551 | ≥ $0.005"},
		"with neither":         {append(parent[:2:2], toolResult(original, at(1), "c", `"agentId":"a1"`)), nil, "unknown | unknown | unknown", "≥ 100 | ≥ 500 | ≥ $0.002"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.claude(original, test.parent...)
			h.claude(fork, test.parent...)
			if test.file != nil {
				h.claude(original+"/subagents/agent-a1", test.file...)
			}
			report, page := h.ask(Query{}), h.session(original)
			equal(t, "the total", figures(report.Total), test.total)
			equal(t, "the sessions", len(report.Sessions), 1)
			equal(t, "its own", figures(page.Own), "100 | 500 | $0.003")
			equal(t, "its sub-agents", figures(page.SubAgents), test.subAgents)
			equal(t, "its page", figures(page.Own.Plus(page.SubAgents)), test.total)
			equal(t, "the fork's sub-agents", h.session(fork).SubAgents, Totals{})
		})
	}
}

func TestEveryRowThatLacksCountsIsMarked(t *testing.T) {
	h := newHome(t)
	var lines []string
	for day := range 3 {
		lines = append(lines, prompt("a", at(24*day)), reply("a", at(24*day), fmt.Sprint("m", day), 50))
		if day != 1 {
			lines = append(lines, fmt.Sprintf(`{"type":"system","subtype":"compact_boundary","timestamp":%q}`, at(24*day)))
		}
	}
	h.claude("a", lines...)
	report := h.ask(Query{})
	var marks []string
	for _, row := range slices.Concat(report.Days, report.Months) {
		marks = append(marks, fmt.Sprint(row.Uncounted, row.Low.names()))
	}
	equal(t, "the marks", strings.Join(marks, ", "), "1 [input output cost], 0 [], 1 [input output cost], 1 [input output cost]")
	equal(t, "the CSV", strings.Split(report.CSV("day"), "\n")[1], "2026-03-10,1,100,,,50,0.00035,true,0,0,1,input output cost")
}

func TestVSCodeModelTotals(t *testing.T) {
	totals := func(model string, input, cached int) string {
		return fmt.Sprintf(`"requestId":"r2","completionTokens":9,"promptTokens":9,"modelTotals":[`+
			`{"model":%q,"inputTokens":%d,"cachedTokens":%d,"outputTokens":10000},{"model":"GPT-5 mini","inputTokens":40000,"cachedTokens":0,"outputTokens":0}]`, model, input, cached)
	}
	for name, test := range map[string]struct {
		requests []string
		want     string
	}{
		"input includes the cache":     {[]string{totals("gpt-5", 900000, 800000)}, "140,000 | 10,000 | $0.34"},
		"unless it is too small to":    {[]string{totals("gpt-5", 100000, 800000)}, "140,000 | 10,000 | $0.34"},
		"a request may have been long": {[]string{totals("gpt-5.4", 900000, 800000)}, "140,000 | 10,000 | ≥ $0.61"},
		"cache writes are not told":    {[]string{totals("Claude Haiku 4.5", 100000, 0)}, "140,000 | 10,000 | ≥ $0.16"},
		"after one with only output":   {[]string{`"requestId":"r1","completionTokens":1000`, totals("gpt-5", 900000, 800000)}, "≥ 140,000 | 11,000 | ≥ $0.34"},
		"after one with no count":      {[]string{`"requestId":"r1"`, totals("gpt-5", 900000, 800000)}, "≥ 140,000 | ≥ 10,000 | ≥ $0.33"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			for i := range test.requests {
				test.requests[i] += `,"result":{}`
			}
			h.vscode("a", 0, test.requests...)
			equal(t, "the figures", figures(h.ask(Query{}).Total), test.want)
		})
	}
}

func TestGeminiRequestsThatLeaveNoCount(t *testing.T) {
	call := func(name, when string) string {
		return fmt.Sprintf(`{"id":"%s%s","name":%[1]q,"timestamp":%[2]q,"status":"success","args":{}}`, name, when)
	}
	for name, test := range map[string]struct{ calls, want string }{
		"calls of one response": {call("glob", at(0)) + "," + call("read_file", at(0)), "$0.01"},
		"calls of two":          {call("glob", at(0)) + "," + call("read_file", at(1)), "≥ $0.01"},
		"a search":              {call("google_web_search", at(0)), "≥ $0.01"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.write(".gemini/tmp/shop/chats/session-2026-03-10T12-00-a.json", fmt.Sprintf(`{"sessionId":"a","projectHash":"ab","startTime":%q,"messages":[`+
				`{"id":"u1","type":"user","content":"Go on"},`+
				`{"id":"g1","type":"gemini","content":"Done","model":"gemini-2.5-pro","tokens":{"input":100,"output":1000},"toolCalls":[%s]}]}`, at(0), test.calls))
			equal(t, "the cost", h.ask(Query{}).Total.CostText(), test.want)
		})
	}
}

func TestALowerBoundIsNeverRoundedUp(t *testing.T) {
	totals := Totals{Output: Count{12_399, true}}
	equal(t, "exact", totals.TokensText(), "12.4k")
	totals.Low = outputFigure
	equal(t, "a lower bound", totals.TokensText(), "≥ 12.3k")
}
