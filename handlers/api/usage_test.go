package api_test

import (
	"strings"
	"testing"
	_ "time/tzdata"

	"turnlog/handlers/cli/clitest"
)

func TestUsage(t *testing.T) {
	home := clitest.NewHome(t)
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "uncounted", Prompts: []string{"Fix the cart"}})
	home.Write(".claude/projects/-shop/a.jsonl", `{"type":"user","cwd":"/shop","timestamp":"2026-01-02T23:00:00Z","message":{"role":"user","content":"Add a retry"}}
{"type":"assistant","timestamp":"2026-01-02T23:00:00Z","message":{"role":"assistant","id":"m","model":"claude-haiku-4-5","content":"Done","usage":{"input_tokens":1000,"output_tokens":200}}}
`)
	s := serve(t, home, nil).indexed()
	expect(t, s.get("/api/usage?from=2026-01&to=2026-01&tz=UTC"),
		"[from,to,timeZone]", `["2026-01-01","2026-01-31","UTC"]`,
		"total", `{"responses":1,"input":1000,"cached":null,"cacheWrite":null,"output":200,"cost":0.002,"lowerBounds":["input","output","cost"],"unpricedResponses":0,"partialResponses":0,"uncountedSessions":1,"underpricedResponses":0}`,
		"agents.#.[name,label,cost]", `[["claude","Claude Code",0.002],["codex","Codex",null]]`,
		"sessions.#.url", `["/s/a","/s/uncounted"]`)
	expect(t, s.get("/api/usage?from=all&agent=claude&tz=Asia/Tokyo&sessions=0"),
		"days.#.name", `["2026-01-03"]`, "sessions", "[]", "sessionCount", "1")
	expect(t, s.get("/api/usage?to=2025"), "[days,models,unpriced,total.cost]", "[[],[],[],null]")
	for _, params := range []string{"from=soon", "from=2026&to=2025", "tz=Mars/Olympus", "sessions=-1"} {
		s.ask(400, "GET", "/api/usage?"+params, "")
	}

	home.Write("prices.json", "{\n\"price\": []}")
	if answer := s.ask(409, "GET", "/api/usage", ""); !strings.Contains(answer, "prices.json, line 2") {
		t.Errorf("a mistake in the prices gives %s", answer)
	}
}
