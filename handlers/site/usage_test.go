package site

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	usageOriginal = "99999999-0000-4000-8000-000000000000"
	usageFork     = "22222222-0000-4000-8000-000000000000"
	inMarch       = "/usage?from=2026-03&to=2026-03"
)

// pricedTurn is a Claude Code turn at noon on a day of March 2026, whose response
// costs a dollar on claude-haiku-4-5.
func pricedTurn(session, project string, day int, model string) string {
	return fmt.Sprintf(`{"type":"user","sessionId":%[1]q,"cwd":%[2]q,"timestamp":%[3]q,"message":{"role":"user","content":"Work of day %[4]d"}}
{"type":"assistant","sessionId":%[1]q,"timestamp":%[3]q,"message":{"role":"assistant","id":"m%[4]d","model":%[5]q,"content":"Done","usage":{"input_tokens":0,"cache_read_input_tokens":5000000,"output_tokens":100000}}}
`, session, "/work/"+project, time.Date(2026, 3, day, 12, 0, 0, 0, time.Local).Format(time.RFC3339), day, model)
}

// usageSite has a session with a sub-agent and a fork, and one on a model with no price.
func usageSite(t *testing.T) *testSite {
	s := newSite(t)
	history := pricedTurn(usageOriginal, "shop", 2, "claude-haiku-4-5")
	for name, text := range map[string]string{
		usageOriginal:                         history,
		usageOriginal + "/subagents/agent-a1": pricedTurn(usageOriginal, "shop", 3, "claude-haiku-4-5"),
		usageFork:                             history + pricedTurn(usageFork, "shop", 5, "claude-haiku-4-5"),
		"new":                                 pricedTurn("new", "<b>docs", 9, "brand-new"),
	} {
		path := filepath.Join(s.home, ".claude", "projects", "-work", name+".jsonl")
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	s.refresh()
	return s
}

func (s *testSite) setPrices(text string) {
	must(s.t, os.WriteFile(filepath.Join(s.data, "prices.json"), []byte(text), 0o600))
}

func TestUsagePage(t *testing.T) {
	s := usageSite(t)
	p := s.get(inMarch).wantText(".usage-summary dd", "≥ $3.00 0 20M – 400k").wantText("#omissions", "1 response with no price", `"model": "brand-new"`)
	p.wantText(".caveat", "an estimate at the API prices of October 15, 2026").wantCount("main [style], main table b", 0)
	wantEqual(t, "the models", p.text("#by-model tbody th, #by-model td:last-child"), "claude-haiku-4-5 $3.00 brand-new unpriced")
	wantEqual(t, "the projects", p.text("#by-project tbody th, #by-project td:last-child"), "shop $3.00 <b>docs unpriced")
	wantList(t, "the sessions", p.attrs("#by-session tbody a", "href"), "/s/"+usageOriginal, "/s/"+usageFork, "/s/new")
	wantEqual(t, "their costs", p.text("#by-session td:last-child"), "$2.00 $1.00 unpriced")

	const costs = ".chart:first-child "
	wantEqual(t, "the bars", p.text(costs+"title"), "March 2, 2026: $1.00 March 3, 2026: $1.00 March 5, 2026: $1.00 March 9, 2026: unpriced")
	wantEqual(t, "their table", p.text("#by-day tbody td:last-child"), "$1.00 $1.00 $1.00 unpriced")
	wantList(t, "their places among 31 days", p.attrs(costs+".slot", "x"), "3.226%", "6.452%", "12.903%", "25.806%")
	wantList(t, "their heights", p.attrs(costs+"rect.cost", "height"), "140.0", "140.0", "140.0")
	p.wantCount(costs+"circle", 1).wantText(costs+"text", "$0 $0.50 $1 ")

	s.get(p.href("#by-project tbody a")).wantText(".usage-summary dd", "$3.00 0 15M").wantCount("#omissions", 0)
	s.get("/usage?from=2025&to=2026").wantText("#by-month tbody", "March 2026").wantText(costs+"h2", "per month")
	s.get(inMarch+"&by=session").wantCount("table", 1)
	s.get("/usage?to=2025").wantText(".empty", "No usage in this period")
	newSite(t).get("/usage?from=all").wantText(".empty", "No usage yet")
	s.fetch(http.MethodGet, "/usage?from=soon", nil).wantStatus(http.StatusBadRequest).wantText("main", `"soon" is not a date`)
	s.fetch(http.MethodGet, "/usage?by=week", nil).wantStatus(http.StatusBadRequest)

	csv := s.get(p.href("#by-project .download"))
	wantEqual(t, "the file", csv.header.Get("Content-Disposition"), `attachment; filename="usage-by-project-2026-03-01-to-2026-03-31.csv"`)
	wantEqual(t, "its first row", strings.Split(csv.body, "\n")[1], "shop,3,0,15000000,,300000,3,false,0,0,0,")
}

func TestUsageOfSessionsAndTurns(t *testing.T) {
	s := usageSite(t)
	s.get("/s/"+usageOriginal).wantText("#session-usage", "Tokens: 0 in, 5,000,000 cached, 100,000 out", "Estimate at API prices: $1.00", "with sub-agents: $2.00").
		wantText("#t1 .turn-usage", "0 in, 5M cached, 100k out · $1.00")
	s.get("/s/"+usageFork).wantText("#session-usage", "Estimate at API prices: $2.00", "of which inherited: 5.1M tokens, $1.00")
	s.get("/s/new").wantText("#session-usage", "unpriced").wantText("#t1 .turn-usage", "unpriced")

	demo := demoSite(t)
	demo.get("/s/b946a84b-f889-4c25-8531-332b85fd6544").wantText("#session-usage", "Tokens: unknown").wantCount(".turn-usage", 0)
	demo.get(contours).wantText("#session-usage", "≥ $")
}

func TestLowerBoundsAreMarkedEverywhere(t *testing.T) {
	s := usageSite(t)
	cut := strings.Replace(pricedTurn("cut", "shop", 4, "claude-haiku-4-5"), `"assistant",`, `"assistant","isAbortedMidStream":true,`, 1)
	must(t, os.WriteFile(filepath.Join(s.home, ".claude", "projects", "-work", "cut.jsonl"), []byte(cut), 0o600))
	s.refresh()
	s.get("/s/cut").wantText("#session-usage", "Tokens: 0 in, 5,000,000 cached, ≥ 100,000 out", "≥ $1.00").
		wantText("#t1 .turn-usage", "0 in, 5M cached, ≥ 100k out · ≥ $1.00")
	s.get(inMarch+"&project=shop").wantText(".usage-summary", "≥ 400k", "≥ $4.00").wantText("#omissions", "1 response counted only in part")
}

func TestUsageFollowsThePriceFile(t *testing.T) {
	s := usageSite(t)
	s.setPrices(`{"prices": [{"model": "brand-new", "input": 1, "cached": 1, "output": 10}]}`)
	s.get(inMarch).wantText(".usage-summary dd", "$9.00").wantCount("#omissions", 0)
	s.get("/s/new").wantText("#t1 .turn-usage", "$6.00")

	s.setPrices("{\"prices\": [\n{\"model\": \"brand-new\", \"input\": 1, \"outptu\": 10}]}")
	p := s.get(inMarch).wantText(".note.bad", `prices.json, line 2: "outptu"`).wantText(".usage-summary dd", "400k")
	session := s.get("/s/"+usageOriginal).wantText("#session-usage", "Your price file has a mistake")
	wantEqual(t, "whether any cost is shown", strings.Contains(p.text("main")+session.text("main"), "$"), false)
	s.fetch(http.MethodGet, inMarch+"&format=csv", nil).wantStatus(http.StatusConflict)
}

func TestBrowserUsage(t *testing.T) {
	withAndWithoutScript(t, usageSite(t), func(b *tab, _ bool) {
		b.click(`.top a[href="/usage"]`)
		b.click(`.usage-choices a[href*="from=all"]`)
		b.wait(`has(".usage-summary", "≥ $3.00") && $("rect.lower-bound, rect.cost").getBoundingClientRect().width > 1`)
		b.click("#by-project tbody a")
		b.wait(`has(".usage-choices [aria-current]", "shop") && !has("#omissions")`)

		b.eval(`[$("[name=from]").value = "2026-03-04", $("[name=to]").value = "2026-03-10"]`)
		b.click("#usage-period button")
		b.wait(`address === "/usage?from=2026-03-04&to=2026-03-10&project=shop" && has(".usage-summary", "$1.00")`)
		b.click("#over-time summary")
		b.wait(`$("#by-day tbody a").checkVisibility()`)
		b.click("#by-session tbody a")
		b.wait(`has("#session-usage", "inherited")`)
	})
}
