package cli_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"turnlog/handlers/cli/clitest"
	"turnlog/search/changes/changestest"
)

func TestBlame(t *testing.T) {
	const code = "function total(items) {\n\treturn sumOfPrices(items, \"\x1b[2Jprice\");\n}\n"
	home := clitest.NewHome(t)
	changestest.Save(t, home.Dir, changestest.Claude, changestest.Session{ID: "s", Cwd: home.Path("shop"), Turns: []changestest.Turn{{
		Prompt: "Add a cart", Commit: "9f3c2ab",
		Edits: []changestest.Edit{{Path: "cart.js", After: code}, {Path: "tiny.js", After: "let retries = 3;\n"}},
	}}})
	home.Write("shop/.git/worktrees/fix/commondir", "../..\n")
	home.Write("shop/.git/worktrees/fix/gitdir", home.Path("fix/.git")+"\n")
	home.Write("fix/.git", "gitdir: "+home.Path("shop/.git/worktrees/fix")+"\n")
	home.Write("shop/basket.js", "\uFEFF// mine\r\n"+strings.ReplaceAll(code, "\n", "\r\n")) // renamed by hand
	home.Write("fix/tiny.js", "let retries = 3;\n")
	home.Write("blog/tiny.js", "let retries = 3;\n")
	home.Write("shop/logo.png", "\x89PNG\x00")

	prompts := func(argument string) string {
		return gjson.Get(home.Output("blame", "--json", argument), "lines.#.{line,prompt}").Raw
	}
	check := func() {
		t.Helper()
		for argument, want := range map[string]string{
			"shop/basket.js:1-2": `[{"line":1},{"line":2,"prompt":"Add a cart"}]`,
			"shop/basket.js:4:1": `[{"line":4,"prompt":"Add a cart"}]`,
			"fix/tiny.js":        `[{"line":1,"prompt":"Add a cart"}]`,
			"blog/tiny.js":       `[{"line":1}]`,
		} {
			if got := prompts(argument); got != want {
				t.Errorf("%s: %s, want %s", argument, got, want)
			}
		}
	}
	check()
	printed := home.Output("blame", "shop/basket.js")
	for _, want := range []string{"1 │ // mine\n", "[1] 2026-03-02 claude 2 │ function total", `\u001b[2J`, "    Add a cart\n    next commit 9f3c2ab Save\n", "/s/s/1?at=2\n"} {
		if !strings.Contains(printed, want) {
			t.Errorf("%q is not in:\n%s", want, printed)
		}
	}
	for argument, want := range map[string]string{
		"shop/basket.js:5": "has 4 lines", "shop/basket.js:0": "counted from 1", "shop/none.js:1": "cannot be read", "shop": "not a file", "shop/logo.png": "not text",
	} {
		if result := home.Run("blame", argument); result.Code != 1 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s: %+v", argument, result)
		}
	}
	home.Serve()
	check()
}
