package usage

import (
	"encoding/csv"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
)

func mixedHome(t *testing.T) *home {
	h := newHome(t)
	h.claude("priced", prompt("priced", at(0)), reply("priced", at(0), "m1", 200_000), response("priced", at(24), "m2", "claude-haiku-4-5-20251001", `"input_tokens":0,"output_tokens":100000`))
	h.claude("new", prompt("new", at(-24)), response("new", at(-24), "m3", "claude-opus-9", `"input_tokens":5,"cache_creation_input_tokens":7,"output_tokens":9`))
	h.vscode("silent", 0, `"requestId":"r1"`)
	h.vscode("empty", 0)
	return h
}

func TestWhatIsNotKnownIsSaid(t *testing.T) {
	report := mixedHome(t).ask(Query{})
	costs := func(grouping string) string {
		var words []string
		for _, row := range report.By(grouping) {
			words = append(words, row.Title(grouping)+": "+row.CostText())
		}
		return strings.Join(words, ", ")
	}
	equal(t, "models", costs("model"), "claude-haiku-4-5: $1.50, claude-opus-9: unpriced, gpt-5: unknown")
	equal(t, "agents", costs("agent"), "Claude Code: ≥ $1.50, VS Code: unknown")
	equal(t, "projects", costs("project"), "shop: ≥ $1.50, No project: unknown")
	equal(t, "days", costs("day"), "2026-03-09: unpriced, 2026-03-10: ≥ $1.00, 2026-03-11: $0.50")
	equal(t, "months", costs("month"), "2026-03: ≥ $1.50")
	equal(t, "the omissions", strings.Join(report.Total.Omissions(), ", "), "1 response with no price, 1 session with token counts missing")
	equal(t, "the gaps", fmt.Sprint(report.Unpriced), "[{claude-opus-9 1 [input cacheWrite output]}]")
	equal(t, "the CSV", report.CSV("model"), `model,responses,input,cached,cache_write,output,cost_usd,lower_bound,unpriced_responses,partial_responses,uncounted_sessions,lower_bounds
claude-haiku-4-5,2,100,,,300000,1.5001,false,0,0,0,
claude-opus-9,1,5,,7,9,,true,1,0,0,
gpt-5,0,,,,,,true,0,0,1,
`)
}

func TestATurnWithoutCountsMakesALowerBound(t *testing.T) {
	h := newHome(t)
	uncounted := strings.Replace(reply("s", at(24), "m2", 1), `"usage"`, `"other"`, 1)
	h.claude("s", prompt("s", at(0)), reply("s", at(0), "m1", 200_000), prompt("s", at(24)), uncounted)
	h.claude("unanswered", prompt("unanswered", at(0)), reply("unanswered", at(0), "m3", 200_000), prompt("unanswered", at(24)))
	equal(t, "the total", h.ask(Query{}).Total.CostText(), "≥ $2.00")
	equal(t, "the first day", h.ask(Query{Period: h.period("2026-03-10", "2026-03-10", time.UTC)}).Total.CostText(), "$2.00")
	equal(t, "the session", h.session("s").Own.CostText(), "≥ $1.00")
	equal(t, "a prompt with no reply", h.session("unanswered").Own.CostText(), "$1.00")
}

func TestQueries(t *testing.T) {
	h := mixedHome(t)
	for want, q := range map[string]Query{
		"silent=?":               {Agent: "VS Code"},
		"priced=300000 new=9":    {Project: "Shop"},
		"priced=300000":          {Model: "claude-haiku-4.5"},
		"priced=200000 silent=?": {Period: h.period("today", "today", time.UTC)},
		"new=9":                  {Period: h.period("", "yesterday", time.UTC)},
		"priced=100000":          {Period: h.period("2026-03-11", "", time.UTC), Sessions: 1},
		"":                       {Agent: "vscode", Project: "shop"},
	} {
		equal(t, fmt.Sprint(q), outputs(h.ask(q).Sessions), want)
	}
	cut := h.ask(Query{Sessions: 1})
	equal(t, "a cut list", fmt.Sprintln(len(cut.Sessions), cut.SessionCount, cut.From, cut.To), "1 3 2026-03-09 2026-03-11\n")
}

func TestDaysAreLocal(t *testing.T) {
	for name, test := range map[string]struct {
		times []string // of responses with 1, 2, 4 and 8 output tokens
		want  string
	}{
		// A day of 23 hours.
		"America/New_York": {[]string{"2026-03-08T04:59:59Z", "2026-03-08T05:00:00Z", "2026-03-09T03:59:59Z", "2026-03-09T04:00:00Z"}, "2026-03-07=1 2026-03-08=6 2026-03-09=8"},
		// One of 25.
		"Europe/Berlin": {[]string{"2026-10-24T21:59:59Z", "2026-10-24T22:00:00Z", "2026-10-25T22:59:59Z", "2026-10-25T23:00:00Z"}, "2026-10-24=1 2026-10-25=6 2026-10-26=8"},
		// One with no midnight.
		"America/Santiago": {[]string{"2026-09-06T03:59:59Z", "2026-09-06T04:00:00Z", "2026-09-07T02:59:59Z", "2026-09-07T03:00:00Z"}, "2026-09-05=1 2026-09-06=6 2026-09-07=8"},
		// Times out of order.
		"Asia/Kolkata": {[]string{"2026-03-01T18:30:00Z", "2026-03-01T18:29:59Z", "2026-03-02T18:29:59Z", "2026-03-02T18:30:00Z"}, "2026-03-01=2 2026-03-02=5 2026-03-03=8"},
	} {
		zone, err := time.LoadLocation(name)
		must(t, err)
		h, lines := newHome(t), []string{prompt("a", test.times[0])}
		for i, when := range test.times {
			lines = append(lines, reply("a", when, when, 1<<i))
		}
		h.claude("a", lines...)
		equal(t, name, outputs(h.ask(Query{Period: h.period("all", "", zone)}).Days), test.want)
		middle := strings.Fields(test.want)[1]
		equal(t, name+", one day", outputs(h.ask(Query{Period: h.period(middle[:10], middle[:10], zone)}).Days), middle)
	}
}

func TestReadPeriod(t *testing.T) {
	for ends, want := range map[[2]string]string{
		{"", ""}:                 "2026-02-09..",
		{"7d", ""}:               "2026-03-04..",
		{"all", ""}:              "..",
		{"", "2024-02"}:          "..2024-02-29",
		{"2025", "2025"}:         "2025-01-01..2025-12-31",
		{"Yesterday", "today"}:   "2026-03-09..2026-03-10",
		{"2026-3-1", "2026-3-1"}: "2026-03-01..2026-03-01",
		{"2026/3/1", "2026/03"}:  "2026-03-01..2026-03-31",
		{"01/02/2026", ""}:       `"01/02/2026" is not a date`,
		{"2026-02-30", ""}:       `"2026-02-30" is not a date`,
		{"", "0d"}:               `"0d" is not a date`,
		{"today", "2025"}:        "the period would start on 2026-03-10, after its end on 2025-12-31",
	} {
		p, err := ReadPeriod(ends[0], ends[1], noon)
		got := fmt.Sprint(p.from, "..", p.to)
		if err != nil {
			got, _, _ = strings.Cut(err.Error(), ":")
		}
		equal(t, fmt.Sprint(ends), got, want)
	}
}

func TestCSVCellsStayText(t *testing.T) {
	for title, want := range map[string]string{
		`=HYPERLINK("x")`: `'=HYPERLINK("x")`,
		"+1":              "'+1",
		"-x":              "'-x",
		"@SUM(A1)":        "'@SUM(A1)",
		"\t\r=1":          "'=1",
		"a;=1, b\n=2":     "a;'=1, b =2",
		"007":             "'007",
		"a-b = c":         "a-b = c",
	} {
		report := Report{Sessions: []Row{{Name: "id", Label: title, Project: title}}}
		cells, err := csv.NewReader(strings.NewReader(report.CSV("session"))).ReadAll()
		must(t, err)
		equal(t, title, [...]string{cells[1][1], cells[1][3]}, [...]string{want, want})
	}
}

func TestWords(t *testing.T) {
	for amount, want := range map[float64]string{
		0: "$0.00, ≥ $0.00", 0.00042: "$0.0004, ≥ $0.0004", 0.29: "$0.29, ≥ $0.29", 1234.567: "$1,234.57, ≥ $1,234.56",
	} {
		cost := Amount[float64]{amount, true}
		equal(t, fmt.Sprint(amount), Totals{Cost: cost}.CostText()+", "+Totals{Cost: cost, Partial: 1}.CostText(), want)
	}
	for n, want := range map[int64]string{999: "999", 1000: "1k", 12_345: "12.3k", 999_499: "999k", 999_999: "1M", 4_560_000_000: "4.56B"} {
		equal(t, fmt.Sprint(n), Brief(n), want)
	}
}

func TestAbsurdCountsDoNotWrapAround(t *testing.T) {
	h := newHome(t)
	h.claude("a", prompt("a", at(0)), reply("a", at(0), "m1", math.MaxInt64-5), reply("a", at(0), "m2", math.MaxInt64-5))
	equal(t, "the output", h.ask(Query{}).Total.Output.Value, math.MaxInt64)
}

func BenchmarkReport(b *testing.B) {
	h := newHome(b)
	for s := range 500 {
		name := fmt.Sprint("s", s)
		lines := []string{prompt(name, at(s))}
		for r := range 360 {
			lines = append(lines, reply(name, at(s+r/100), fmt.Sprint(name, "-", r), r))
		}
		h.claude(name, lines...)
	}
	h.refresh()
	for q := (Query{Period: h.period("all", "", time.Local)}); b.Loop(); {
		_, err := h.Report(b.Context(), q)
		must(b, err)
	}
}
