package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"turnlog/handlers/cli/clitest"
)

// addResponse writes a Claude Code session of one response. The title is JSON text.
func addResponse(home *clitest.Home, id, title, model string) {
	home.Write(".claude/projects/-shop/"+id+".jsonl", fmt.Sprintf(`{"type":"custom-title","sessionId":%[1]q,"customTitle":"%[2]s"}
{"type":"user","cwd":"/shop","timestamp":"2026-01-02T23:00:00Z","message":{"role":"user","content":"Go on"}}
{"type":"assistant","timestamp":"2026-01-02T23:00:00Z","message":{"role":"assistant","id":%[1]q,"model":%[3]q,"content":"Done","usage":{"input_tokens":50000,"output_tokens":200000}}}
`, id, title, model))
}

func TestUsageTablesAndPrices(t *testing.T) {
	home := clitest.NewHome(t)
	addResponse(home, "a", "Add a retry", "claude-haiku-4-5")
	addResponse(home, "b", "Fix the cart", "brand-new")
	usage := func(args ...string) clitest.Result {
		return home.Run(append([]string{"usage", "--data-dir", home.Path("data"), "--from", "2026-01", "--to", "2026-01"}, args...)...)
	}
	result := usage()
	contains(t, strings.Join(strings.Fields(result.Stdout), " "), "2026-01-01 to 2026-01-31", "an estimate at the API prices of",
		"2026-01-02 100k – – 400k ≥ $1.05", "brand-new 50k – – 200k unpriced", "Add a retry 50k – – 200k $1.05 http://127.0.0.1:4777/s/a")
	contains(t, result.Stderr, "1 response with no price", home.Path("data/prices.json"), `{"model": "brand-new", "input": ?, "output": ?}`)

	home.Write("data/prices.json", `{"prices": [{"model": "brand-new", "input": 2, "output": 10}]}`)
	contains(t, usage("--csv", "--by", "agent").Stdout, "\nclaude,2,100000,,,400000,3.15,false,0,0,0,\n")
	contains(t, usage("--json", "--model", "brand-new").Stdout, `"cost":2.1,`)

	home.Write("data/prices.json", `{"prices": [{"model": "brand-new", "input": 2}]}`)
	if result = usage(); result.Code != 1 || result.Stdout != "" {
		t.Errorf("a mistake in the prices gives exit %d and %q", result.Code, result.Stdout)
	}
	contains(t, result.Stderr, `prices.json, line 1: "brand-new" needs "output"`)
	for _, wrong := range [][]string{{"--by", "week"}, {"--from", "soon"}, {"--json", "--csv"}} {
		if code := usage(wrong...).Code; code != 2 {
			t.Errorf("%v gives exit %d", wrong, code)
		}
	}
}

func TestUsageKeepsItsOwnTimeZoneWithAServer(t *testing.T) {
	home := clitest.NewHome(t)
	addResponse(home, "a", "Add a retry", "claude-haiku-4-5")
	home.Serve()
	contains(t, home.Output("usage", "--from", "all", "--csv"), "\n2026-01-02,1,")
	contains(t, home.With("TZ=Asia/Tokyo").Output("usage", "--from", "all", "--csv"), "\n2026-01-03,1,")
}

func TestUsageCellsStayText(t *testing.T) {
	home := clitest.NewHome(t)
	addResponse(home, "a", `=1+1\u001b[2J\nTotal\u202e`, "claude-haiku-4-5")
	addResponse(home, "b", strings.Repeat("再試行", 40), "claude-haiku-4-5")
	table := home.Output("usage", "--from", "all", "--by", "session")
	csv := home.Output("usage", "--from", "all", "--by", "session", "--csv")
	lacks(t, table+csv, "\x1b", "\u202e", ",=1")
	widths := map[int]bool{}
	for line := range strings.Lines(table) {
		if strings.Contains(line, "$") {
			widths[ansi.StringWidth(line)] = true
		}
	}
	if len(widths) != 1 || strings.Count(table, "\nTotal") != 1 {
		t.Errorf("the rows do not line up:\n%s", table)
	}
}
