package api_test

import (
	"strings"
	"testing"

	"turnlog/handlers/cli/clitest"
	"turnlog/search/changes"
	"turnlog/search/changes/changestest"
)

func TestChangesFilesAndBlame(t *testing.T) {
	home := clitest.NewHome(t)
	changestest.Save(t, home.Dir, changestest.Codex, changestest.Session{ID: "s", Cwd: "/w/shop", Turns: []changestest.Turn{
		{Minute: 1, Prompt: "Add a cart", Edits: []changestest.Edit{{Path: "cart.js", After: "let total = 0;\n"}, {Path: "old.js", After: "x\n"}}},
		{Minute: 2, Prompt: "Break it", Edits: []changestest.Edit{{Path: "cart.js", Before: "let total = 0;\n", After: "oops\n", Failed: true}}},
	}})
	s := serve(t, home, nil).indexed()

	expect(t, s.get("/api/changes?session=s&limit=2"), "files.#.name", `["cart.js","old.js"]`, "files.0.op", `"create"`,
		"added", "2", "removed", "0", "total", "3", "edits.#.url", `["/s/s/1?at=2","/s/s/2?at=2"]`, "edits.1.status", `"failed"`, "edits.0.diff", "")
	expect(t, s.get("/api/changes?session=s&net=1&diffs=1"), "files.1.net", `{"added":1,"removed":0,"diff":"@@ -0,0 +1 @@\n+x\n"}`)
	expect(t, s.get("/api/files?path=cart"), "total", "1", "files.0.path", `"/w/shop/cart.js"`, "files.0.project", `"shop"`)
	expect(t, s.get("/api/history?path=cart.js&offset=1&diffs=1"), "edits.#.prompt", `["Add a cart"]`, "edits.0.diff", `"@@ -0,0 +1 @@\n+let total = 0;\n"`)
	expect(t, s.ask(200, "POST", "/api/blame/clues", `{"path": "/w/shop/cart.js"}`), "paths", `["/w/shop/old.js"]`)
	expect(t, s.ask(200, "POST", "/api/blame", `{"path": "/w/shop/cart.js", "text": "mine\nlet total = 0;\n"}`),
		"edits", "1", "lines.0", `{"line":1,"text":"mine"}`, "lines.1.prompt", `"Add a cart"`, "lines.1.timestamp", `"2026-03-02T12:01:00Z"`)
	// The server goes by the text that it is sent, whatever is at the path.
	expect(t, s.ask(200, "POST", "/api/blame", `{"path": "/w/shop/cart.js"}`), "lines", "[]")

	s.ask(404, "GET", "/api/changes?session=none", "")
	s.ask(404, "GET", "/api/history?path=none", "")
	s.ask(400, "GET", "/api/files?limit=0", "")
	for _, body := range []string{`nonsense`, `{}`, `{"path": "a", "text": "x", "from": 2}`, `{"path": "a", "text": "x", "from": 1, "to": -1}`, `{"path": "` + strings.Repeat("a", 5000) + `"}`} {
		s.ask(400, "POST", "/api/blame", body)
	}
	s.ask(413, "POST", "/api/blame", `{"path": "a", "text": "`+strings.Repeat(`\n`, changes.MaxTextLines+1)+`"}`)
}
