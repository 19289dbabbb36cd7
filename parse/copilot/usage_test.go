package copilot

import (
	"encoding/json"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

// spent is the usage of n requests that are all alike.
func spent(n int64) obj {
	return obj{"inputTokens": 100 * n, "cacheReadTokens": 60 * n, "cacheWriteTokens": 30 * n, "outputTokens": 7 * n, "reasoningTokens": 2 * n}
}

func requests(n int64) *parse.Usage {
	return &parse.Usage{Input: new(10 * n), Cached: new(60 * n), CacheWrite: new(30 * n), Output: new(7 * n)}
}

var (
	usageRecord = ev("session.usage_record", "usage", spent(1).with("model", "gpt-5"))
	forked      = ev("session.info", "infoType", "fork", "message", `Forked from "A (b) as c" (`+originID+`) as "D" (`+sessionID+`).`)
)

func runTotal(n int64) obj {
	return ev("session.shutdown", "modelMetrics", obj{"gpt-5": obj{"usage": spent(n)}})
}

func runningTotal(n int64) obj { return runTotal(n).having("eventsFileSizeBytes", 1) }

func atLeast(usage *parse.Usage) *parse.Usage {
	return usage.Plus(&parse.Usage{LowerBound: parse.AllLow})
}

func TestEachRequestCountsOnce(t *testing.T) {
	for name, c := range map[string]struct {
		events []obj
		want   *parse.Usage
	}{
		"records":                 {[]obj{usageRecord, usageRecord, runningTotal(2)}, requests(2)},
		"totals of each run":      {[]obj{runTotal(2), resume, runTotal(3)}, requests(5)},
		"running totals":          {[]obj{runningTotal(2), resume, runningTotal(3)}, requests(3)},
		"two shutdowns in a run":  {[]obj{runTotal(2), runTotal(2)}, requests(2)},
		"three generations":       {[]obj{runTotal(2), resume, runningTotal(3), resume, usageRecord, runningTotal(4)}, requests(4)},
		"a kill, an idle resume":  {[]obj{usageRecord, resume, runningTotal(1)}, requests(1)},
		"a shutdown with no sums": {[]obj{runningTotal(2), resume, ev("session.shutdown"), resume, runningTotal(3)}, requests(3)},
		"a compaction":            {[]obj{usageRecord, ev("session.compaction_complete", "compactionTokensUsed", spent(2)), runningTotal(1)}, requests(3)},
		"a fork":                  {[]obj{runningTotal(2), resume, usageRecord, forked, resume, usageRecord, runningTotal(4)}, requests(1)},
		"a fork without records":  {[]obj{runningTotal(2), forked, resume, runningTotal(5)}, requests(3)},
		"a fork left at once":     {[]obj{usageRecord, forked, resume, runningTotal(1)}, nil},
		"a kill without records":  {[]obj{reply("Hi").having("outputTokens", 7)}, &parse.Usage{Output: new(int64(7)), LowerBound: parse.AllLow}},
		"a kill, then a whole run": {
			[]obj{reply("Hi").having("outputTokens", 0), resume, reply("Again").having("outputTokens", 7), runningTotal(2)}, atLeast(requests(2)),
		},
		"a kill that left no counts": {[]obj{reply("Hi"), resume, reply("Again"), runTotal(2)}, atLeast(requests(2))},
		"a kill before a record":     {[]obj{usageRecord, reply("Hi"), ev("assistant.turn_start"), reply("Again")}, atLeast(requests(1))},
		"a record after its reply":   {[]obj{reply("Hi"), usageRecord, ev("assistant.turn_start"), reply("Again"), usageRecord}, requests(2)},
		"a rewind":                   {[]obj{usageRecord, ev("session.info", "infoType", "rewind")}, atLeast(requests(1))},
		"a compaction with no count": {[]obj{usageRecord, ev("session.compaction_complete")}, atLeast(requests(1))},
		"odd numbers": {
			[]obj{ev("session.usage_record", "usage", obj{"inputTokens": json.Number("12.0"), "outputTokens": -3})},
			&parse.Usage{Input: new(int64(12)), Output: new(int64(0))},
		},
	} {
		parsetest.Equal(t, name, readEvents(t, c.events...).Usage, c.want)
	}
}

func TestCountsNameTheirResponse(t *testing.T) {
	s := readEvents(t, usageRecord, resume, ev("session.shutdown", "modelMetrics", obj{"a": obj{"usage": spent(1)}, "b": obj{"usage": spent(2)}}))
	var got []any
	for _, count := range parsetest.Items(s, parse.TokenCount) {
		got = append(got, count.ResponseID, count.Model, count.Timestamp)
	}
	parsetest.Equal(t, "counts", got, []any{"e2/gpt-5", "gpt-5", timeOf(2), "e4/a", "a", timeOf(4), "e4/b", "b", timeOf(4)})
}

func TestFork(t *testing.T) {
	earlier := forked.having("message", `Forked from "Z" (`+sessionID+`) as "A" (`+originID+`).`)
	s := readEvents(t, user("Oldest"), earlier, user("Copied"), use("c", "bash", nil), ask("q", "c", nil), ev("session.teleport"), forked, user("Own"))
	parsetest.Equal(t, "prompts", parsetest.Contents(s, parse.User), []string{"Own"})
	parsetest.Equal(t, "facts", []any{s.ID, s.ForkedFrom, s.Parent, len(s.Pending), len(s.Unknown), s.StartedAt}, []any{sessionID, originID, "", 0, 0, timeOf(8)})

	origin := readEvents(t, user("Mine"), forked.having("message", `Forked this session into "D" (`+originID+`).`))
	parsetest.Equal(t, "origin", []any{origin.ForkedFrom, parsetest.Contents(origin, parse.User)}, []any{"", []string{"Mine"}})
}
