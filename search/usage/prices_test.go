package usage

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// dollarsFor prices one response of a model, through a transcript.
func dollarsFor(t *testing.T, priceFile, when, model, usage string) Amount[float64] {
	h := newHome(t)
	h.write("prices.json", priceFile)
	h.claude("a", prompt("a", when), response("a", when, "m1", model, usage))
	report := h.ask(Query{})
	must(t, report.Mistake)
	return report.Total.Cost
}

func TestCosts(t *testing.T) {
	const (
		million = `"input_tokens":0,"output_tokens":1000000`
		writes  = `"input_tokens":0,"output_tokens":0,"cache_creation_input_tokens":100000`
		long    = `"input_tokens":1,"cache_read_input_tokens":200000,"output_tokens":1000`
		later   = `{"prices":[{"model":"gpt-5","from":"2026-03-11","input":1,"output":20}]}`
		night   = `{"prices":[{"model":"local","input":0,"output":2},{"model":"local","hours":"22:00-06:00","input":0,"output":1}]}`
		own     = `{"prices":[{"model":"Claude-Sonnet-4-5","input":1,"cached":0,"output":2}],"aliases":{"my-deployment":"claude-sonnet-4.5"}}`
	)
	const unpriced = -1
	for name, test := range map[string]struct {
		file, when, model, usage string
		want                     float64
	}{
		"each kind":                 {"", at(0), "claude-haiku-4-5", `"input_tokens":1000,"cache_read_input_tokens":20000,"cache_creation_input_tokens":4000,"output_tokens":300`, 0.001 + 0.002 + 0.005 + 0.0015},
		"an hour's cache":           {"", at(0), "claude-haiku-4-5", writes + `,"cache_creation":{"ephemeral_1h_input_tokens":60000}`, 0.05 + 0.12},
		"just a short context":      {"", at(0), "claude-sonnet-4-5", `"input_tokens":0,"cache_read_input_tokens":200000,"output_tokens":1000`, 0.06 + 0.015},
		"a long context":            {"", at(0), "claude-sonnet-4-5", long, 0.000006 + 0.12 + 0.0225},
		"before a tier ended":       {"", "2026-03-12T23:59:59Z", "claude-opus-4-6", long, 0.00001 + 0.2 + 0.0375},
		"after a tier ended":        {"", "2026-03-13T00:00:00Z", "claude-opus-4-6", long, 0.000005 + 0.1 + 0.025},
		"a rise that was cancelled": {"", "2026-09-01T12:00:00Z", "claude-sonnet-5", million, 10},
		"before a cut":              {"", "2026-08-20T23:59:59Z", "gpt-5.6-sol", million, 30},
		"after a cut":               {"", "2026-08-21T00:00:00Z", "gpt-5.6-sol", million, 20},
		"after a cut, and long":     {"", "2026-08-21T00:00:00Z", "gpt-5.6-sol", `"input_tokens":300000,"output_tokens":1000`, 2.4 + 0.03},
		"at OpenAI's threshold":     {"", at(0), "gpt-5.5", `"input_tokens":272000,"output_tokens":1000`, 1.36 + 0.03},
		"above it":                  {"", at(0), "gpt-5.5", `"input_tokens":1,"cache_read_input_tokens":272000,"output_tokens":1000`, 0.31701},
		"off peak":                  {"", "2026-09-01T04:00:00Z", "deepseek-v4-pro", million, 1.98},
		"at the peak":               {"", "2026-09-01T03:59:59Z", "deepseek-v4-pro", million, 3.96},
		"no peak on a Saturday":     {"", "2026-09-05T03:59:59Z", "deepseek-v4-pro", million, 1.98},
		"before there were peaks":   {"", "2026-08-01T02:00:00Z", "deepseek-v4-pro", million, 0.87},
		"the user's night":          {night, "2026-03-10T01:00:00Z", "local", million, 1},
		"the user's day":            {night, at(0), "local", million, 2},
		"a newer model":             {"", at(0), "claude-opus-5-6", million, unpriced},
		"before the user's":         {later, at(0), "gpt-5", million, 10},
		"from the user's":           {later, at(24), "gpt-5", million, 20},
		"overridden, tiers too":     {own, at(0), "claude-sonnet-4-5-20250929", long, 0.000001 + 0.002},
		"by an alias":               {own, at(0), "my-deployment", million, 2},
		"a rate left out":           {own, at(0), "claude-sonnet-4-5", writes, unpriced},
		"free":                      {`{"prices":[{"model":"local","input":0,"output":0}]}`, at(0), "local", million, 0},
	} {
		t.Run(name, func(t *testing.T) {
			want := Amount[float64]{max(0, test.want), test.want != unpriced}
			equal(t, "the cost", dollarsFor(t, test.file, test.when, test.model, test.usage), want)
		})
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	row := func(members string) string {
		return "\n{\"prices\": [\n" + `{"model": "a", "input": 1, "output": 2},` + "\n{" + members + "}]}"
	}
	for text, want := range map[string]string{
		row(`"model": "b", "input": 1, "output": 2,`):                      "line 4: invalid character",
		row(`"model": "b", "input": ?, "output": ?`):                       "line 4: invalid character '?'",
		row(`"model": "b", "input": 1,` + "\n" + `"ouput": 2`):             `line 5: "ouput" means nothing here`,
		row(`"model": "b", "input": 1`):                                    `line 4: "b" needs "output"`,
		row(`"input": 1, "output": 2`):                                     `line 4: a price needs a "model"`,
		row(`"model": "b", "input": "$1", "output": 2`):                    `line 4: "input" is "$1"`,
		row(`"model": "b", "input": null, "output": 2`):                    `line 4: "input" is null`,
		row(`"model": "b", "input": -1, "output": 2`):                      `line 4: "input" is -1`,
		row(`"model": "b", "input": 1e999, "output": 2`):                   `line 4: "input" is 1e999`,
		row(`"model": "b", "input": 3e-06, "output": 2`):                   "line 4: \"input\" is 3e-06, which looks like the price of one token",
		row(`"model": "b", "input": 1, "input": 3, "output": 2`):           `line 4: "input" is given twice`,
		row(`"model": "A", "input": 1, "output": 2`):                       `line 4: "a" has this price twice`,
		row(`"model": "a", "from": "01/02/2026", "input": 1, "output": 2`): `line 4: "from" is "01/02/2026"`,
		row(`"model": "a", "above": 200.5, "input": 1, "output": 2`):       `line 4: "above" is 200.5`,
		row(`"model": "b", "above": 200000, "input": 1, "output": 2`):      `line 4: "b" also needs a price without "above"`,
		row(`"model": "a", "tier": "", "input": 1, "output": 2`):           `line 4: "tier" is ""`,
		row(`"model": "a", "hours": "1-4", "input": 1, "output": 2`):       `line 4: "hours" is "1-4"`,
		row(`"model": "b", "webSearch": "10", "input": 1, "output": 2`):    `line 4: "webSearch" is "10"`,
		`{"prices": {"a": {"input": 1, "output": 2}}}`:                     `line 1: "prices" must be a list`,
		`{"gpt-5": {"input": 1, "output": 2}}`:                             `line 1: "gpt-5" means nothing here`,
		`[{"model": "a", "input": 1, "output": 2}]`:                        "line 1: expected an object",
		"{\"aliases\": {\n\"mine\": \"gpt-5\",\n\"other\": \"gpt-five\"}}": `line 3: "other" stands for "gpt-five"`,
		`{"version": 2}`: "a newer turnlog",
	} {
		path := t.TempDir() + "/prices.json"
		must(t, os.WriteFile(path, []byte(text), 0o600))
		prices := readPrices(path)
		if got := fmt.Sprint(prices.Mistake); !strings.Contains(got, want) || !strings.HasPrefix(got, path) {
			t.Errorf("%s\ngives %s, want %s", text, got, want)
		}
		equal(t, "the prices that are left", len(prices.model("gpt-5").prices), 0)
	}
}

func TestPriceFileIsReadWhenItChanges(t *testing.T) {
	h := newHome(t)
	h.claude("a", prompt("a", at(0)), response("a", at(0), "m1", "new", `"input_tokens":0,"cache_read_input_tokens":5,"output_tokens":1000000`))
	cost := func() string { return h.ask(Query{}).Total.CostText() }
	equal(t, "with no file", cost(), "unpriced")

	template := Template(h.ask(Query{}).Priceable())
	h.write("prices.json", "\ufeff"+strings.ReplaceAll(template, "?", "3"))
	equal(t, "with the template filled in", cost(), "$3.00")
	h.write("prices.json", "\ufeff"+strings.ReplaceAll(template, "?", "4"))
	equal(t, "at once after that", cost(), "$4.00")

	must(t, os.Chtimes(h.path("prices.json"), time.Time{}, noon))
	equal(t, "an unchanged file is not read again", h.Prices(), h.Prices())
	must(t, os.Remove(h.path("prices.json")))
	equal(t, "once it is deleted", cost(), "unpriced")
}
