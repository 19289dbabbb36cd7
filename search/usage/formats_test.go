package usage

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestGeminiRepeatsMessagesAndFiles(t *testing.T) {
	h := newHome(t)
	head := func(id string) string {
		return fmt.Sprintf(`"sessionId":%q,"projectHash":"ab","startTime":%q,"lastUpdated":%[2]q`, id, at(0))
	}
	asked := fmt.Sprintf(`{"id":"u1","timestamp":%q,"type":"user","content":"Go on"}`, at(0))
	answer := fmt.Sprintf(`{"id":"g1","timestamp":%q,"type":"gemini","content":"Done","model":"gemini-2.5-pro","tokens":{"input":100,"cached":60,"output":5,"thoughts":2}}`, at(0))
	for _, folder := range []string{"ab", "shop"} {
		h.write(".gemini/tmp/"+folder+"/chats/session-2026-03-10T12-00-a.json", "{"+head("a")+`,"messages":[`+asked+","+answer+"]}")
	}
	h.write(".gemini/tmp/shop/chats/session-2026-03-10T12-00-a.jsonl", "{"+head("a")+"}", asked, answer, answer, `{"$set":{"messages":[`+answer+`]}}`)
	// A message's id is unique only in its session.
	h.write(".gemini/tmp/shop/chats/session-2026-03-10T12-00-b.jsonl", "{"+head("b")+"}", asked, answer)
	h.wantOutputs("a=7 b=7")
	equal(t, "the uncached input", h.ask(Query{}).Total.Input.Value, 80)
}

func TestCopilotShutdownsAndForks(t *testing.T) {
	h := newHome(t)
	events := 0
	event := func(kind, data string) string {
		events++
		return fmt.Sprintf(`{"type":%q,"data":{%s},"id":"e%d","timestamp":%q,"parentId":null}`, kind, data, events, at(0))
	}
	start := func(id string) string {
		return event("session.start", fmt.Sprintf(`"sessionId":%q,"producer":"copilot-agent","copilotVersion":"1.0.48","startTime":%q`, id, at(0)))
	}
	run := func(output int, more string) []string {
		return []string{event("user.message", `"content":"Go on"`), event("session.shutdown",
			fmt.Sprintf(`%s"modelMetrics":{"gpt-5":{"usage":{"inputTokens":%d,"outputTokens":%d}}}`, more, 10*output, output)), event("session.resume", "")}
	}
	write := func(id string, parts ...[]string) {
		h.write(".copilot/session-state/"+id+"/events.jsonl", slices.Concat([]string{start(id)}, slices.Concat(parts...))...)
	}
	const cumulative = `"eventsFileSizeBytes":1,`
	write("each-run", run(500, ""), run(700, ""))
	history := slices.Concat(run(50, cumulative), run(120, cumulative))
	write(original, history)
	forked := event("session.info", `"infoType":"fork","message":"Forked from \"A\" (`+original+`) as \"B\" (`+fork+`)."`)
	write(fork, history, []string{forked}, run(123, cumulative))
	h.wantOutputs("each-run=1200 " + original + "=120 " + fork + "=3")
}

func TestASumOfRequestsIsNoLongContext(t *testing.T) {
	h := newHome(t)
	h.write(".copilot/session-state/s/events.jsonl",
		`{"type":"session.start","data":{"sessionId":"s","producer":"copilot-agent"},"id":"1","parentId":null}`,
		`{"type":"user.message","data":{"content":"Go on"},"id":"2"}`,
		`{"type":"session.shutdown","data":{"modelMetrics":{"claude-sonnet-4-5":{"usage":{"inputTokens":1000000,"outputTokens":0}}}},"id":"3"}`)
	if cost := h.ask(Query{Period: h.period("all", "", time.UTC)}).Total.Cost.Value; cost != 3 {
		t.Errorf("a million tokens cost $%v", cost)
	}
}

func TestOpenCodeRepeatsTokensInStepsAndForks(t *testing.T) {
	h := newHome(t)
	const storage = ".local/share/opencode/storage/"
	millis := func(hours int) int64 { return noon.UnixMilli() + int64(hours)*3_600_000 }
	session := func(id string, created int, outputAt map[int]int) {
		h.write(storage+"session/global/"+id+".json", fmt.Sprintf(
			`{"id":%q,"version":"1.1.53","projectID":"global","directory":"/shop","title":"Go on","time":{"created":%d,"updated":%[2]d}}`, id, millis(created)))
		for hours, output := range outputAt {
			name := fmt.Sprint("msg_", strings.TrimPrefix(id, "ses_"), hours)
			tokens := fmt.Sprintf(`"tokens":{"total":%d,"input":10,"output":%d,"reasoning":2,"cache":{"read":60,"write":0}}`, 70+output, output)
			h.write(storage+"message/"+id+"/"+name+".json", fmt.Sprintf(
				`{"id":%q,"sessionID":%q,"role":"assistant","time":{"created":%d,"completed":%[3]d},"modelID":"anthropic/claude-haiku-4.5",%s}`, name, id, millis(hours), tokens))
			h.write(storage+"part/"+name+"/prt_1.json", `{"id":"prt_1","type":"text","text":"Done"}`)
			h.write(storage+"part/"+name+"/prt_2.json", `{"id":"prt_2","type":"step-finish",`+tokens+`}`)
		}
	}
	session("ses_a", 0, map[int]int{1: 500})
	session("ses_fork", 2, map[int]int{1: 500, 3: 7})
	h.wantOutputs("ses_a=500 ses_fork=7")
	equal(t, "the models", outputs(h.ask(Query{}).Models), "claude-haiku-4-5=507")
}
