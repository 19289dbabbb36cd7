package codex

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func outputCounts(session *parse.Session) []int64 {
	var outputs []int64
	for _, item := range parsetest.Items(session, parse.TokenCount) {
		outputs = append(outputs, *item.Usage.Output)
	}
	return outputs
}

func responseIDs(session *parse.Session) []string {
	var ids []string
	for _, item := range parsetest.Items(session, parse.TokenCount) {
		ids = append(ids, item.ResponseID)
	}
	return ids
}

func TestEachResponseCountsOnce(t *testing.T) {
	record := func(turn, id string, tokens int) string {
		return line("token_usage_record", fields{"turn_id": turn, "response_id": id, "usage": usageOf(tokens, 0, tokens)})
	}
	for name, test := range map[string]struct {
		lines []string
		want  []int64
	}{
		"written twice":         {[]string{ev("token_count", fields{"info": nil}), counts(5, 5), counts(5, 5), counts(5, 10)}, []int64{5, 5}},
		"an estimate":           {[]string{counts(5, 5), counts(0, 5), counts(0, 99)}, []int64{5}},
		"restart on resume":     {[]string{counts(5, 5), counts(7, 12), counts(3, 3)}, []int64{5, 7, 3}},
		"inherited total":       {[]string{counts(4, 9000)}, []int64{4}},
		"record, then event":    {[]string{starts("a"), record("a", "1", 5), counts(5, 5)}, []int64{5}},
		"event, then record":    {[]string{starts("a"), counts(5, 5), record("a", "1", 5)}, []int64{5}},
		"a repeated record":     {[]string{record("a", "1", 5), record("a", "1", 5), record("a", "2", 6)}, []int64{5, 6}},
		"old turn, new turn":    {[]string{asks("x"), counts(5, 5), starts("a"), record("a", "1", 7), counts(7, 12)}, []int64{5, 7}},
		"new turn, old turn":    {[]string{starts("a"), record("a", "1", 7), counts(7, 7), completes("a"), asks("x"), counts(7, 7), counts(2, 9)}, []int64{7, 2}},
		"steering is one turn":  {[]string{starts("a"), record("a", "1", 7), asks("x"), counts(7, 7)}, []int64{7}},
		"a lost task_started":   {[]string{starts("a"), counts(5, 5), record("b", "1", 7), counts(7, 12)}, []int64{5, 7}},
		"server-side compacted": {[]string{starts("a"), record("a", "1", 7), record("a", "2", 1), counts(7, 7)}, []int64{7, 1}},
	} {
		parsetest.Equal(t, name, outputCounts(readBody(t, test.lines...)), test.want)
	}
}

func TestUsageIsSplitIntoDisjointCounts(t *testing.T) {
	session := readBody(t, uses("gpt-5.2-codex"),
		line("token_usage_record", fields{"response_id": "resp_1", "usage": with(usageOf(100, 60, 9), fields{"cache_write_input_tokens": 30, "reasoning_output_tokens": 4})}),
		line("token_usage_record", fields{"model": "other", "usage": fields{"output_tokens": 1}}))
	items := parsetest.Items(session, parse.TokenCount)
	parsetest.Equal(t, "usage", toJSON(items[0].Usage), `{"input":10,"cached":60,"cacheWrite":30,"output":9}`)
	parsetest.Equal(t, "facts", []any{items[0].Model, items[0].ResponseID, items[0].Timestamp}, []any{"gpt-5.2-codex", "resp_1", noon})
	parsetest.Equal(t, "unknown counts are absent", []string{items[1].Model, toJSON(items[1].Usage)}, []string{"other", `{"output":1}`})
}

func TestDerivedResponseIDs(t *testing.T) {
	read := func(id string, lines ...string) []string {
		return responseIDs(parsetest.Read(t, Format, writeRollout(t, t.TempDir(), today, id, lines...)))
	}
	parent := read(threadID, head(), counts(5, 5), counts(1, 6), counts(5, 5))
	parsetest.Equal(t, "the same numbers after a restart", parent[0] != parent[2], true)

	stranger := read(idAt(1), head(fields{"id": idAt(1)}), counts(5, 5))
	parsetest.Equal(t, "the same numbers elsewhere", parent[0] != stranger[0], true)

	// Without turn ids or the parent's file, the copy cannot be left out.
	fork := read(idAt(2), head(fields{"id": idAt(2), "forked_from_id": threadID}), head(), counts(5, 5), counts(1, 6), counts(2, 8))
	parsetest.Equal(t, "copies", fork[:2], parent[:2])
}
