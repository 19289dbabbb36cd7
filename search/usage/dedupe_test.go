package usage

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// wantOutputs checks the output tokens of each listed session, both in a report
// and on the session's own page, and that the total has no others.
func (h *home) wantOutputs(want string) {
	h.t.Helper()
	report := h.ask(Query{})
	equal(h.t, "the sessions", outputs(report.Sessions), want)
	var sum Totals
	for _, row := range report.Sessions {
		page := h.session(row.Name)
		equal(h.t, "the page of "+row.Name, page.Own.Plus(page.SubAgents).Output, row.Output)
		sum.add(&row.Totals)
	}
	equal(h.t, "the total", report.Total.Counts(), sum.Counts())
}

func TestClaudeResponseOfSeveralLines(t *testing.T) {
	h := newHome(t)
	h.claude("a", prompt("a", at(0)), reply("a", at(0), "m1", 2), reply("a", at(0), "m1", 30), reply("a", at(0), "m1", 30),
		`{"type":"cost-state","sessionId":"a","totalCostUSD":9,"modelUsage":{"claude-haiku-4-5":{"outputTokens":900}}}`,
		response("a", at(0), "m2", "<synthetic>", `"input_tokens":0,"output_tokens":0`))
	h.wantOutputs("a=30")
	equal(t, "the input", h.ask(Query{}).Total.Input.Value, 100)
	equal(t, "the models", outputs(h.ask(Query{}).Models), "claude-haiku-4-5=30")
}

// Claude Code's reader needs UUIDs to tell a fork. The original's sorts last, so
// that no order of names can pass for the rule.
const (
	original = "99999999-0000-4000-8000-000000000000"
	fork     = "22222222-0000-4000-8000-000000000000"
	another  = "11111111-0000-4000-8000-000000000000"
)

func TestClaudeForks(t *testing.T) {
	turn := func(session string, hours, output int) []string {
		return []string{prompt(session, at(hours)), reply(session, at(hours), fmt.Sprint("m", hours), output)}
	}
	history := turn(original, 0, 500)
	for name, copied := range map[string][]string{"that names its origin": history, "that does not": turn(fork, 0, 500)} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.claude(original, history...)
			h.claude(fork, slices.Concat(copied, turn(fork, 24, 7))...)
			h.wantOutputs(original + "=500 " + fork + "=7")
			equal(t, "the days", outputs(h.ask(Query{}).Days), "2026-03-10=500 2026-03-11=7")
			equal(t, "the fork's day alone", outputs(h.ask(Query{Period: h.period("2026-03-11", "", time.UTC)}).Sessions), fork+"=7")
			equal(t, "inherited", h.session(fork).Inherited.Output.Value, 500)
			equal(t, "inherited by the original", h.session(original).Inherited, Totals{})
		})
	}
	t.Run("with nothing of its own, of an original that goes on", func(t *testing.T) {
		h := newHome(t)
		h.claude(original, slices.Concat(history, turn(original, 24, 7))...)
		h.claude(fork, history...)
		h.wantOutputs(original + "=507")
	})
	t.Run("of a fork", func(t *testing.T) {
		h := newHome(t)
		h.claude(original, history...)
		h.claude(fork, slices.Concat(history, turn(fork, 24, 70))...)
		h.claude(another, slices.Concat(history, turn(fork, 24, 70), turn(another, 48, 3))...)
		h.wantOutputs(original + "=500 " + fork + "=70 " + another + "=3")
	})
	t.Run("of an original that is gone", func(t *testing.T) {
		h := newHome(t)
		h.claude(fork, slices.Concat(history, turn(fork, 24, 7))...)
		h.claude(another, slices.Concat(history, turn(another, 48, 3))...)
		h.wantOutputs(fork + "=507 " + another + "=3")
	})
	t.Run("in another project, which is asked about alone", func(t *testing.T) {
		h := newHome(t)
		h.claude(original, history...)
		h.claude(fork, slices.Concat([]string{strings.Replace(history[0], "/shop", "/worktree", 1), history[1]}, turn(fork, 24, 7))...)
		equal(t, "the worktree", outputs(h.ask(Query{Project: "worktree"}).Sessions), fork+"=7")
	})
}

func TestSubAgentsCountOnceUnderTheirSession(t *testing.T) {
	h := newHome(t)
	aside := func(line string) string { return `{"isSidechain":true,"agentId":"a1",` + line[1:] }
	h.claude("main", prompt("main", at(0)), reply("main", at(0), "m1", 500))
	h.claude("main/subagents/agent-a1", aside(prompt("main", at(0))), aside(reply("main", at(0), "m1", 500)), aside(reply("main", at(1), "m2", 40)))
	h.wantOutputs("main=540")
	equal(t, "its own", h.session("main").Own.Output.Value, 500)
	equal(t, "the sub-agent's own", h.session("agent-a1").Own.Output.Value, 40)
}

func TestCopiesOfOneTranscript(t *testing.T) {
	h := newHome(t)
	start := []string{prompt("a", at(0)), reply("a", at(0), "m1", 2)}
	whole := append(slices.Clone(start), reply("a", at(0), "m1", 30), prompt("a", at(1)), reply("a", at(1), "m2", 5))
	h.claude("a", whole...)
	h.write(".claude/projects/-same/a.jsonl", whole...)
	h.write(".claude/projects/-a-copy-made-during-a-response/a.jsonl", start...)
	total := h.ask(Query{}).Total
	equal(t, "responses and output", fmt.Sprint(total.Responses, total.Output.Value), "2 35")
}

func TestResponsesWithoutIDs(t *testing.T) {
	h := newHome(t)
	lines := []string{prompt("a", at(0)), reply("a", at(0), "", 30), reply("a", at(0), "", 30)}
	h.claude("a", append(lines, reply("a", at(1), "", 5))...)
	h.write(".claude/projects/-older-copy/a.jsonl", lines...)
	h.claude("b", prompt("b", at(0)), reply("b", at(0), "", 30))
	equal(t, "the output", h.ask(Query{}).Total.Output.Value, 95)
}

func TestServerThatReusesAnID(t *testing.T) {
	h := newHome(t)
	h.claude("a", prompt("a", at(0)), response("a", at(0), "chatcmpl-1", "local", `"input_tokens":900,"output_tokens":9`))
	h.claude("b", prompt("b", at(1)), response("b", at(1), "chatcmpl-1", "local", `"input_tokens":800,"output_tokens":8`))
	h.wantOutputs("a=9 b=8")
}

func TestCodexRunningTotals(t *testing.T) {
	for name, test := range map[string]struct {
		records []string
		output  int64
	}{
		"events written twice":        {[]string{`event_msg {"type":"token_count","info":null}`, counts(5, 5), counts(5, 5), counts(5, 10), counts(5, 10)}, 10},
		"an estimate":                 {[]string{counts(5, 5), counts(0, 5), counts(0, 99)}, 5},
		"a restart on resume":         {[]string{counts(5, 5), counts(7, 12), asks, counts(5, 5)}, 17},
		"a total from the parent":     {[]string{counts(4, 9000)}, 4},
		"records and events":          {[]string{starts("t"), usageRecord("t", "r1", 5), counts(5, 5)}, 5},
		"an old turn, and a new one":  {[]string{counts(5, 5), starts("t"), asks, usageRecord("t", "r1", 7), counts(7, 12)}, 12},
		"compaction with no event":    {[]string{starts("t"), usageRecord("t", "r1", 7), usageRecord("t", "r2", 2), counts(7, 7)}, 9},
		"a turn that was rolled back": {[]string{counts(5, 5), `event_msg {"type":"thread_rolled_back","num_turns":1}`, asks, counts(3, 8)}, 8},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.codex(thread(0), at(0), append([]string{header(0, ""), uses, asks}, test.records...)...)
			total := h.ask(Query{}).Total
			// Input includes the cached tokens, and output the reasoning.
			equal(t, "the counts", total.Counts(), [...]Count{{4 * test.output, true}, {6 * test.output, true}, {}, {test.output, true}})
		})
	}
}

func TestCodexForks(t *testing.T) {
	origin := fmt.Sprintf(`,"forked_from_id":%q`, thread(0))
	t.Run("whose copy has the time of the fork", func(t *testing.T) {
		h := newHome(t)
		history := []string{header(0, ""), starts(thread(1)), uses, asks, counts(500, 500)}
		h.codex(thread(0), at(0), history...)
		h.codex(thread(24), at(24), slices.Concat([]string{header(24, origin)}, history, []string{starts(thread(25)), asks, counts(500, 500), counts(7, 507)})...)
		h.wantOutputs(thread(0) + "=500 " + thread(24) + "=7")
		equal(t, "the days", outputs(h.ask(Query{}).Days), "2026-03-10=500 2026-03-11=7")
	})
	t.Run("without turn ids, of an original that is gone", func(t *testing.T) {
		h := newHome(t)
		for hours, output := range map[int]int{24: 7, 48: 3} {
			h.codex(thread(hours), at(hours), header(hours, origin), header(0, ""), uses, asks, counts(500, 500), asks, counts(output, 500+output))
		}
		h.wantOutputs(thread(24) + "=507 " + thread(48) + "=3")
	})
	t.Run("as sub-agents", func(t *testing.T) {
		h := newHome(t)
		history := []string{header(0, ""), starts(thread(1)), uses, asks, counts(500, 500)}
		spawned := origin + fmt.Sprintf(`,"source":{"subagent":{"thread_spawn":{"parent_thread_id":%q}}}`, thread(0))
		h.codex(thread(0), at(0), history...)
		for hours := 2; hours < 5; hours++ {
			h.codex(thread(hours), at(hours), slices.Concat([]string{header(hours, spawned)}, history, []string{starts(thread(hours + 10)), asks, counts(7, 507)})...)
		}
		h.wantOutputs(thread(0) + "=521")
	})
	t.Run("and strangers with the same numbers", func(t *testing.T) {
		h := newHome(t)
		h.codex(thread(0), at(0), header(0, ""), uses, asks, counts(5, 5))
		h.codex(thread(1), at(1), header(1, ""), uses, asks, counts(5, 5))
		h.wantOutputs(thread(0) + "=5 " + thread(1) + "=5")
	})
}

func TestVSCodeCountsOnlyOutput(t *testing.T) {
	h := newHome(t)
	const rounds = `"requestId":"r1","completionTokens":3000,"promptTokens":90000,"result":{"metadata":{"outputTokens":200,"promptTokens":90000}}`
	h.vscode("z", 0, rounds)
	h.vscode("fork", 1, rounds, `"requestId":"r2","completionTokens":7`)
	equal(t, "the sessions", outputs(h.ask(Query{}).Sessions), "z=3000 fork=7")
	total := h.ask(Query{}).Total
	equal(t, "the counts", total.CountTexts(true), [...]string{"unknown", "unknown", "unknown", "3.01k"})
	equal(t, "the cost", total.CostText(), "≥ $0.03")
}

func TestSessionFollowsItsSubAgent(t *testing.T) {
	h := newHome(t)
	h.claude("main", prompt("main", at(0)), reply("main", at(0), "m1", 500))
	lines := []string{prompt("main", at(1))}
	for n := range int64(3) {
		lines = append(lines, reply("main", at(1), fmt.Sprint("s", n), 10))
		h.claude("main/subagents/agent-a1", lines...)
		equal(t, "the sub-agent's output", h.session("main").SubAgents.Output.Value, 10*(n+1))
	}
}
