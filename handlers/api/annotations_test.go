package api_test

import (
	"strings"
	"testing"

	"turnlog/handlers/cli/clitest"
)

func TestRenamingAndHidingByTheStartOfAnID(t *testing.T) {
	home := clitest.NewHome(t)
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "ab11", Prompts: []string{"Plums"}})
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "ab22", Prompts: []string{"Pears"}})
	s := serveWithData(t, home, nil, t.TempDir()).indexed()

	expect(t, s.ask(409, "POST", "/api/hide?session=ab", ""), "candidates.#", "2", `candidates.#(session=="ab22").title`, `"Pears"`)
	expect(t, s.ask(200, "POST", "/api/hide?session=ab1", ""), "session", `"ab11"`, "hidden", "true")
	expect(t, s.ask(200, "POST", "/api/rename?session=ab1&title=Damsons", ""), "title", `"Damsons"`, "renamed", "true", "hidden", "true")
	expect(t, s.get("/api/search?q=damsons"), "results.#.title", `["Damsons"]`)
	expect(t, s.get("/api/export?session=ab1"), "title", `"Damsons"`)
	expect(t, s.ask(200, "POST", "/api/rename?session=ab1&title=", ""), "title", `"Plums"`)
	s.ask(400, "POST", "/api/rename?session=ab1", "")
	s.ask(400, "POST", "/api/rename?session=ab1&title="+strings.Repeat("x", 201), "")
	serve(t, home, nil).indexed().ask(409, "POST", "/api/hide?session=ab11", "")
}
